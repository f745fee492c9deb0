//go:build !linux

package sandbox

import (
	"io"
	"os"
	"os/exec"
)

// These only save time, by means that other systems lack.

func widen(*os.File) {}

func startWithLooseTimers(cmd *exec.Cmd) error { return cmd.Start() }

func splice(io.Writer, *io.SectionReader, int64, int64) int64 { return 0 }

func useHugePages([]byte) {}

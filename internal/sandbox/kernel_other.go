//go:build !linux

package sandbox

import (
	"io"
	"os"
)

// These only save time, by means that other systems lack.

func widen(*os.File) {}

func splice(io.Writer, *io.SectionReader, int64, int64) int64 { return 0 }

func useHugePages([]byte) {}

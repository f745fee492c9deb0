//go:build !linux

package sandbox

import "os"

// widen does nothing, since only Linux lets a pipe grow.
func widen(*os.File) {}

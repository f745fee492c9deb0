package sandbox

import (
	"os"

	"golang.org/x/sys/unix"
)

// widen lets a pipe hold 1 MiB, the most that needs no privilege. At the usual
// 64 KiB, a photo takes parent and child dozens of turns at waking each other.
func widen(childEnd *os.File) {
	_, _ = unix.FcntlInt(childEnd.Fd(), unix.F_SETPIPE_SZ, 1<<20) // A narrow pipe is only slower.
}

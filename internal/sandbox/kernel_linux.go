package sandbox

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"

	"golang.org/x/sys/unix"
)

// widen lets a pipe hold 1 MiB, the most that needs no privilege. At the usual
// 64 KiB, a photo takes parent and child dozens of turns at waking each other.
func widen(childEnd *os.File) {
	_, _ = unix.FcntlInt(childEnd.Fd(), unix.F_SETPIPE_SZ, 1<<20) // A narrow pipe is only slower.
}

// startWithLooseTimers starts a child whose timers may be 250 µs late, in place of
// 50. The Go runtime's monitor wakes at nearly that rate after each system call
// that blocks, which was an eighth of the time of a small job.
func startWithLooseTimers(cmd *exec.Cmd) error {
	// A process inherits the setting from the thread that starts it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if unix.Prctl(unix.PR_SET_TIMERSLACK, 250_000, 0, 0, 0) == nil {
		defer unix.Prctl(unix.PR_SET_TIMERSLACK, 0, 0, 0, 0) //nolint:errcheck // 0 restores the default, which cannot fail
	}
	return cmd.Start()
}

// splice gives a pipe a range of the input without copying it, if the input is a
// file. It returns how many bytes it moved. The caller copies the rest, and so
// meets any error again.
func splice(to io.Writer, input *io.SectionReader, offset, length int64) (moved int64) {
	source, start, _ := input.Outer()
	file, isFile := source.(*os.File)
	pipe, isPipe := to.(*os.File)
	if !isFile || !isPipe {
		return 0
	}
	raw, err := pipe.SyscallConn()
	if err != nil {
		return 0
	}
	_ = raw.Write(func(pipe uintptr) (finished bool) {
		for moved < length {
			n, err := unix.Splice(int(file.Fd()), new(start+offset+moved), int(pipe), nil, int(length-moved), unix.SPLICE_F_NONBLOCK)
			if n <= 0 {
				return !errors.Is(err, unix.EAGAIN)
			}
			moved += int64(n) //nolint:unconvert // it is an int on 32-bit systems
		}
		return true
	})
	return moved
}

// useHugePages lets untouched memory be filled with one page fault for each 2 MiB.
// For a few MiB, clearing whole huge pages costs as much as that saves.
func useHugePages(memory []byte) {
	if len(memory) >= 8<<20 {
		_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // Small pages are only slower.
	}
}

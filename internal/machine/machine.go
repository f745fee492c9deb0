// Package machine fits limits to a Lambda function, which may have less memory
// than they assume, and only a part of a core. Elsewhere it changes nothing.
//
// Hard caps on memory stay as they are. A file that exceeds such a cap is at fault on any
// machine. If a small function kills a process instead, the job is retried.
package machine

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

// megabytesOfACore is the size at which Lambda gives a function one whole core.
const megabytesOfACore = 1769

// megabytes is the function's size, and 0 outside Lambda.
func megabytes() int64 {
	size, _ := strconv.ParseInt(os.Getenv("AWS_LAMBDA_FUNCTION_MEMORY_SIZE"), 10, 64)
	return size
}

// Stretch returns the time for work that one whole core does in d.
func Stretch(d time.Duration) time.Duration {
	if size := megabytes(); size > 0 && size < megabytesOfACore {
		return d * megabytesOfACore / time.Duration(size)
	}
	return d
}

// Heap returns the bytes that a process should try to stay within: wanted, but at most half
// of the function's memory, which a parent and its child share.
func Heap(wanted int64) int64 {
	if size := megabytes(); size > 0 {
		return min(wanted, size<<20/2)
	}
	return wanted
}

// Holds reports whether a process can have this many bytes of memory. If not, running out of
// memory says nothing about its input.
func Holds(bytes int64) bool { return megabytes() == 0 || megabytes()<<20 > bytes }

// Cores says how many programs are worth running at once. A function sees two
// cores however little of them it gets.
func Cores() int {
	if size := megabytes(); size > 0 {
		return min(runtime.GOMAXPROCS(0), int((size+megabytesOfACore-1)/megabytesOfACore))
	}
	return runtime.GOMAXPROCS(0)
}

// OwnGroup starts a child in a process group of its own, so that Ctrl-C does
// not look like a crash. Lambda has no terminal, and refuses some such calls.
func OwnGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: megabytes() == 0}
}

package sandbox

import (
	"bufio"
	"errors"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/attache/attache/internal/heap"
)

// childFlag starts a child's arguments. Its soft and hard caps on memory follow,
// and then Options.Args.
const childFlag = "--sandboxed-child"

// exitOverdue is the status of a child that gave up on its job.
const exitOverdue = 3

// Handler does one job, and returns the reply in parts. An error says that the
// job could not be done, through no fault of its input.
type Handler func(request []byte, input *io.SectionReader) ([][]byte, error)

// ErrSpent is for a Handler to return with its reply, when it has left work running
// that would slow the next job. The reply is used, and the child ends.
var ErrSpent = errors.New("the child is spent")

// ServeIfChild returns at once unless this process is a Pool's child. A child
// calls setUp with Options.Args, serves jobs until its parent goes, and exits.
func ServeIfChild(setUp func(args []string) Handler) {
	if len(os.Args) < 4 || os.Args[1] != childFlag {
		return
	}
	soft, _ := strconv.ParseInt(os.Args[2], 10, 64)
	memory, _ := strconv.ParseInt(os.Args[3], 10, 64)
	debug.SetMemoryLimit(soft)
	// This can only fail by being above a cap that is already in force.
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: uint64(memory), Max: uint64(memory)})
	_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{})

	// Most jobs allocate a few MiB, and would collect several times on the way. The
	// ballast spaces out the collections, and costs nothing since it is never touched.
	heap.DelayFirstCollection(40)
	ballast := make([]byte, 12<<20)

	// Standard output is not used, since a library may print to it.
	p := &parent{from: bufio.NewReader(os.NewFile(3, "from parent")), to: newFrameWriter(os.NewFile(4, "to parent"))}
	handle := setUp(os.Args[4:])
	for p.serve(handle) == nil { //nolint:revive // serve is the loop's body
	}
	runtime.KeepAlive(ballast)
	os.Exit(0)
}

// ReadAll is for a Handler that needs its whole input in memory.
func ReadAll(input *io.SectionReader) ([]byte, error) {
	data := make([]byte, input.Size())
	useHugePages(data)
	_, err := io.ReadFull(io.NewSectionReader(input.Outer()), data)
	return data, err
}

// parent is the child's end of the pipes.
type parent struct {
	mu   sync.Mutex
	from io.Reader
	to   frameWriter
}

func (p *parent) serve(handle Handler) error {
	_, job, err := readFrame(p.from)
	if err != nil {
		return err
	}
	done := make(chan struct{})
	go watch(time.Duration(readInt(job[8:])), CPUTime(), done)
	reply, err := handle(job[16:], io.NewSectionReader(p, 0, readInt(job)))
	close(done)
	last := byte(tagDone)
	if errors.Is(err, ErrSpent) {
		last = tagSpent
	} else if err != nil {
		return p.to.send(tagFail, []byte(err.Error()))
	}
	for _, blob := range reply {
		p.to.queue(tagBlob, blob)
	}
	return p.to.send(last, appendInt(nil, int64(CPUTime())))
}

// watch ends the child once its job has used up its time. The parent cannot see CPU
// time as it is spent, and may itself have been killed.
func watch(timeout, cpuBefore time.Duration, done <-chan struct{}) {
	giveUp := time.Now().Add(patience * timeout)
	for pause := timeout; ; pause = timeout / 20 {
		select {
		case <-done:
			return
		case <-time.After(pause):
		}
		// The margin covers the rounding of the figure that the parent gets.
		if CPUTime()-cpuBefore > timeout+time.Millisecond || time.Now().After(giveUp) {
			os.Exit(exitOverdue)
		}
	}
}

// CPUTime is what this process has used so far.
func CPUTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// ReadAt reads a range that lies within the input.
func (p *parent) ReadAt(buf []byte, offset int64) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.to.send(tagRead, appendInt(appendInt(nil, offset), int64(len(buf)))); err != nil {
		return 0, err
	}
	return io.ReadFull(p.from, buf)
}

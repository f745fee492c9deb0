package sandbox

import (
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// childFlag starts a child's arguments. Its memory cap and its time for a job
// follow, and then Options.Args.
const childFlag = "--sandboxed-child"

// Handler does one job, and returns the reply in parts.
type Handler func(request []byte, input *io.SectionReader) [][]byte

// ServeIfChild returns at once unless this process is a Pool's child. A child
// calls setUp with Options.Args, serves jobs until its parent goes, and exits.
func ServeIfChild(setUp func(args []string) Handler) {
	if len(os.Args) < 4 || os.Args[1] != childFlag {
		return
	}
	memory, _ := strconv.ParseInt(os.Args[2], 10, 64)
	timeout, _ := time.ParseDuration(os.Args[3])
	// The soft limit makes the collector work before the hard one is met. The
	// hard one can only fail by being above a cap that is already in force.
	debug.SetMemoryLimit(memory * 3 / 4)
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: uint64(memory), Max: uint64(memory)})
	_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{})

	// Standard output is not used, since a library may print to it.
	p := &parent{from: os.NewFile(3, "from parent"), to: os.NewFile(4, "to parent")}
	handle := setUp(os.Args[4:])
	for p.serve(handle, timeout) == nil { //nolint:revive // serve is the loop's body
	}
	os.Exit(0)
}

// parent is the child's end of the pipes.
type parent struct {
	mu   sync.Mutex
	from io.Reader
	to   io.Writer
}

func (p *parent) serve(handle Handler, timeout time.Duration) error {
	_, job, err := readFrame(p.from)
	if err != nil {
		return err
	}
	// A parent that was killed cannot end a child that loops.
	defer time.AfterFunc(2*timeout, func() { os.Exit(1) }).Stop()
	for _, blob := range handle(job[8:], io.NewSectionReader(p, 0, readInt(job))) {
		if err := writeFrame(p.to, tagBlob, blob); err != nil {
			return err
		}
	}
	return writeFrame(p.to, tagDone, nil)
}

// ReadAt reads a range that lies within the input.
func (p *parent) ReadAt(buf []byte, offset int64) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := writeFrame(p.to, tagRead, appendInt(appendInt(nil, offset), int64(len(buf)))); err != nil {
		return 0, err
	}
	return io.ReadFull(p.from, buf)
}

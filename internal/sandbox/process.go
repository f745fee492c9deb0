package sandbox

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/attache/attache/internal/machine"
)

var (
	errInput  = errors.New("read the input")
	errFailed = errors.New("the job failed")
)

// process is the parent's handle on one child.
type process struct {
	cmd  *exec.Cmd
	to   io.WriteCloser
	from io.ReadCloser
	// jobs writes to the first pipe, and replies reads from the second.
	jobs    frameWriter
	replies *bufio.Reader
	stderr  lastWords
	buffer  []byte
	// asked says that the present job has begun to read its input.
	asked bool
	// cpuUsed is the CPU time of the jobs before it.
	cpuUsed time.Duration
}

func newProcess(to io.WriteCloser, from io.ReadCloser) *process {
	return &process{to: to, from: from, jobs: newFrameWriter(to), replies: bufio.NewReader(from), buffer: make([]byte, sendChunk)}
}

func start(options Options) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("start a child: %w", err)
	}
	childReads, to, errTo := os.Pipe()
	from, childWrites, errFrom := os.Pipe()
	defer childReads.Close()
	defer childWrites.Close()

	// The soft limit makes the collector work before the hard one is met.
	soft := machine.Heap(options.Memory * 3 / 4)
	args := append([]string{childFlag, strconv.FormatInt(soft, 10), strconv.FormatInt(options.Memory, 10)}, options.Args...)
	p := newProcess(to, from)
	p.cmd = exec.Command(self, args...)
	p.cmd.Env = []string{}
	p.cmd.Dir = "/"
	p.cmd.ExtraFiles = []*os.File{childReads, childWrites}
	p.cmd.Stderr = &p.stderr
	p.cmd.SysProcAttr = machine.OwnGroup()
	if err = errors.Join(errTo, errFrom); err == nil {
		widen(childReads)
		widen(childWrites)
		err = startWithLooseTimers(p.cmd)
	}
	if err != nil {
		to.Close()
		from.Close()
		return nil, fmt.Errorf("start a child: %w", err)
	}
	return p, nil
}

func (p *process) exchange(request []byte, input *io.SectionReader, timeout time.Duration) ([][]byte, error) {
	p.asked = false
	if err := p.jobs.send(tagJob, append(appendInt(appendInt(nil, input.Size()), int64(timeout)), request...)); err != nil {
		return nil, err
	}
	var reply [][]byte
	for {
		tag, payload, err := readFrame(p.replies)
		switch {
		case err != nil:
			return nil, err
		case tag == tagDone && len(payload) == 8:
			p.cpuUsed = time.Duration(readInt(payload))
			return reply, nil
		case tag == tagSpent:
			return reply, ErrSpent
		case tag == tagFail:
			return nil, fmt.Errorf("%w: %s", errFailed, withoutQuotes(payload))
		case tag == tagBlob:
			reply = append(reply, payload)
		case tag == tagRead && len(payload) == 16:
			p.asked = true
			if err := p.send(input, readInt(payload), readInt(payload[8:])); err != nil {
				return nil, err
			}
		default:
			return nil, fmt.Errorf("%w: a frame of no known kind", errProtocol)
		}
	}
}

// sendChunk is the most that is read from the input at once. It is at least what a
// streaming decoder asks for, since each read may be a request to S3.
const sendChunk = 256 << 10

func (p *process) send(input *io.SectionReader, offset, length int64) error {
	if offset < 0 || length < 0 || length > input.Size()-offset {
		return fmt.Errorf("%w: a read outside the input", errProtocol)
	}
	end := offset + length
	for offset += splice(p.to, input, offset, length); offset < end; offset += sendChunk {
		chunk := p.buffer[:min(end-offset, sendChunk)]
		if n, err := input.ReadAt(chunk, offset); n < len(chunk) {
			return fmt.Errorf("%w: %w", errInput, err)
		}
		if _, err := p.to.Write(chunk); err != nil {
			return err
		}
	}
	return nil
}

func (p *process) kill() { _ = p.cmd.Process.Kill() }

func (p *process) end() *os.ProcessState {
	p.kill()
	_ = p.cmd.Wait() // the state says more
	p.to.Close()
	p.from.Close()
	return p.cmd.ProcessState
}

// endedFromOutside reports whether a signal that no fault raises ended a child.
func endedFromOutside(state *os.ProcessState) bool {
	status := state.Sys().(syscall.WaitStatus)
	faults := []syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE, syscall.SIGTRAP}
	return status.Signaled() && !slices.Contains(faults, status.Signal())
}

package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

var errInput = errors.New("read the input")

// process is the parent's handle on one child.
type process struct {
	cmd      *exec.Cmd
	to, from *os.File
	stderr   memoryWatch
	buffer   []byte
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

	args := append([]string{childFlag, strconv.FormatInt(options.Memory, 10), options.Timeout.String()}, options.Args...)
	p := &process{cmd: exec.Command(self, args...), to: to, from: from, buffer: make([]byte, sendChunk)}
	p.cmd.Env = []string{}
	p.cmd.Dir = "/"
	p.cmd.ExtraFiles = []*os.File{childReads, childWrites}
	p.cmd.Stderr = &p.stderr
	// In its own group, so that Ctrl-C does not look like a crash.
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err = errors.Join(errTo, errFrom); err == nil {
		widen(childReads)
		widen(childWrites)
		err = p.cmd.Start()
	}
	if err != nil {
		to.Close()
		from.Close()
		return nil, fmt.Errorf("start a child: %w", err)
	}
	return p, nil
}

func (p *process) exchange(request []byte, input *io.SectionReader) ([][]byte, error) {
	if err := writeFrame(p.to, tagJob, append(appendInt(nil, input.Size()), request...)); err != nil {
		return nil, err
	}
	var reply [][]byte
	for {
		tag, payload, err := readFrame(p.from)
		switch {
		case err != nil:
			return nil, err
		case tag == tagDone:
			return reply, nil
		case tag == tagBlob:
			reply = append(reply, payload)
		case tag == tagRead && len(payload) == 16:
			if err := p.send(input, readInt(payload), readInt(payload[8:])); err != nil {
				return nil, err
			}
		default:
			return nil, fmt.Errorf("an unexpected frame %q", tag)
		}
	}
}

// sendChunk is the most that is read from the input at once. It is no less than
// a streaming decoder asks for, since each read may be a request to S3.
const sendChunk = 256 << 10

func (p *process) send(input *io.SectionReader, offset, length int64) error {
	if offset < 0 || length < 0 || length > input.Size()-offset {
		return errors.New("a read outside the input")
	}
	for end := offset + length; offset < end; offset += sendChunk {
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

func (p *process) end() {
	p.kill()
	_ = p.cmd.Wait() // it always reports the kill
	p.to.Close()
	p.from.Close()
}

// cpuTime may be called after end.
func (p *process) cpuTime() time.Duration {
	return p.cmd.ProcessState.UserTime() + p.cmd.ProcessState.SystemTime()
}

// ranOutOfMemory may be called after end.
func (p *process) ranOutOfMemory() bool { return p.stderr.seen }

// memoryWatch looks for the runtime's last words, and keeps nothing: a panic's
// message could quote the file.
type memoryWatch struct{ seen bool }

func (w *memoryWatch) Write(p []byte) (int, error) {
	// The collector does not check that it got memory for its span queue, and
	// faults there instead.
	for _, sign := range []string{"out of memory", "cannot allocate memory", "runtime.(*spanQueue)"} {
		w.seen = w.seen || bytes.Contains(p, []byte(sign))
	}
	return len(p), nil
}

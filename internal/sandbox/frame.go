// Package sandbox runs work on untrusted bytes in a child of this same binary,
// which has an empty environment, capped memory and a deadline. Whatever a
// decoder does, it costs at most one child.
//
// A child serves one job at a time, and is reused until a job fails, so that it
// starts and compiles its WebAssembly once. It has no access to storage: it
// reads its input by asking the parent for ranges.
package sandbox

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// Parent and child exchange frames, each a tag, a length and a payload:
//
//	parent  job    the input's size, the job's time, then the request
//	child   read   an offset and a length, any number of times
//	parent         the bytes, unframed
//	child   blob   a part of the reply, any number of times
//	child   done   the CPU time that it has used in all
//	   or   spent  done, by a child that must not be used again
//	   or   fail   an error's text
const (
	tagJob   = 'j'
	tagRead  = 'r'
	tagBlob  = 'b'
	tagDone  = 'd'
	tagSpent = 's'
	tagFail  = 'f'
)

// maxFrame bounds what a broken child can make its parent allocate.
const maxFrame = 256 << 20

var errProtocol = errors.New("the child broke the protocol")

// frameWriter joins small frames into one write, since each write wakes the
// other process.
type frameWriter struct{ buffer *bufio.Writer }

func newFrameWriter(w io.Writer) frameWriter { return frameWriter{bufio.NewWriterSize(w, 32<<10)} }

// queue adds a frame. If it cannot be written, the next send reports the error.
func (w frameWriter) queue(tag byte, payload []byte) {
	_, _ = w.buffer.Write(appendInt([]byte{tag}, int64(len(payload))))
	_, _ = w.buffer.Write(payload)
}

// send writes the queued frames and one more.
func (w frameWriter) send(tag byte, payload []byte) error {
	w.queue(tag, payload)
	return w.buffer.Flush()
}

func readFrame(r io.Reader) (tag byte, payload []byte, err error) {
	var head [9]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return 0, nil, err
	}
	size := binary.BigEndian.Uint64(head[1:])
	if size > maxFrame {
		return 0, nil, fmt.Errorf("%w: a frame of %d bytes", errProtocol, size)
	}
	payload = make([]byte, size)
	_, err = io.ReadFull(r, payload)
	return head[0], payload, err
}

func appendInt(dst []byte, n int64) []byte { return binary.BigEndian.AppendUint64(dst, uint64(n)) }

func readInt(src []byte) int64 { return int64(binary.BigEndian.Uint64(src)) }

package inflate

import (
	"encoding/binary"
	"io"
)

const (
	inputSize = 32 << 10
	// lookahead is the most bytes that are read after a check of the position.
	// It holds the longest header of a block.
	lookahead = 1024
)

// input reads bits, least significant first. Zeros follow the end of the source.
type input struct {
	src  io.Reader
	data []byte
	// These count bits of data. Once pos has passed stop, more must be read
	// from src. If src has ended, stop is the same as end.
	pos, stop, end int
}

func newInput(src io.Reader) input {
	return input{src: src, data: make([]byte, inputSize+lookahead), stop: -1}
}

// refill moves stop beyond pos, unless the source has ended.
func (in *input) refill() {
	if in.pos <= in.stop {
		return
	}
	kept := copy(in.data, in.data[in.pos/8:in.end/8])
	n, err := io.ReadFull(in.src, in.data[kept:inputSize])
	clear(in.data[kept+n:])
	in.pos, in.end = in.pos%8, 8*(kept+n)
	if in.stop = in.end; err == nil {
		in.stop -= 8 * lookahead
	}
}

// window returns the bits from pos on. At least 57 are valid.
func window(data []byte, pos int) uint64 {
	return binary.LittleEndian.Uint64(data[pos>>3:]) >> (pos & 7)
}

func (in *input) take(n int) int {
	v := window(in.data, in.pos) & (1<<n - 1)
	in.pos += n
	return int(v)
}

func (in *input) align() { in.pos += -in.pos & 7 }

// verdict explains why reading stopped, or confirms that it went well.
func (in *input) verdict(valid bool) error {
	switch {
	case in.pos > in.end:
		return io.ErrUnexpectedEOF
	case !valid:
		return errInvalid
	}
	return nil
}

package huffman

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/attache/attache/pkg/media/picture/internal/spare"
)

// padding follows the data, so that its end need only be checked once a block.
// A block is at most 64 symbols of 31 bits, and the reader looks 8 bytes ahead.
const padding = 64*4 + 16

// maxLeftOver is how many bytes may follow the last block. Some cameras write a
// few; more mean that damage has made the decoder lose its place.
const maxLeftOver = 16

var (
	errBadCode  = errors.New("its compressed data is invalid")
	errLeftOver = errors.New("its compressed data is longer than the image")
)

// Reader decodes the data between two markers.
type Reader struct {
	data []byte
	// pos and end count bits.
	pos, end int
	// predictors hold the last DC coefficient of each component.
	predictors [4]int16
	// emptyBands counts the blocks to come that have no new coefficient.
	emptyBands int
}

// Load starts afresh on the data at the start of file, and returns the rest of
// the file, from the next marker on.
func (r *Reader) Load(file []byte) (rest []byte) {
	data := r.data[:0]
	if cap(data) < len(file)+padding {
		data = spare.Empty(len(file) + padding)
	}
	for {
		n := bytes.IndexByte(file, 0xff)
		if n < 0 {
			data, file = append(data, file...), nil
			break
		}
		if n+1 == len(file) || file[n+1] != 0 {
			data, file = append(data, file[:n]...), file[n:]
			break
		}
		data, file = append(data, file[:n+1]...), file[n+2:] // A zero after 0xff says that it is not a marker.
	}
	*r = Reader{data: data[:len(data)+padding], end: 8 * len(data)}
	clear(r.data[len(data):])
	return file
}

// Release lets later images reuse the Reader's memory.
func (r *Reader) Release() {
	spare.Release(r.data)
	*r = Reader{}
}

// Finish checks that the data ended with the last block. It reports whether it
// did so exactly, or was followed by harmless filler.
func (r *Reader) Finish() (exact bool, err error) {
	used := (r.pos + 7) / 8
	left := r.data[used : r.end/8]
	if len(left) == 0 {
		return true, nil
	}
	// Zeros are valid codes too, and they are what an unfinished download ends in.
	endedInZeros := used > 0 && r.data[used-1] == 0
	if endedInZeros || len(bytes.TrimRight(left, "\x00")) > maxLeftOver {
		return false, errLeftOver
	}
	return false, nil
}

// PassedZeros reports whether the blocks read so far took in a long run of zero
// bytes. It notices any run of 256.
func (r *Reader) PassedZeros() bool {
	var zeros [128]byte
	for used := r.data[:r.pos/8]; len(used) >= len(zeros); used = used[len(zeros):] {
		if used[0] == 0 && [len(zeros)]byte(used) == zeros {
			return true
		}
	}
	return false
}

// window returns the bits from pos on, at the top. At least 57 are valid.
func window(data []byte, pos int) uint64 {
	return binary.BigEndian.Uint64(data[pos>>3:]) << (pos & 7)
}

// verdict explains why decoding stopped, or confirms that it went well.
func (r *Reader) verdict(valid bool) error {
	switch {
	case r.pos > r.end:
		return io.ErrUnexpectedEOF
	case !valid:
		return errBadCode
	}
	return nil
}

// Layout says where a block keeps each of its coefficients.
type Layout struct {
	// slots is indexed by zigzag position, and far past the last. What is not
	// kept goes to the DC coefficient's slot, which is written after the others:
	// a store costs less than a branch.
	slots [256]uint8
	// kept has bit k set if the kth coefficient has a slot of its own.
	kept     uint64
	blockLen int
}

// NewLayout describes blocks of blockLen coefficients, with DC in slot 0.
func NewLayout(blockLen int, slotOf func(k int) (slot int, kept bool)) *Layout {
	l := &Layout{blockLen: blockLen}
	for k := 1; k < 64; k++ {
		if slot, kept := slotOf(k); kept {
			l.slots[k], l.kept = uint8(slot%blockLen), l.kept|1<<k
		}
	}
	return l
}

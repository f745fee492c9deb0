// Package inflate decompresses the rows of a PNG: a stream of RFC 1950 and 1951.
//
// It hands rows over without copying them, and fills a run of one colour 32
// bytes at a time, which is most of what a screenshot's stream consists of.
package inflate

import (
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/adler"
)

const (
	// Slack is how many bytes after a result of Next may be read.
	Slack = 160

	// history is the farthest that a match reaches back.
	history = 32 << 10
	// batch is how much is decompressed at a time, and overrun how far past
	// that the last match may write.
	batch   = 160 << 10
	overrun = 512
)

var errInvalid = errors.New("its compressed data is invalid")

// Reader decompresses one stream.
type Reader struct {
	input
	block
	// out holds the history, then from read on the bytes that Next has yet to
	// return, and from written on room for more.
	out           []byte
	read, written int
	sum           adler.Checksum
}

// NewReader checks the stream's header.
func NewReader(src io.Reader) (*Reader, error) {
	r := &Reader{input: newInput(src), sum: adler.Empty}
	r.refill()
	const deflate, presetDictionary = 8, 0x20
	method, flags := r.take(8), r.take(8)
	if err := r.verdict(method&0x8f == deflate && flags&presetDictionary == 0 && (method<<8|flags)%31 == 0); err != nil {
		return nil, err
	}
	return r, nil
}

// Next returns the next n bytes, which are valid until the next call.
func (r *Reader) Next(n int) ([]byte, error) {
	if err := r.prepare(n); err != nil {
		return nil, err
	}
	if r.read += n; r.read > r.written {
		return nil, io.ErrUnexpectedEOF
	}
	return r.out[r.read-n : r.read], nil
}

// Finish checks that the stream ends here, with the right checksum.
func (r *Reader) Finish() error {
	if err := r.prepare(1); err != nil {
		return err
	}
	if r.read < r.written {
		return errInvalid
	}
	r.refill()
	r.align()
	sum := bits.ReverseBytes32(uint32(r.take(32)))
	if err := r.verdict(true); err != nil {
		return err
	}
	if adler.Checksum(sum) != r.sum {
		return errors.New("the checksum of its pixels is wrong")
	}
	return nil
}

// prepare decompresses until at least n bytes are unread, or the stream ends.
func (r *Reader) prepare(n int) error {
	if r.written-r.read >= n || r.last && !r.open {
		return nil
	}
	spent := max(min(r.read, r.written-history), 0)
	copy(r.out, r.out[spent:r.written])
	r.read, r.written = r.read-spent, r.written-spent

	from, limit := r.written, max(r.read+n, history+batch)
	r.out = slices.Grow(r.out[:from], limit+overrun-from)[:limit+overrun]
	for r.written < limit && (r.open || !r.last) {
		r.refill()
		if err := r.verdict(r.advance(limit)); err != nil {
			return err
		}
	}
	r.sum = r.sum.Add(r.out[from:r.written])
	return nil
}

// advance reads a block's header, or as much of its body as there is input and
// room for.
func (r *Reader) advance(limit int) (valid bool) {
	switch {
	case !r.open:
		return r.readHeader(&r.input)
	case r.kind == stored:
		// At the end of the input this copies padding, which verdict notices.
		n := copy(r.out[r.written:limit], r.data[r.pos/8:][:min(r.storedLeft, (r.stop-r.pos)/8+1)])
		r.pos, r.written, r.storedLeft = r.pos+8*n, r.written+n, r.storedLeft-n
		r.open = r.storedLeft > 0
		return true
	}
	_, _ = r.data[r.stop/8+lookahead-1], r.out[limit+overrun-1]
	return decode(r, limit)
}

var decode = decodeGo

// decodeGo decodes symbols until the block ends, pos passes stop, or written
// reaches limit.
func decodeGo(r *Reader, limit int) (valid bool) {
	data, pos, out, written := r.data, r.pos, r.out, r.written
	for valid = true; valid && pos <= r.stop && written < limit; {
		next := window(data, pos)
		e := r.symbols.lookUp(next)
		pos += e.bits()
		if e&isLiteral != 0 {
			binary.LittleEndian.PutUint16(out[written:], e.value())
			written += e.count()
			continue
		}
		if e&isNumber == 0 {
			r.open, valid = false, e != 0
			break
		}
		end := written + e.number(next)
		next >>= e.bits() & 63
		e = r.distances.lookUp(next)
		pos += e.bits()
		from := written - e.number(next)
		for valid = e != 0 && from >= 0; valid && written < end; {
			written += copy(out[written:end], out[from:written])
		}
	}
	r.pos, r.written = pos, written
	return valid
}

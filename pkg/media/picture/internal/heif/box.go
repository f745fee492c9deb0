package heif

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/attache/attache/pkg/media/internal/isobox"
)

// box is a unit of the ISO base media file format.
type box struct {
	kind string
	body []byte
}

type boxes []box

// maxBoxes is far more than the tiles of the largest image need.
const maxBoxes = 1 << 16

// splitBoxes returns the whole boxes, and an error if the last box is cut short.
func splitBoxes(data []byte) (boxes, error) {
	var list boxes
	for len(data) >= 8 && len(list) < maxBoxes {
		h, ok := isobox.Parse(data, int64(len(data)))
		if !ok || h.End > int64(len(data)) {
			return list, io.ErrUnexpectedEOF
		}
		list, data = append(list, box{h.Name, data[h.Start:h.End:h.End]}), data[h.End:]
	}
	return list, nil
}

// children returns the whole boxes in a body, after skip bytes of its own fields.
func children(body []byte, skip int) boxes {
	list, _ := splitBoxes(body[min(skip, len(body)):])
	return list
}

// find returns the body of the first box down a path of kinds, or nil.
func (list boxes) find(path ...string) []byte {
	i := slices.IndexFunc(list, func(b box) bool { return b.kind == path[0] })
	switch {
	case i < 0:
		return nil
	case len(path) == 1:
		return list[i].body
	}
	return children(list[i].body, 0).find(path[1:]...)
}

func be32(v int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(v)) }

// reader reads big-endian fields. Past the end it gives zeros and sets err, so
// that a run of reads needs one check.
type reader struct {
	data []byte
	at   int // in bits
	err  error
}

func (r *reader) bits(n int) int {
	if r.at+n > 8*len(r.data) {
		r.err = io.ErrUnexpectedEOF
		return 0
	}
	v := 0
	for end := r.at + n; r.at < end; r.at++ {
		v = v<<1 | int(r.data[r.at/8]>>(7-r.at%8)&1)
	}
	return v
}

func (r *reader) flag() bool { return r.bits(1) == 1 }

func (r *reader) bytesAsInt(n int) int { return r.bits(8 * n) }

// take returns the next n bytes.
func (r *reader) take(n int) []byte {
	start := r.at / 8
	if n < 0 || n > len(r.data)-start {
		r.err = io.ErrUnexpectedEOF
		return nil
	}
	r.at += 8 * n
	return r.data[start : start+n : start+n]
}

// version reads the version and the flags that start many boxes.
func (r *reader) version() (version, flags int) { return r.bits(8), r.bits(24) }

// index reads an id or a count, which later versions of a box make wider.
func (r *reader) index(wide bool) int {
	if wide {
		return r.bits(32)
	}
	return r.bits(16)
}

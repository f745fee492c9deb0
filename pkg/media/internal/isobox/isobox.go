// Package isobox reads the headers of the boxes that MP4 and HEIF files are made of.
package isobox

import "encoding/binary"

// MaxHeader is the most bytes that Parse looks at.
const MaxHeader = 16

// Header gives a box's name, and where its body starts and ends, counted from
// the start of the box.
type Header struct {
	Name       string
	Start, End int64
}

// Parse reads the header at the start of data, and reports whether it is one.
// A box that states no size takes all the room left; any other may exceed it.
func Parse(data []byte, room int64) (h Header, ok bool) {
	if len(data) < 8 {
		return h, false
	}
	h = Header{string(data[4:8]), 8, int64(binary.BigEndian.Uint32(data))}
	switch {
	case h.End == 0:
		h.End = room
	case h.End == 1 && len(data) >= MaxHeader:
		// The cap keeps a sum of offsets from overflowing.
		h.Start, h.End = MaxHeader, int64(min(binary.BigEndian.Uint64(data[8:]), 1<<62))
	}
	return h, h.End >= h.Start
}

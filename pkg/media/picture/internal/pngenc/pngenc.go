// Package pngenc writes grey and RGB PNG files quickly.
package pngenc

import (
	"encoding/binary"

	"github.com/attache/attache/pkg/media/picture/internal/adler"
	"github.com/attache/attache/pkg/media/picture/internal/chunk"
	"github.com/attache/attache/pkg/media/picture/internal/deflate"
	"github.com/attache/attache/pkg/media/picture/internal/plane"
)

// A filter's number begins each row.
const (
	filterNone = 0
	filterUp   = 2
)

// Encode writes a plane of 1 or 3 channels. It gives up, and returns nil, as
// soon as the file passes maxBytes.
func Encode(p plane.Plane, maxBytes int) []byte {
	e := encoder{Plane: p, deflater: deflate.NewWriter(), line: make([]byte, 1+len(p.Row(0)))}

	// Capacity that is never written to costs nothing.
	file := append(make([]byte, 0, min(maxBytes, len(p.Pix))+128<<10), chunk.Signature...)
	file = chunk.Append(file, "IHDR", e.appendHeader)
	file = chunk.Append(file, "IDAT", func(file []byte) []byte { return e.appendPixels(file, e.chooseFilter(file), maxBytes) })
	file = chunk.Append(file, "IEND", func(file []byte) []byte { return file })
	if len(file) > maxBytes {
		return nil
	}
	return file
}

type encoder struct {
	plane.Plane
	deflater *deflate.Writer
	line     []byte
}

func (e *encoder) appendHeader(file []byte) []byte {
	const depth = 8
	colourType := byte(e.Channels - 1) // Grey is 0, and RGB is 2.
	file = binary.BigEndian.AppendUint32(file, uint32(e.Width))
	file = binary.BigEndian.AppendUint32(file, uint32(e.Height))
	return append(file, depth, colourType, 0, 0, 0)
}

// chooseFilter tries both filters on a sample of the rows, in the spare
// capacity of scratch. Up makes photographs a third smaller, and text a fifth larger.
func (e *encoder) chooseFilter(scratch []byte) byte {
	const sampleEvery = 40
	size := func(filter byte) int {
		e.deflater.Reset(scratch[len(scratch):])
		for y := min(sampleEvery, e.Height) / 2; y < e.Height; y += sampleEvery {
			e.deflate(y, filter)
		}
		return len(e.deflater.Finish())
	}
	if size(filterUp) < size(filterNone) {
		return filterUp
	}
	return filterNone
}

// appendPixels writes the zlib stream itself, so as to use the fast checksum.
func (e *encoder) appendPixels(file []byte, filter byte, maxBytes int) []byte {
	const zlibHeader = "\x78\x01"
	e.deflater.Reset(append(file, zlibHeader...))
	sum := adler.Empty
	for y := 0; y < e.Height && e.deflater.Len() <= maxBytes; y++ {
		e.deflate(y, filter)
		sum = sum.Add(e.line)
	}
	return binary.BigEndian.AppendUint32(e.deflater.Finish(), uint32(sum))
}

func (e *encoder) deflate(y int, filter byte) {
	e.line[0] = filter
	if filter == filterUp && y > 0 {
		subtract(e.line[1:], e.Row(y), e.Row(y-1))
	} else {
		copy(e.line[1:], e.Row(y))
	}
	e.deflater.WriteRow(e.line)
}

// subtract takes 8 bytes at a time. Their top bits are set aside, so that no
// byte borrows from its neighbour.
func subtract(dst, a, b []byte) {
	const tops = 0x8080808080808080
	le, i := binary.LittleEndian, 0
	for ; i+8 <= len(dst); i += 8 {
		x, y := le.Uint64(a[i:i+8]), le.Uint64(b[i:i+8])
		le.PutUint64(dst[i:i+8], ((x|tops)-(y&^tops))^((x^^y)&tops))
	}
	for ; i < len(dst); i++ {
		dst[i] = a[i] - b[i]
	}
}

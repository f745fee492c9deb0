// Package pngenc writes grey and RGB PNG files quickly.
package pngenc

import (
	"bytes"
	"encoding/binary"

	"github.com/attache/attache/pkg/media/picture/internal/adler"
	"github.com/attache/attache/pkg/media/picture/internal/chunk"
	"github.com/attache/attache/pkg/media/picture/internal/deflate"
	"github.com/attache/attache/pkg/media/picture/internal/pixel"
	"github.com/attache/attache/pkg/media/picture/internal/plane"
	"github.com/attache/attache/pkg/media/picture/internal/spare"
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
	defer e.deflater.Release()

	file := append(spare.Empty(min(maxBytes, len(p.Pix))+128<<10), chunk.Signature...)
	defer spare.Release(file)
	file = chunk.Append(file, "IHDR", e.appendHeader)
	file = chunk.Append(file, "IDAT", func(file []byte) []byte { return e.appendPixels(file, e.chooseFilter(file), maxBytes) })
	file = chunk.Append(file, "IEND", func(file []byte) []byte { return file })
	if len(file) > maxBytes {
		return nil
	}
	return bytes.Clone(file)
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
			// Without the row above to match, filterNone would seem worse than it is.
			e.deflater.SkipRow(e.filtered(max(y-1, 0), filter))
			e.deflater.WriteRow(e.filtered(y, filter))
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
		e.deflater.WriteRow(e.filtered(y, filter))
		sum = sum.Add(e.line)
	}
	return binary.BigEndian.AppendUint32(e.deflater.Finish(), uint32(sum))
}

// filtered returns a row as it is stored, which is valid until the next call.
func (e *encoder) filtered(y int, filter byte) []byte {
	e.line[0] = filter
	if filter == filterUp && y > 0 {
		pixel.Subtract(e.line[1:], e.Row(y), e.Row(y-1))
	} else {
		copy(e.line[1:], e.Row(y))
	}
	return e.line
}

package decoder

import (
	"bytes"
	"encoding/binary"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
)

// RGBA returns a function that gives a row of the picture as opaque 8-bit RGBA,
// which is valid until its next call. It reports false if the picture's colour
// matrix is not one that can be converted.
func (p Picture) RGBA() (row func(y int) []byte, ok bool) {
	if p.Chroma == Monochrome {
		p.Matrix = colour.BT601
	}
	toRGB, ok := p.ToRGB(p.Depth)
	rgba, cb, cr := make([]byte, 4*p.Size.X), p.chromaRows(1), p.chromaRows(2)
	return func(y int) []byte {
		toRGB(rgba, p.Planes[0][y*p.Strides[0]:], cb(y), cr(y))
		return rgba
	}, ok
}

// chromaRows returns a function that gives a plane's sample for each pixel of a
// row. Samples are interpolated, or the edges of a logo would show steps.
func (p Picture) chromaRows(plane int) func(y int) []byte {
	stored := func(y int) []byte { return p.Planes[plane][y*p.Strides[plane]:] }
	switch p.Chroma {
	case Chroma444:
		return stored
	case Monochrome:
		neutral := binary.LittleEndian.AppendUint16(nil, 1<<(p.Depth-1))[:p.sampleBytes()]
		row := bytes.Repeat(neutral, p.Size.X)
		return func(int) []byte { return row }
	}
	deep, width := p.Depth > 8, p.Chroma.Samples(p.Size).X
	// blended is a row that is interpolated downwards, with its ends repeated.
	blended, row := make([]int, width+2), make([]byte, 2*width*p.sampleBytes())
	return func(y int) []byte {
		nearY, farY := y, y
		if p.Chroma == Chroma420 {
			nearY, farY = y/2, min(max(y/2+2*(y%2)-1, 0), (p.Size.Y-1)/2)
		}
		near, far := stored(nearY), stored(farY)
		for x := range width {
			blended[x+1] = 3*colour.Sample(near, x, deep) + colour.Sample(far, x, deep)
		}
		blended[0], blended[width+1] = blended[1], blended[width]
		for x := range width {
			centre := 3*blended[x+1] + 8
			left, right := (centre+blended[x])>>4, (centre+blended[x+2])>>4
			if deep {
				binary.LittleEndian.PutUint32(row[4*x:], uint32(left|right<<16))
			} else {
				row[2*x], row[2*x+1] = byte(left), byte(right)
			}
		}
		return row
	}
}

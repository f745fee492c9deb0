// Package plane holds rectangles of 8-bit samples, laid out for vector code.
package plane

import (
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/spare"
)

// Tile is the side, in bytes, of the squares that vector code works on.
const Tile = 32

// Plane is a rectangle of pixels whose channels are interleaved.
//
// Pix extends to whole tiles, rightwards and downwards. That slack may be read
// and overwritten, and its content means nothing.
type Plane struct {
	Pix                     []byte
	Stride                  int
	Width, Height, Channels int
}

// New allocates a plane.
func New(width, height, channels int) Plane {
	// An odd number of cache lines spreads a column over all the cache's sets.
	const line = 64
	stride := ((width*channels+line-1)/line | 1) * line
	return Plane{spare.Zeros(stride * WholeTiles(height)), stride, width, height, channels}
}

// WholeTiles rounds n up to a multiple of Tile.
func WholeTiles(n int) int { return (n + Tile - 1) &^ (Tile - 1) }

// Row returns the pixels of one row.
func (p Plane) Row(y int) []byte {
	return p.Pix[y*p.Stride:][:p.Width*p.Channels]
}

// Mirror swaps left and right, in place.
func (p Plane) Mirror() {
	for y := range p.Height {
		row := p.Row(y)
		slices.Reverse(row)
		for x := 0; p.Channels > 1 && x < len(row); x += p.Channels {
			slices.Reverse(row[x : x+p.Channels])
		}
	}
}

// Flip swaps top and bottom, in place.
func (p Plane) Flip() {
	spare := make([]byte, p.Width*p.Channels)
	for y := range p.Height / 2 {
		top, bottom := p.Row(y), p.Row(p.Height-1-y)
		copy(spare, top)
		copy(top, bottom)
		copy(bottom, spare)
	}
}

// Transposed returns a copy whose rows are p's columns.
func (p Plane) Transposed() Plane {
	t := New(p.Height, p.Width, p.Channels)
	if p.Channels == 1 {
		Transpose(t.Pix, t.Stride, p.Pix, p.Stride, WholeTiles(p.Width), WholeTiles(p.Height))
		return t
	}
	for y := range p.Height {
		for row, at := p.Row(y), y*p.Channels; len(row) > 0; row, at = row[p.Channels:], at+t.Stride {
			copy(t.Pix[at:], row[:p.Channels])
		}
	}
	return t
}

// Clamp returns the sample that is nearest to v.
func Clamp(v int32) byte { return byte(min(max(v, 0), 255)) }

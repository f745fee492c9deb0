// Package resize scales an image in fixed point, as its rows arrive. It holds
// a few rows of the source at a time.
//
// There is one inner loop, which blends whole lines of bytes. Rows are blended to
// scale the height. A strip of the rows so made is then transposed, which
// turns its columns into lines, and they are blended to scale the width.
package resize

import (
	"github.com/attache/attache/pkg/media/picture/internal/plane"
	"github.com/attache/attache/pkg/media/picture/internal/spare"
)

// Resizer turns source rows into a plane.
type Resizer struct {
	result plane.Plane
	x, y   Axis
	// copies says that nothing is scaled.
	copies bool
	// first is the first source row that matters.
	first int
	// seen counts source rows, and done the rows of the result that have been begun.
	seen, done int
	// work exists only between the first source row that matters and the last.
	work *workspace
}

type workspace struct {
	across, down filter
	// window holds held source rows, from the row top of those that matter.
	window    plane.Plane
	top, held int
	// strip holds rows of the right height and the old width.
	strip plane.Plane
	// columns is strip transposed, and narrowed is columns scaled.
	columns, narrowed []byte
}

// New returns a Resizer for pixels of the given number of channels.
func New(x, y Axis, channels int) *Resizer {
	_, first, _ := y.sampling().reach(0)
	return &Resizer{result: plane.New(x.Size, y.Size, channels), x: x, y: y, copies: x.copies() && y.copies(), first: first}
}

// Plane returns the result, which is complete once every row has been written.
func (r *Resizer) Plane() plane.Plane { return r.result }

// WriteRow takes the next row of the source, and does not retain it.
func (r *Resizer) WriteRow(row []byte) {
	y := r.seen
	r.seen++
	switch {
	case r.done == r.y.Size || y < r.first:
	case r.copies:
		if y >= int(r.y.From) {
			copy(r.result.Row(r.done), row[int(r.x.From)*r.result.Channels:])
			r.done++
		}
	default:
		if r.work == nil {
			r.work = newWorkspace(r.x, r.y, r.result.Channels)
		}
		r.work.hold(row, r.done)
		r.advance()
	}
}

func newWorkspace(x, y Axis, channels int) *workspace {
	across, down := newFilter(x), newFilter(y)
	return &workspace{
		across:   across,
		down:     down,
		window:   plane.New(across.count, min(max(2*down.taps, plane.Tile), down.count+1), channels),
		strip:    plane.New(across.count, plane.Tile, channels),
		columns:  spare.Zeros(plane.WholeTiles((across.count+1)*channels) * plane.Tile),
		narrowed: spare.Zeros(plane.WholeTiles(x.Size*channels) * plane.Tile),
	}
}

// hold adds a row to the window. If that is full, it first drops the rows
// above those that the result's row next needs.
func (w *workspace) hold(row []byte, next int) {
	if w.held == w.window.Height {
		spent := int(w.down.starts[next]) - w.top
		copy(w.window.Pix, w.window.Pix[spent*w.window.Stride:w.held*w.window.Stride])
		w.top, w.held = w.top+spent, w.held-spent
	}
	copy(w.window.Row(w.held), row[w.across.first*w.window.Channels:])
	w.held++
}

// advance makes every row of the result whose taps have all arrived.
func (r *Resizer) advance() {
	w := r.work
	for r.done < r.y.Size && min(int(w.down.starts[r.done])+w.down.taps, w.down.count) <= w.top+w.held {
		w.blendRow(r.done)
		r.done++
		if r.done%plane.Tile == 0 || r.done == r.y.Size {
			w.finishStrip(r.result, (r.done-1)/plane.Tile*plane.Tile)
		}
	}
	if r.done == r.y.Size {
		spare.Release(w.window.Pix, w.strip.Pix, w.columns, w.narrowed)
		r.work = nil
	}
}

var atTop = []int32{0}

func (w *workspace) blendRow(y int) {
	dst := w.strip.Pix[y%plane.Tile*w.strip.Stride:]
	src := w.window.Pix[(int(w.down.starts[y])-w.top)*w.window.Stride:]
	blendLines(dst, src, w.rowBytes(), w.window.Stride, atTop, w.down.weights[y*w.down.taps:], w.down.taps)
}

// finishStrip scales the strip's width, and writes it to the result at row y.
func (w *workspace) finishStrip(result plane.Plane, y int) {
	const tile = plane.Tile
	column := tile * result.Channels
	plane.Transpose(w.columns, tile, w.strip.Pix, w.strip.Stride, w.rowBytes(), tile)
	blendLines(w.narrowed, w.columns, column, column, w.across.starts, w.across.weights, w.across.taps)
	plane.Transpose(result.Pix[y*result.Stride:], result.Stride, w.narrowed, tile, tile, len(w.narrowed)/tile)
}

func (w *workspace) rowBytes() int { return plane.WholeTiles(w.strip.Width * w.strip.Channels) }

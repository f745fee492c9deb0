package picture

import (
	"bytes"
	"image"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/pixel"
	"github.com/attache/attache/pkg/media/picture/internal/plane"
	"github.com/attache/attache/pkg/media/picture/internal/resize"
	"github.com/attache/attache/pkg/media/picture/internal/spare"
)

// raster is a scaled, opaque picture: one plane of grey or of RGB, or else Y
// followed by Cb and Cr at half its width and height.
type raster []plane.Plane

var halved = image.Pt(2, 2)

func (r raster) size() image.Point { return image.Pt(r[0].Width, r[0].Height) }

// release lets later images reuse the memory of these pictures.
func release(pictures ...raster) {
	for _, p := range slices.Concat(pictures...) {
		spare.Release(p.Pix)
	}
}

// turned makes the picture upright, and overwrites r.
func (r raster) turned(o orientation) raster {
	for i, p := range r {
		if o.mirror {
			p.Mirror()
		}
		if o.flip {
			p.Flip()
		}
		if o.transpose {
			r[i] = p.Transposed()
			spare.Release(p.Pix)
		}
	}
	return r
}

// scaled returns a copy of another size.
func (r raster) scaled(size image.Point, kernel resize.Kernel) raster {
	c := canvasFor(r.size(), size)
	c.kernel = kernel
	c.drawPlane(wholeLayer(r.size(), r[0].Channels), r[0].Pix, r[0].Stride)
	for _, p := range r[1:] {
		c.drawPlane(chromaLayer(r.size(), halved), p.Pix, p.Stride)
	}
	return c.raster(0)
}

// padded adds white on the right and below, which moves no pixel, until no side
// is below minSide.
func (r raster) padded(minSide int) raster {
	size := image.Pt(max(r.size().X, minSide), max(r.size().Y, minSide))
	if size == r.size() {
		return r
	}
	larger := make(raster, len(r))
	for i, p := range r {
		width, height, blank := size.X, size.Y, byte(0xFF)
		if i > 0 {
			width, height, blank = (width+1)/2, (height+1)/2, 0x80
		}
		larger[i] = plane.New(width, height, p.Channels)
		for at := range larger[i].Pix {
			larger[i].Pix[at] = blank
		}
		for y := range p.Height {
			copy(larger[i].Row(y), p.Row(y))
		}
	}
	return larger
}

// planar converts RGB to YCbCr, and leaves anything else as it is.
func (r raster) planar() raster {
	if r[0].Channels == 1 {
		return r
	}
	size := r.size()
	c, full := canvasFor(size, size), chromaLayer(size, image.Pt(1, 1))
	writeY, writeCb, writeCr := c.add(wholeLayer(size, 1)), c.add(full), c.add(full)
	y, cb, cr := make([]byte, size.X), make([]byte, size.X), make([]byte, size.X)
	for row := range size.Y {
		pixel.Split(y, cb, cr, r[0].Row(row))
		writeY(y)
		writeCb(cb)
		writeCr(cr)
	}
	return c.raster(0)
}

// fullChroma converts RGB to Y, Cb and Cr that are all of its size.
func (r raster) fullChroma() []plane.Plane {
	size := r.size()
	y, cb, cr := plane.New(size.X, size.Y, 1), plane.New(size.X, size.Y, 1), plane.New(size.X, size.Y, 1)
	for row := range size.Y {
		pixel.Split(y.Row(row), cb.Row(row), cr.Row(row), r[0].Row(row))
	}
	return []plane.Plane{y, cb, cr}
}

// convert brings the picture into sRGB, in place.
func (r raster) convert(t *colour.Transform) {
	switch {
	case t == nil:
	case len(r) > 1:
		r.convertYCbCr(t)
	case r[0].Channels == 1:
		t.Apply(r[0].Pix, 1)
	default:
		convertRGB(r[0], t)
	}
}

// convertRGB does not convert a span of pixels again if it repeats the span
// above it, as most of a screenshot does.
func convertRGB(p plane.Plane, t *colour.Transform) {
	const span = 3 * 32
	above := make([]byte, 3*p.Width) // as it was before its conversion
	for y := range p.Height {
		row := p.Row(y)
		for from := 0; from < len(row); from += span {
			to := min(from+span, len(row))
			if y > 0 && bytes.Equal(row[from:to], above[from:to]) {
				copy(row[from:to], p.Row(y - 1)[from:])
			} else {
				copy(above[from:], row[from:to])
				t.Apply(row[from:to], 3)
			}
		}
	}
}

// convertYCbCr converts colours at the resolution of chroma, which is all the
// colour there is and a quarter of the work. Luma goes through the tone curve
// at full resolution. Any further change of brightness is added to it from the
// converted colours.
func (r raster) convertYCbCr(t *colour.Transform) {
	luma, cb, cr := r[0], r[1], r[2]
	c := canvasFor(r.size(), r.size())
	c.kernel = resize.Area
	c.drawPlane(chromaLayer(r.size(), image.Pt(1, 1)), luma.Pix, luma.Stride)
	coarse := c.raster(0)[0]
	defer spare.Release(coarse.Pix)

	tone := toneCurve(t)
	rgb, converted := make([]byte, 3*cb.Width), make([]byte, cb.Width)
	for y := range cb.Height {
		pixel.Merge(rgb, coarse.Row(y), cb.Row(y), cr.Row(y))
		t.Apply(rgb, 3)
		pixel.Split(converted, cb.Row(y), cr.Row(y), rgb)
		tone(coarse.Row(y))
		for fine := 2 * y; fine < min(2*y+2, luma.Height); fine++ {
			tone(luma.Row(fine))
			pixel.Nudge(luma.Row(fine), coarse.Row(y), converted)
		}
	}
}

// toneCurve returns what the transform does to greys. For Display P3, which
// phones use, that is nothing.
func toneCurve(t *colour.Transform) func(row []byte) {
	var ramp [256]byte
	for v := range ramp {
		ramp[v] = byte(v)
	}
	curve := ramp
	if t.Apply(curve[:], 1); curve == ramp {
		return func([]byte) {}
	}
	return func(row []byte) {
		for x, v := range row {
			row[x] = curve[v]
		}
	}
}

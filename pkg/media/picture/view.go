package picture

import (
	"image"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/jpegenc"
	"github.com/attache/attache/pkg/media/picture/internal/resize"
)

// maxTiles bounds the memory of a rendition. It is enough for the tallest image
// at the width of a phone's screen.
const maxTiles = 256

// orientation is what makes stored pixels upright: first the reversals, then
// the transposition.
type orientation struct {
	mirror, flip, transpose bool
}

// orientationOf interprets the EXIF tag.
func orientationOf(exif int) orientation {
	return orientation{
		mirror:    exif == 2 || exif == 3 || exif == 7 || exif == 8,
		flip:      exif == 3 || exif == 4 || exif == 6 || exif == 7,
		transpose: exif >= 5,
	}
}

// swap converts a point or a size between upright and transposed.
func (o orientation) swap(p image.Point) image.Point {
	if o.transpose {
		return image.Pt(p.Y, p.X)
	}
	return p
}

// stored finds a region of the upright image among the stored pixels.
func (o orientation) stored(r image.Rectangle, upright image.Point) image.Rectangle {
	from, to, size := o.swap(r.Min), o.swap(r.Max), o.swap(upright)
	if o.mirror {
		from.X, to.X = size.X-to.X, size.X-from.X
	}
	if o.flip {
		from.Y, to.Y = size.Y-to.Y, size.Y-from.Y
	}
	return image.Rectangle{from, to}
}

// view is one image to be made, in the orientation of the stored pixels.
type view struct {
	area image.Rectangle
	size image.Point
	turn orientation
}

// views lays a rendition out over an image of the given upright size.
func (o orientation) views(upright image.Point, r media.Rendition) ([]view, error) {
	area := image.Rectangle{Max: upright}
	if c := r.Crop; c != (media.Rect{}) {
		area.Min.X, area.Max.X = clip(c.X, c.Width, upright.X)
		area.Min.Y, area.Max.Y = clip(c.Y, c.Height, upright.Y)
	}
	tiles := max(r.Tiles, 1)
	switch {
	case area.Empty():
		return nil, media.Refuse(media.UnsupportedMedia, "the region asked for holds none of the image's %d by %d pixels", upright.X, upright.Y)
	case tiles > min(area.Dy(), maxTiles):
		return nil, media.Refuse(media.UnsupportedMedia, "the image cannot be cut into %d bands", tiles)
	}

	views := make([]view, tiles)
	for i := range views {
		band := area
		band.Min.Y, band.Max.Y = area.Min.Y+area.Dy()*i/tiles, area.Min.Y+area.Dy()*(i+1)/tiles
		views[i] = view{o.stored(band, upright), o.swap(fit(band.Size(), r.MaxDimension)), o}
	}
	return views, nil
}

// clip cuts a span to the range from 0 to limit. A model chooses the span, so
// its end may not even fit in an int.
func clip(start, length, limit int) (from, to int) {
	if start >= limit || length <= 0 {
		return 0, 0
	}
	if start < 0 {
		start, length = 0, start+length
	}
	return start, start + min(length, limit-start)
}

// fit shrinks a size until its long edge is within the limit, keeping its shape.
func fit(size image.Point, limit int) image.Point {
	long := max(size.X, size.Y)
	edge := min(long, limit, jpegenc.MaxDimension)
	scale := func(n int) int { return max((2*n*edge+long)/(2*long), 1) }
	return image.Pt(scale(size.X), scale(size.Y))
}

// axes maps a layer of the source onto the view.
func (v view) axes(l layer) (x, y resize.Axis) {
	axis := func(from, to, size int, reversed bool, samples int, density float64) resize.Axis {
		a := resize.Axis{Source: samples, From: float64(from) * density, To: float64(to) * density, Size: size}
		if !l.chroma {
			return a
		}
		// With an odd size, the last chroma sample of the upright image is half outside it.
		overhang := (a.To - a.From) * float64(size%2) / float64(size)
		if a.Size = (size + 1) / 2; reversed {
			a.From -= overhang
		} else {
			a.To += overhang
		}
		return a
	}
	return axis(v.area.Min.X, v.area.Max.X, v.size.X, v.turn.mirror, l.size.X, l.across),
		axis(v.area.Min.Y, v.area.Max.Y, v.size.Y, v.turn.flip, l.size.Y, l.down)
}

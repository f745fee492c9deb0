package picture

import (
	"image"

	"github.com/attache/attache/pkg/media/picture/internal/pixel"
	"github.com/attache/attache/pkg/media/picture/internal/plane"
	"github.com/attache/attache/pkg/media/picture/internal/resize"
)

// layer describes rows that a source is about to draw: all of its pixels, or
// one of Y, Cb and Cr.
type layer struct {
	size image.Point
	// across and down are its samples for each pixel of the image.
	across, down float64
	channels     int
	// chroma says that the layer is scaled to half the size of a view.
	chroma bool
}

func wholeLayer(size image.Point, channels int) layer {
	return layer{size: size, across: 1, down: 1, channels: channels}
}

// canvas scales a source into every view at once.
type canvas struct {
	views  []view
	kernel resize.Kernel
	// layers holds a resizer for each view.
	layers [][]*resize.Resizer

	ground      byte
	transparent bool
	survey      survey
}

// add returns the function that takes a new layer's rows. Four channels are
// RGB with straight alpha, and are laid on the ground.
func (c *canvas) add(l layer) (writeRow func([]byte)) {
	resizers := make([]*resize.Resizer, len(c.views))
	for i, v := range c.views {
		x, y := v.axes(l)
		x.Kernel, y.Kernel = c.kernel, c.kernel
		resizers[i] = resize.New(x, y, min(l.channels, 3))
	}
	c.layers = append(c.layers, resizers)
	writeRow = func(row []byte) {
		for _, r := range resizers {
			r.WriteRow(row)
		}
	}
	if l.channels == 4 {
		return c.flattening(l.size, writeRow)
	}
	return writeRow
}

func (c *canvas) flattening(size image.Point, writeRow func([]byte)) func([]byte) {
	c.survey = survey{height: size.Y}
	rgb := make([]byte, 3*size.X)
	return func(rgba []byte) {
		opaque := pixel.Flatten(rgb, rgba, c.ground)
		c.transparent = c.transparent || !opaque
		c.survey.add(rgba, opaque)
		writeRow(rgb)
	}
}

// drawPlane adds a layer that is already in memory.
func (c *canvas) drawPlane(l layer, pix []byte, stride int) {
	writeRow := c.add(l)
	for y := range l.size.Y {
		writeRow(pix[y*stride:][:l.size.X*l.channels])
	}
}

// raster returns a view's picture, once the source has been drawn.
func (c *canvas) raster(view int) raster {
	planes := make([]plane.Plane, len(c.layers))
	for i, resizers := range c.layers {
		planes[i] = resizers[view].Plane()
	}
	return planes
}

// canvasFor returns a canvas that scales the whole of an upright image.
func canvasFor(from, to image.Point) *canvas {
	return &canvas{views: []view{{area: image.Rectangle{Max: from}, size: to}}}
}

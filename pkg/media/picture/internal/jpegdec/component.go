package jpegdec

import (
	"errors"
	"image"

	"github.com/attache/attache/pkg/media/picture/internal/dct"
	"github.com/attache/attache/pkg/media/picture/internal/huffman"
	"github.com/attache/attache/pkg/media/picture/internal/plane"
)

// component holds one plane's coefficients on their way to its output.
type component struct {
	sampling
	Output
	// size is in output samples. blocks leaves out those that only fill an MCU.
	size, blocks image.Point

	// The rest is set by the first scan that has the component.
	inverse *dct.Inverse
	layout  *huffman.Layout
	// coefs holds rows of blocks, rowLen apart: all of them, or one MCU's worth.
	coefs  []int16
	rowLen int
	// nonzero marks each block's nonzero coefficients in a progressive file.
	nonzero []uint64
	strip   plane.Plane
	written int
}

// begin allocates room for the given number of MCUs.
func (c *component) begin(quant *[64]uint16, mcus image.Point, progressive bool) {
	c.inverse = dct.NewInverse(quant, c.Block.X, c.Block.Y)
	c.layout = huffman.NewLayout(c.inverse.BlockLen(), c.inverse.Slot)
	across := (mcus.X*c.across + 1) &^ 1
	c.rowLen = across * c.inverse.BlockLen()
	c.coefs = make([]int16, c.rowLen*mcus.Y*c.down)
	c.strip = c.inverse.NewStrip(across)
	if progressive {
		c.nonzero = make([]uint64, c.blocks.X*c.blocks.Y)
	}
}

// write turns the blocks that are held into rows of the output.
func (c *component) write() {
	for coefs := c.coefs; len(coefs) > 0 && c.written < c.size.Y; coefs = coefs[c.rowLen:] {
		c.inverse.Row(c.strip, coefs[:c.rowLen])
		for y := range min(c.Block.Y, c.size.Y-c.written) {
			c.WriteRow(c.strip.Row(y)[:c.size.X])
			c.written++
		}
	}
}

// writeWhole finishes an image that came in several scans.
func (d *decoder) writeWhole() error {
	for i := range d.planes {
		if d.planes[i].inverse == nil {
			return errors.New("a colour component is missing")
		}
		d.planes[i].write()
	}
	return nil
}

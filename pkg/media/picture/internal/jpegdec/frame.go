package jpegdec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/dct"
	"github.com/attache/attache/pkg/media/picture/internal/jfif"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

var errFrame = errors.New("its frame header is invalid")

// sampling describes one plane of the image, such as Y, Cb or Cr.
type sampling struct {
	// across and down count its blocks in an MCU.
	across, down int
	id, quant    byte
}

// frame is the frame header.
type frame struct {
	width, height int
	components    []sampling
	progressive   bool
	// mostAcross and mostDown are the largest of the components'.
	mostAcross, mostDown int
}

func parseFrame(s jfif.Segment) (frame, error) {
	const fixed = 6
	if len(s.Body) < fixed || len(s.Body) != fixed+3*int(s.Body[5]) {
		return frame{}, errFrame
	}
	if feature := rareFeature(s.Marker, s.Body[0], s.Body[5]); feature != "" {
		return frame{}, refuse.Rare("JPEG", feature)
	}
	f := frame{
		height:      int(binary.BigEndian.Uint16(s.Body[1:])),
		width:       int(binary.BigEndian.Uint16(s.Body[3:])),
		progressive: s.Marker == jfif.Progressive,
	}
	for spec := range slices.Chunk(s.Body[fixed:], 3) {
		c := sampling{id: spec[0], across: int(spec[1] >> 4), down: int(spec[1] & 15), quant: spec[2]}
		if min(c.across, c.down, f.width, f.height) < 1 || max(c.across, c.down) > 4 || c.quant > 3 {
			return frame{}, errFrame
		}
		if s.Body[5] == 1 {
			c.across, c.down = 1, 1 // Sampling is relative, so it means nothing for a lone component.
		}
		f.components = append(f.components, c)
		f.mostAcross, f.mostDown = max(f.mostAcross, c.across), max(f.mostDown, c.down)
	}
	return f, nil
}

func rareFeature(marker jfif.Marker, precision, components byte) string {
	switch {
	case marker&8 != 0:
		return "arithmetic coding"
	case marker > jfif.Progressive:
		return "lossless or hierarchical coding"
	case precision != 8:
		return fmt.Sprintf("%d-bit samples", precision)
	case components != 1 && components != 3 && components != 4:
		return fmt.Sprintf("%d colour components", components)
	}
	return ""
}

// Bounds is the extent of the image.
func (f *frame) Bounds() image.Rectangle { return image.Rect(0, 0, f.width, f.height) }

// Components is 1 for a grey image, 3 for YCbCr or RGB, and 4 for inks.
func (f *frame) Components() int { return len(f.components) }

// Density gives a component's samples for each pixel of the image.
func (f *frame) Density(component int) (across, down float64) {
	c := f.components[component]
	return float64(c.across) / float64(f.mostAcross), float64(c.down) / float64(f.mostDown)
}

// Size gives a component's size in samples, when each block is decoded to the given size.
func (f *frame) Size(component int, block image.Point) image.Point {
	c := f.components[component]
	return image.Pt(
		ceilDiv(f.width*c.across*block.X, f.mostAcross*dct.Side),
		ceilDiv(f.height*c.down*block.Y, f.mostDown*dct.Side),
	)
}

// mcus gives the size of the image in MCUs.
func (f *frame) mcus() image.Point {
	return image.Pt(ceilDiv(f.width, f.mostAcross*dct.Side), ceilDiv(f.height, f.mostDown*dct.Side))
}

// ordinarySampling reports whether chroma is at full or half resolution, which
// is all that some decoders read.
func (f *frame) ordinarySampling() bool {
	return max(f.mostAcross, f.mostDown) <= 2 &&
		!slices.ContainsFunc(f.components[1:], func(c sampling) bool { return c.across*c.down != 1 })
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// Package jpegenc writes baseline JPEG files with the standard tables.
package jpegenc

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/dct"
	"github.com/attache/attache/pkg/media/picture/internal/huffman"
	"github.com/attache/attache/pkg/media/picture/internal/jfif"
	"github.com/attache/attache/pkg/media/picture/internal/plane"
	"github.com/attache/attache/pkg/media/picture/internal/spare"
)

// MaxDimension is the longest side that libjpeg reads.
const MaxDimension = 65500

// component is a plane with the state of its encoding.
type component struct {
	plane.Plane
	// table is 0 for luma and 1 for chroma.
	table byte
	// side counts the blocks along an MCU.
	side    int
	forward *dct.Forward
	coder   *coder
	// rows holds the blocks of one row of MCUs.
	rows [][]dct.Block
}

// Encode writes a grey plane, or Y with Cb and Cr at its size or at half its
// width and height, at a quality from 50 to 95 on libjpeg's scale.
func Encode(planes []plane.Plane, quality int) []byte {
	width, height := planes[0].Width, planes[0].Height
	lumaSide := 2
	if last := planes[len(planes)-1]; last.Width == width && last.Height == height {
		lumaSide = 1
	}
	mcuPixels := lumaSide * dct.Side
	across := (width + mcuPixels - 1) / mcuPixels

	components := []*component{newComponent(planes[0], 0, lumaSide, across, quality)}
	for _, chroma := range planes[1:] {
		components = append(components, newComponent(chroma, 1, 1, across, quality))
	}

	file := appendHeader(spare.Empty(1024+width*height/2), components, quality)
	defer spare.Release(file)
	w := newBitWriter(across * (lumaSide*lumaSide + len(planes) - 1))
	for y := range (height + mcuPixels - 1) / mcuPixels {
		for _, c := range components {
			c.transform(y)
		}
		for x := range across {
			for _, c := range components {
				for _, row := range c.rows {
					encode(c.coder, w, row[x*c.side:][:c.side])
				}
			}
		}
		file = w.drain(file)
	}
	w.pad()
	return bytes.Clone(jfif.Append(w.drain(file), jfif.End))
}

func newComponent(p plane.Plane, table byte, side, mcus, quality int) *component {
	extendEdges(p, side*dct.Side)
	across := (side*mcus + 1) &^ 1 // Blocks are transformed in pairs.
	return &component{
		Plane:   p,
		table:   table,
		side:    side,
		forward: dct.NewForward(quantTable(table, quality)),
		coder:   newCoder(int(table)),
		rows:    slices.Collect(slices.Chunk(make([]dct.Block, side*across), across)),
	}
}

// extendEdges repeats the last column and row into the plane's slack, up to a
// whole MCU. Anything else there would ring into the picture.
func extendEdges(p plane.Plane, mcu int) {
	width := (p.Width + mcu - 1) / mcu * mcu
	for y := range p.Height {
		row := p.Row(y)[:width]
		for x := p.Width; x < width; x++ {
			row[x] = row[x-1]
		}
	}
	for y := p.Height; y%mcu != 0; y++ {
		copy(p.Row(y)[:width], p.Row(y - 1)[:width])
	}
}

// transform makes the blocks of a row of MCUs.
func (c *component) transform(mcuRow int) {
	for i, row := range c.rows {
		c.forward.Row(row, c.Pix[(mcuRow*c.side+i)*dct.Side*c.Stride:], c.Stride)
	}
}

func appendHeader(file []byte, components []*component, quality int) []byte {
	const version, squarePixels, noThumbnail = "\x01\x01", "\x00\x00\x01\x00\x01", "\x00\x00"
	file = jfif.Append(file, jfif.Start)
	file = jfif.Append(file, jfif.JFIF, []byte(jfif.JFIFPrefix+version+squarePixels+noThumbnail)...)

	tables := min(len(components), 2)
	var quant []byte
	for table := range byte(tables) {
		quant = append(append(quant, table), quantTable(table, quality)[:]...)
	}

	const precision, lastCoefficient = 8, 63
	frame := binary.BigEndian.AppendUint16([]byte{precision}, uint16(components[0].Height))
	frame = append(binary.BigEndian.AppendUint16(frame, uint16(components[0].Width)), byte(len(components)))
	scan := []byte{byte(len(components))}
	for i, c := range components {
		frame = append(frame, byte(i+1), byte(c.side<<4|c.side), c.table)
		scan = append(scan, byte(i+1), c.table<<4|c.table)
	}

	file = jfif.Append(file, jfif.QuantTables, quant...)
	file = jfif.Append(file, jfif.Baseline, frame...)
	file = jfif.Append(file, jfif.HuffmanTables, huffman.StandardTables(tables)...)
	return jfif.Append(file, jfif.Scan, append(scan, 0, lastCoefficient, 0)...)
}

// baseQuant holds the tables of annex K of ITU-T T.81, which are quality 50.
var baseQuant = [2][64]uint8{{
	16, 11, 10, 16, 24, 40, 51, 61,
	12, 12, 14, 19, 26, 58, 60, 55,
	14, 13, 16, 24, 40, 57, 69, 56,
	14, 17, 22, 29, 51, 87, 80, 62,
	18, 22, 37, 56, 68, 109, 103, 77,
	24, 35, 55, 64, 81, 104, 113, 92,
	49, 64, 78, 87, 103, 121, 120, 101,
	72, 92, 95, 98, 112, 100, 103, 99,
}, {
	17, 18, 24, 47, 99, 99, 99, 99,
	18, 21, 26, 66, 99, 99, 99, 99,
	24, 26, 56, 99, 99, 99, 99, 99,
	47, 66, 99, 99, 99, 99, 99, 99,
	99, 99, 99, 99, 99, 99, 99, 99,
	99, 99, 99, 99, 99, 99, 99, 99,
	99, 99, 99, 99, 99, 99, 99, 99,
	99, 99, 99, 99, 99, 99, 99, 99,
}}

// quantTable scales a table to a quality, and puts it in zigzag order.
func quantTable(table byte, quality int) *[64]uint8 {
	percent := 200 - 2*quality
	var scaled [64]uint8
	for k, at := range dct.Zigzag {
		scaled[k] = uint8((int(baseQuant[table][at])*percent + 50) / 100)
	}
	return &scaled
}

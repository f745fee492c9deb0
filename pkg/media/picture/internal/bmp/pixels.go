package bmp

import (
	"errors"
	"image"
	"io"
	"math/bits"
)

// Decode returns the image.
func (f *File) Decode() (image.Image, error) {
	bounds := image.Rect(0, 0, f.Width, f.Height)
	if f.compression == runs8 || f.compression == runs4 {
		img := image.NewPaletted(bounds, f.palette)
		return img, f.readRuns(img)
	}
	// Rows are padded to four bytes, though some writers skip that for the last.
	rowSize := (f.Width*f.depth + 7) / 8
	stride := (rowSize + 3) &^ 3
	if len(f.pixels) < rowSize || (len(f.pixels)-rowSize)/stride < f.Height-1 {
		return nil, io.ErrUnexpectedEOF
	}
	if f.palette == nil {
		return f.readColours(bounds, stride), nil
	}
	img := image.NewPaletted(bounds, f.palette)
	for y := range f.Height {
		src, dst := f.pixels[y*stride:], f.row(img.Pix, y)
		for x := range dst {
			dst[x] = f.index(src, x)
		}
	}
	return img, nil
}

// row returns the part of an image's pixels for the file's row y.
func (f *File) row(pix []byte, y int) []byte {
	if !f.topDown {
		y = f.Height - 1 - y
	}
	size := len(pix) / f.Height
	return pix[y*size : (y+1)*size]
}

// index returns the palette index of pixel x, from a row of packed indices.
func (f *File) index(packed []byte, x int) byte {
	at := x * f.depth
	return packed[at/8] << (at % 8) >> (8 - f.depth)
}

func (f *File) readColours(bounds image.Rectangle, stride int) image.Image {
	img := image.NewNRGBA(bounds)
	red, green, blue, alpha := newField(f.masks[0]), newField(f.masks[1]), newField(f.masks[2]), newField(f.masks[3])
	var anyAlpha byte
	for y := range f.Height {
		src := f.pixels[y*stride:]
		for dst := f.row(img.Pix, y); len(dst) >= 4; dst, src = dst[4:], src[f.depth/8:] {
			var pixel uint32
			for i, b := range src[:f.depth/8] {
				pixel |= uint32(b) << (8 * i)
			}
			dst[0], dst[1], dst[2], dst[3] = red.of(pixel), green.of(pixel), blue.of(pixel), alpha.of(pixel)
			anyAlpha |= dst[3]
		}
	}
	if anyAlpha != 0 {
		return img
	}
	// Many writers declare alpha and leave it zero, meaning opaque.
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 0xff
	}
	return (*image.RGBA)(img)
}

// field is one channel's bits in a pixel, of which the top eight are used.
type field struct {
	mask   uint32
	shift  int
	levels [256]byte
}

func newField(mask uint32) *field {
	f := &field{mask: mask, shift: max(bits.TrailingZeros32(mask), bits.Len32(mask)-8)}
	most := int(mask >> f.shift)
	for v := 1; v <= most; v++ {
		f.levels[v] = byte((v*255 + most/2) / most)
	}
	return f
}

func (f *field) of(pixel uint32) byte { return f.levels[byte(pixel&f.mask>>f.shift)] }

// What the second byte of a run of no length means. Any other value is a
// number of literal pixels.
const (
	endOfRow = iota
	endOfImage
	skip
)

// readRuns leaves skipped pixels at the first colour of the palette.
func (f *File) readRuns(img *image.Paletted) error {
	x, y, src := 0, 0, f.pixels
	for y < f.Height {
		if len(src) < 2 {
			if y == f.Height-1 && x >= f.Width {
				return nil
			}
			return io.ErrUnexpectedEOF
		}
		count, value := int(src[0]), src[1:2]
		src = src[2:]
		period := 8 / f.depth
		if count == 0 {
			switch value[0] {
			case endOfRow:
				x, y = 0, y+1
				continue
			case endOfImage:
				return nil
			}
			size := 2
			if value[0] != skip {
				count, period = int(value[0]), int(value[0])
				size = (count*f.depth + 15) / 16 * 2
			}
			if len(src) < size {
				return io.ErrUnexpectedEOF
			}
			if value, src = src[:size], src[size:]; count == 0 {
				x, y = x+int(value[0]), y+int(value[1])
				continue
			}
		}
		// Writers may code a row's padding too, but no more than that.
		if x+count > f.Width+32/f.depth {
			return errors.New("a run is longer than its row")
		}
		row := f.row(img.Pix, y)
		for i := range min(count, f.Width-x) {
			row[x+i] = f.index(value, i%period)
		}
		x += count
	}
	return nil
}

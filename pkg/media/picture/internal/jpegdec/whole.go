package jpegdec

import (
	"image"
	"image/color"

	"github.com/attache/attache/pkg/media/picture/internal/dct"
)

// Samples decodes the image at full size, to four bytes for each pixel. Grey
// and YCbCr become RGB, and a fourth byte that no component fills is 0xff.
func (img *Image) Samples() ([]byte, error) {
	pix := make([]byte, 4*img.width*img.height)
	outputs := make([]Output, len(img.components))
	for i, c := range img.components {
		outputs[i] = Output{Block: image.Pt(dct.Side, dct.Side), WriteRow: img.spreading(pix[i:], c)}
	}
	if err := img.Decode(outputs); err != nil {
		return nil, err
	}
	for p := pix; len(p) > 0; p = p[4:] {
		if img.YCbCr {
			p[0], p[1], p[2] = color.YCbCrToRGB(p[0], p[1], p[2])
		} else if len(outputs) == 1 {
			p[1], p[2] = p[0], p[0]
		}
		if len(outputs) < 4 {
			p[3] = 0xff
		}
	}
	return pix, nil
}

// spreading writes each sample of a component to every pixel that it covers.
func (f *frame) spreading(pix []byte, c sampling) func(row []byte) {
	columns := make([]int, f.width)
	for x := range columns {
		columns[x] = x * c.across / f.mostAcross
	}
	y, rows := 0, 0
	return func(row []byte) {
		for rows++; y < f.height && y*c.down/f.mostDown < rows; y++ {
			for x, column := range columns {
				pix[4*(y*f.width+x)] = row[column]
			}
		}
	}
}

// Whole decodes the image into memory, as RGB or as inks.
func (img *Image) Whole() (image.Image, error) {
	pix, err := img.Samples()
	if err != nil {
		return nil, err
	}
	if len(img.components) < 4 {
		return &image.NRGBA{Pix: pix, Stride: 4 * img.width, Rect: img.Bounds()}, nil
	}
	// Inks are stored inverted. Coding three of them as YCbCr inverts them back.
	for i := range pix {
		if !img.YCbCr || i%4 == 3 {
			pix[i] = ^pix[i]
		}
	}
	return &image.CMYK{Pix: pix, Stride: 4 * img.width, Rect: img.Bounds()}, nil
}

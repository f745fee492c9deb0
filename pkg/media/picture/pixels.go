package picture

import (
	"image"
	"image/draw"
)

// fromPixels makes a source of an image that is in memory.
func fromPixels(img image.Image) source {
	src := source{draw: drawing(img, true), bare: neverBare}
	src.Width, src.Height, src.Lossless = img.Bounds().Dx(), img.Bounds().Dy(), true
	return src
}

// drawing draws an image that is in memory.
func drawing(img image.Image, lossless bool) func(*canvas) error {
	return func(c *canvas) error {
		if !c.drawAsStored(img, lossless) {
			c.drawConverted(img)
		}
		return nil
	}
}

// drawAsStored reports whether the image's pixels needed no conversion.
func (c *canvas) drawAsStored(img image.Image, lossless bool) bool {
	size := img.Bounds().Size()
	switch img := img.(type) {
	case *image.Gray:
		c.drawPlane(wholeLayer(size, 1), img.Pix, img.Stride)
	case *image.NRGBA:
		c.drawPlane(wholeLayer(size, 4), img.Pix, img.Stride)
	case *image.RGBA:
		if img.Opaque() { // Premultiplying has changed nothing.
			c.drawPlane(wholeLayer(size, 4), img.Pix, img.Stride)
		}
	case *image.YCbCr:
		if !lossless { // A PNG would need RGB.
			c.drawYCbCr(img)
		}
	}
	return len(c.layers) > 0
}

// drawYCbCr takes an image whose bounds begin at the origin.
func (c *canvas) drawYCbCr(img *image.YCbCr) {
	size := img.Rect.Size()
	per := chromaSteps(img.SubsampleRatio)
	c.drawPlane(wholeLayer(size, 1), img.Y, img.YStride)
	c.drawPlane(chromaLayer(size, per), img.Cb, img.CStride)
	c.drawPlane(chromaLayer(size, per), img.Cr, img.CStride)
}

// chromaSteps is how many pixels share a sample of chroma.
func chromaSteps(ratio image.YCbCrSubsampleRatio) image.Point {
	return map[image.YCbCrSubsampleRatio]image.Point{
		image.YCbCrSubsampleRatio444: {1, 1},
		image.YCbCrSubsampleRatio422: {2, 1},
		image.YCbCrSubsampleRatio420: {2, 2},
		image.YCbCrSubsampleRatio440: {1, 2},
		image.YCbCrSubsampleRatio411: {4, 1},
		image.YCbCrSubsampleRatio410: {4, 2},
	}[ratio]
}

// chromaLayer has one sample for so many pixels of an image.
func chromaLayer(size, per image.Point) layer {
	return layer{
		size:   image.Pt((size.X+per.X-1)/per.X, (size.Y+per.Y-1)/per.Y),
		across: 1 / float64(per.X), down: 1 / float64(per.Y),
		channels: 1, chroma: true,
	}
}

// drawConverted draws any image, one row at a time.
func (c *canvas) drawConverted(img image.Image) {
	bounds := img.Bounds()
	row := image.NewNRGBA(image.Rect(0, 0, bounds.Dx(), 1))
	writeRow := c.add(wholeLayer(bounds.Size(), 4))
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		draw.Draw(row, row.Rect, img, image.Pt(bounds.Min.X, y), draw.Src)
		writeRow(row.Pix)
	}
}

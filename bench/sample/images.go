package sample

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// frame is a 4:3 rectangle of about this many pixels.
func frame(pixels int) image.Rectangle {
	height := int(math.Sqrt(float64(pixels) * 3 / 4))
	return image.Rect(0, 0, height*4/3, height)
}

// Photo is a JPEG with detail at every scale, and about as many bytes for each
// pixel as a phone's.
func Photo(pixels int) []byte {
	r, img := seeded(pixels), image.NewYCbCr(frame(pixels), image.YCbCrSubsampleRatio420)
	clouds(r, img.Y, img.YStride, 1)
	clouds(r, img.Cb, img.CStride, 0.25)
	clouds(r, img.Cr, img.CStride, 0.25)
	var file bytes.Buffer
	check(jpeg.Encode(&file, img, &jpeg.Options{Quality: 90}))
	return file.Bytes()
}

// clouds fills a plane with noise that spreads from its upper and left
// neighbours, and so is stronger the coarser it is.
func clouds(r *rand.Rand, plane []byte, width int, contrast float64) {
	above := make([]float64, width)
	for y := range len(plane) / width {
		left := above[0]
		for x := range above {
			left = 0.4995*(left+above[x]) + 15*(r.Float64()-0.5)
			above[x] = left
			plane[y*width+x] = byte(min(max(128+contrast*left, 0), 255))
		}
	}
}

// Screenshot is a PNG of smoothed lettering on coloured panels.
func Screenshot(pixels int) []byte {
	const panelWidth, lineHeight, panelLines = 900, 36, 12
	regular, err := opentype.Parse(goregular.TTF)
	check(err)
	face, err := opentype.NewFace(regular, &opentype.FaceOptions{Size: 24, DPI: 72})
	check(err)
	r, img := seeded(pixels), image.NewRGBA(frame(pixels))
	pale := func() byte { return byte(215 + r.IntN(41)) }
	pen := font.Drawer{Dst: img, Src: image.Black, Face: face}
	for top := 0; top < img.Rect.Dy(); top += panelLines * lineHeight {
		for left := 0; left < img.Rect.Dx(); left += panelWidth {
			panel := image.Rect(0, 0, panelWidth, panelLines*lineHeight).Add(image.Pt(left, top))
			draw.Draw(img, panel, image.NewUniform(color.RGBA{pale(), pale(), pale(), 255}), image.Point{}, draw.Src)
			for line := 1; line < panelLines; line++ {
				pen.Dot = fixed.P(left+lineHeight, top+line*lineHeight)
				pen.DrawString(sentence(r, 1+r.IntN(9)))
			}
		}
	}
	var file bytes.Buffer
	check(png.Encode(&file, img))
	return file.Bytes()
}

package lettering

import (
	"image"
	"math"
)

// Turn returns a picture turned clockwise by a quarter.
func Turn(img *image.Gray) *image.Gray {
	height := img.Rect.Dy()
	out := image.NewGray(image.Rect(0, 0, height, img.Rect.Dx()))
	for y := range height {
		for x, v := range row(img, y) {
			out.Pix[x*out.Stride+height-1-y] = v
		}
	}
	return out
}

type extent struct{ x, y float64 }

// turnedSize is the size of the box around a picture that is turned by an angle.
func turnedSize(size image.Point, angle float64) extent {
	sin, cos := math.Sincos(math.Abs(angle))
	return extent{float64(size.X)*cos + float64(size.Y)*sin, float64(size.X)*sin + float64(size.Y)*cos}
}

// straighten levels what slants at an angle, scales it, and adds a white margin,
// without which OCR misses the letters at the edge.
func straighten(img *image.Gray, angle, scale float64) *image.Gray {
	const margin, white = 16, 255
	const bits = 24 // of a position's fraction
	size := img.Rect.Size()
	bounds := turnedSize(size, angle)
	out := image.NewGray(image.Rect(0, 0, int(bounds.x*scale)+2*margin, int(bounds.y*scale)+2*margin))
	sin, cos := math.Sincos(angle)
	fixed := func(v float64) int64 { return int64(math.Round(v * (1 << bits))) }
	stepX, stepY := fixed(cos/scale), fixed(sin/scale)
	for y := range out.Rect.Dy() {
		// From the middle of one picture to that of the other.
		dx, dy := float64(1-out.Rect.Dx())/2/scale, (float64(y)-float64(out.Rect.Dy()-1)/2)/scale
		atX, atY := fixed(dx*cos-dy*sin+float64(size.X-1)/2), fixed(dx*sin+dy*cos+float64(size.Y-1)/2)
		pixels := row(out, y)
		for x := range pixels {
			pixels[x] = white
			if left, top := int(atX>>bits), int(atY>>bits); left >= 0 && left < size.X-1 && top >= 0 && top < size.Y-1 {
				p, across, down := img.Pix[top*img.Stride+left:], int(atX>>(bits-8)&255), int(atY>>(bits-8)&255)
				upper := int(p[0])*(256-across) + int(p[1])*across
				lower := int(p[img.Stride])*(256-across) + int(p[img.Stride+1])*across
				pixels[x] = uint8((upper*(256-down) + lower*down) >> 16)
			}
			atX, atY = atX+stepX, atY+stepY
		}
	}
	return out
}

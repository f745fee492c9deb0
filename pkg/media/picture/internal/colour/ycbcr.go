package colour

import (
	"encoding/binary"
	"image"
	"math"
)

// Coding says how video stores colour as luma and two chroma planes.
type Coding struct {
	// Matrix is a number from ITU-T H.273.
	Matrix int
	// FullRange is false for video range, where black is 16 and white is 235.
	FullRange bool
}

// IsBT601 reports whether the matrix is that of JPEG, which is also the default.
func (c Coding) IsBT601() bool { return c.Matrix == 2 || c.Matrix >= 4 && c.Matrix <= 6 }

// In video range, the levels that 8-bit luma and chroma span.
const (
	videoBlack      = 16
	videoLumaSpan   = 219
	videoChromaSpan = 224
	neutralChroma   = 128
)

// WidenVideoRange rewrites an image in place to the full range that
// image.YCbCr assumes.
func WidenVideoRange(img *image.YCbCr) {
	widen := func(plane []byte, from, to, span float64) {
		var table [256]byte
		for v := range table {
			table[v] = toByte((float64(v)-from)*255/span + to)
		}
		for i, v := range plane {
			plane[i] = table[v]
		}
	}
	widen(img.Y, videoBlack, 0, videoLumaSpan)
	widen(img.Cb, neutralChroma, neutralChroma, videoChromaSpan)
	widen(img.Cr, neutralChroma, neutralChroma, videoChromaSpan)
}

// ToRGB returns a function that fills a row of opaque 8-bit RGBA from a row of
// each plane. Samples deeper than 8 bits take two bytes, low byte first. It
// reports false if the matrix is not a plain linear one.
func (c Coding) ToRGB(depth int) (convert func(rgba, y, cb, cr []byte), ok bool) {
	weights, ok := c.weights()
	const fraction = 20
	// Each row is three weights and an offset, which starts as a half, to round.
	const half = 1 << (fraction - 1)
	m := [3][4]int{{3: half}, {3: half}, {3: half}}
	for plane := range 3 {
		zero, span := c.levels(depth, plane > 0 && c.Matrix != 0)
		for channel := range 3 {
			m[channel][plane] = int(math.Round(weights[channel][plane] * 255 / float64(span) * (1 << fraction)))
			m[channel][3] -= m[channel][plane] * zero
		}
	}
	sample := func(plane []byte, x int) int {
		if depth > 8 {
			return int(binary.LittleEndian.Uint16(plane[2*x:]))
		}
		return int(plane[x])
	}
	return func(rgba, y, cb, cr []byte) {
		for x := range len(rgba) / 4 {
			a, b, c := sample(y, x), sample(cb, x), sample(cr, x)
			mix := func(w *[4]int) byte { return byte(min(max((w[0]*a+w[1]*b+w[2]*c+w[3])>>fraction, 0), 255)) }
			*(*[4]byte)(rgba[4*x:]) = [4]byte{mix(&m[0]), mix(&m[1]), mix(&m[2]), 0xff}
		}
	}, ok
}

// levels gives a plane's zero, and how many levels it spans.
func (c Coding) levels(depth int, chroma bool) (zero, span int) {
	zero, span = videoBlack, videoLumaSpan
	if chroma {
		zero, span = neutralChroma, videoChromaSpan
	} else if c.FullRange {
		zero = 0
	}
	if c.FullRange {
		return zero << (depth - 8), 1<<depth - 1
	}
	return zero << (depth - 8), span << (depth - 8)
}

// weights gives red, green and blue in terms of the three planes.
func (c Coding) weights() (w [3][3]float64, ok bool) {
	red, blue := 0.299, 0.114
	switch c.Matrix {
	case 0: // GBR
		return [3][3]float64{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}, true
	case 1: // BT.709
		red, blue = 0.2126, 0.0722
	case 7: // SMPTE 240M
		red, blue = 0.212, 0.087
	case 8: // YCgCo
		return [3][3]float64{{1, -1, 1}, {1, 1, 0}, {1, -1, -1}}, true
	case 9: // BT.2020
		red, blue = 0.2627, 0.0593
	default:
		if !c.IsBT601() {
			return w, false
		}
	}
	green := 1 - red - blue
	toRed, toBlue := 2*(1-red), 2*(1-blue)
	return [3][3]float64{{1, 0, toRed}, {1, -toBlue * blue / green, -toRed * red / green}, {1, toBlue, 0}}, true
}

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

// BT601 is the matrix of JPEG and of WebP.
const BT601 = 6

// gbr is no matrix at all: the planes are green, blue and red.
const gbr = 0

// p3Matrix is the matrix for Display P3, which has no number in H.273.
const p3Matrix = -1

// MatrixFor returns the matrix that follows from a set of primaries.
func MatrixFor(primaries int) int {
	switch primaries {
	case 1, 7, 9: // BT.709, SMPTE 240M and BT.2020 use the same number for both.
		return primaries
	case 12:
		return p3Matrix
	}
	return BT601
}

// CanRecode reports whether Recode knows the matrix.
func (c Coding) CanRecode() bool {
	_, ok := c.weights()
	return ok && c.Matrix != gbr
}

// In video range, the levels that 8-bit luma and chroma span.
const (
	videoBlack      = 16
	videoLumaSpan   = 219
	videoChromaSpan = 224
	neutralChroma   = 128
)

// Recode rewrites a 4:2:0 image in place, from this coding to that of JPEG,
// which image.YCbCr assumes.
func (c Coding) Recode(img *image.YCbCr) {
	from, _ := c.weights()
	to, _ := Coding{Matrix: BT601}.weights()
	if c.FullRange && from == to {
		return
	}
	const one = 1 << 16
	black, lumaSpan := c.levels(8, false)
	_, chromaSpan := c.levels(8, true)
	// What one level of Cb or of Cr adds to the new Y, Cb and Cr.
	var adds [3]struct{ y, cb, cr int }
	for i := 1; i <= 2; i++ {
		r, g, b := from[0][i], from[1][i], from[2][i]
		y, level := 0.299*r+0.587*g+0.114*b, one*255/float64(chromaSpan)
		adds[i].y, adds[i].cb, adds[i].cr = int(y*level), int((b-y)/to[2][1]*level), int((r-y)/to[0][2]*level)
	}
	round := func(v int) byte { return byte(min(max((v+one/2)>>16, 0), 255)) }

	size, gain := img.Rect.Size(), one*255/lumaSpan
	offsets := make([]int, (size.X+1)/2)
	for y := range size.Y {
		if y%2 == 0 {
			cb, cr := img.Cb[y/2*img.CStride:], img.Cr[y/2*img.CStride:]
			for x := range offsets {
				u, v := int(cb[x])-neutralChroma, int(cr[x])-neutralChroma
				offsets[x] = u*adds[1].y + v*adds[2].y - black*gain
				cb[x] = round(neutralChroma*one + u*adds[1].cb + v*adds[2].cb)
				cr[x] = round(neutralChroma*one + u*adds[1].cr + v*adds[2].cr)
			}
		}
		row := img.Y[y*img.YStride:][:size.X]
		for x, v := range row {
			row[x] = round(int(v)*gain + offsets[x/2])
		}
	}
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
		zero, span := c.levels(depth, plane > 0 && c.Matrix != gbr)
		for channel := range 3 {
			m[channel][plane] = int(math.Round(weights[channel][plane] * 255 / float64(span) * (1 << fraction)))
			m[channel][3] -= m[channel][plane] * zero
		}
	}
	deep := depth > 8
	return func(rgba, y, cb, cr []byte) {
		for x := range len(rgba) / 4 {
			a, b, c := Sample(y, x, deep), Sample(cb, x, deep), Sample(cr, x, deep)
			mix := func(w *[4]int) byte { return byte(min(max((w[0]*a+w[1]*b+w[2]*c+w[3])>>fraction, 0), 255)) }
			*(*[4]byte)(rgba[4*x:]) = [4]byte{mix(&m[0]), mix(&m[1]), mix(&m[2]), 0xff}
		}
	}, ok
}

// Sample reads a row whose samples take one byte each, or two if they are deep.
func Sample(row []byte, x int, deep bool) int {
	if deep {
		return int(binary.LittleEndian.Uint16(row[2*x:]))
	}
	return int(row[x])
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
	case gbr:
		return [3][3]float64{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}, true
	case 2, 4, 5, BT601: // BT.601 is also the default, and close to FCC's matrix.
	case 1: // BT.709
		red, blue = 0.2126, 0.0722
	case 7: // SMPTE 240M
		red, blue = 0.212, 0.087
	case 8: // YCgCo
		return [3][3]float64{{1, -1, 1}, {1, 1, 0}, {1, -1, -1}}, true
	case 9: // BT.2020
		red, blue = 0.2627, 0.0593
	case p3Matrix:
		red, blue = 0.229, 0.0793
	default:
		return w, false
	}
	green := 1 - red - blue
	toRed, toBlue := 2*(1-red), 2*(1-blue)
	return [3][3]float64{{1, 0, toRed}, {1, -toBlue * blue / green, -toRed * red / green}, {1, toBlue, 0}}, true
}

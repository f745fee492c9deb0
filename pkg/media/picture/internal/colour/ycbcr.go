package colour

import "image"

// Matrix coefficients, as ITU-T H.273 numbers them.
const (
	BT601 = 6
)

// Coding says how video stores colour as luma and chroma.
type Coding struct {
	Matrix int
	// FullRange is false when black is 16 and white is 235.
	FullRange bool
}

// ToJFIF rewrites an image in place to the coding that image.YCbCr assumes.
func (c Coding) ToJFIF(img *image.YCbCr) {
	if !c.FullRange {
		stretch(img.Y, 16, 0, 219)
		stretch(img.Cb, 128, 128, 224)
		stretch(img.Cr, 128, 128, 224)
	}
}

// stretch moves the level from to the level to, and widens span levels to 255.
func stretch(plane []byte, from, to, span float64) {
	var table [256]byte
	for v := range table {
		table[v] = toByte((float64(v)-from)*255/span + to)
	}
	for i, v := range plane {
		plane[i] = table[v]
	}
}

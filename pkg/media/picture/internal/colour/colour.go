// Package colour converts pixels to sRGB: from an ICC profile, from the code
// points that HEIF, AVIF and PNG use in its place, and from printing inks.
//
// A library reads the profiles. It is too slow to run on every pixel, so it is
// sampled into tables, and the tables are applied.
package colour

import (
	"errors"
	"math"
	"slices"
)

// Transform converts 8-bit pixels to sRGB. It is safe for concurrent use.
type Transform struct {
	apply func(pix []byte, channels int)
}

// ToSRGB returns the transform for an RGB or grey ICC profile. It is nil when
// there is no profile or the profile is sRGB in effect.
//
// An error means that the profile is unusable. Viewers take such an image to
// be sRGB, and the caller should too.
func ToSRGB(icc []byte) (*Transform, error) {
	if len(icc) == 0 {
		return nil, nil
	}
	var t Transform
	err := withProfile(icc, func(p profile) (err error) {
		switch {
		case spaceOf(icc) == CMYK:
			err = errors.New("it is for CMYK")
		case spaceOf(icc) == Grey:
			t.apply, err = greyTransform(p)
		case p.hasTables():
			t.apply, err = latticeTransform(p)
		default:
			t.apply, err = matrixTransform(p)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	before, after := testColours(), testColours()
	t.apply(after, 3)
	// sRGB is known by its effect, since it goes by many names and its profiles
	// differ in their last digits.
	const rounding, leastContrast = 2, 128
	if near(before, after, rounding) {
		return nil, nil
	}
	if slices.Max(after)-slices.Min(after) < leastContrast {
		return nil, errors.New("colour profile: it would blank the image")
	}
	return &t, nil
}

// Apply converts interleaved pixels in place. They have 3 channels, or 4 with
// straight alpha last, or 1 if they are grey. A nil Transform does nothing.
func (t *Transform) Apply(pix []byte, channels int) {
	switch {
	case t == nil:
	case channels >= 3:
		t.apply(pix, channels)
	default:
		ramp := greyRamp()
		t.apply(ramp, 3)
		for i := 0; i < len(pix); i += channels {
			pix[i] = ramp[3*int(pix[i])+1]
		}
	}
}

// testColours is every grey, and a coarse grid of colours.
func testColours() []byte {
	const levels, step = 6, 51
	pix := greyRamp()
	for i := range levels * levels * levels {
		pix = append(pix, byte(i%levels*step), byte(i/levels%levels*step), byte(i/levels/levels*step))
	}
	return pix
}

func near(a, b []byte, tolerance byte) bool {
	return slices.EqualFunc(a, b, func(x, y byte) bool { return max(x, y)-min(x, y) <= tolerance })
}

func greyRamp() []byte {
	ramp := make([]byte, 3*256)
	for i := range ramp {
		ramp[i] = byte(i / 3)
	}
	return ramp
}

// srgbToLinear is the sRGB tone curve, on a scale of 0 to 1.
func srgbToLinear(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}

// toByte rounds a value on a scale of 0 to 255, and clamps it.
func toByte(v float64) byte { return byte(min(max(v, 0), 255) + 0.5) }

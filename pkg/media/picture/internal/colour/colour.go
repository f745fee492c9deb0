// Package colour converts pixels to sRGB: from an ICC profile, from the code
// points that HEIF, AVIF and PNG use in its place, and from printing inks.
//
// A library reads the profiles. It is too slow to run on every pixel, so it is
// sampled into tables, and the tables are applied.
package colour

import (
	"errors"
	"math"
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
	if err != nil || t.changesNothing() {
		return nil, err
	}
	if !t.keepsContrast() {
		return nil, errors.New("colour profile: it makes white no lighter than black")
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

// changesNothing recognises sRGB by its effect, since it goes by many names
// and its profiles differ in their last digits.
func (t *Transform) changesNothing() bool {
	const step, tolerance = 51, 2
	before := greyRamp()
	for i := range 6 * 6 * 6 {
		before = append(before, byte(i%6*step), byte(i/6%6*step), byte(i/36*step))
	}
	after := append([]byte(nil), before...)
	t.apply(after, 3)
	for i := range before {
		if d := int(after[i]) - int(before[i]); d < -tolerance || d > tolerance {
			return false
		}
	}
	return true
}

// keepsContrast is false for a profile that parses but would blank the image.
func (t *Transform) keepsContrast() bool {
	pix := []byte{0, 0, 0, 255, 255, 255}
	t.apply(pix, 3)
	return int(pix[4])-int(pix[1]) >= 128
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

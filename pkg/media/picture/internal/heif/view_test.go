package heif

import (
	"image"
	"slices"
	"testing"
)

// No encoder at hand writes a crop after a rotation, though some have.
func TestTransformsApplyInTheirOrder(t *testing.T) {
	// Ten by twenty pixels, with their centre 5 left of the middle and 10 above it.
	crop := box{"clap", slices.Concat(be32(10), be32(1), be32(20), be32(1), be32(-5), be32(1), be32(-10), be32(1))}
	turnLeft, mirror := box{"irot", []byte{1}}, box{"imir", []byte{1}}
	for name, c := range map[string]struct {
		properties  boxes
		crop        image.Rectangle
		orientation int
	}{
		"crop, turn":   {boxes{crop, turnLeft}, image.Rect(40, 10, 50, 30), 8},
		"turn, crop":   {boxes{turnLeft, crop}, image.Rect(50, 20, 70, 30), 8},
		"mirror, crop": {boxes{mirror, crop}, image.Rect(50, 10, 60, 30), 2},
		"turn, mirror": {boxes{turnLeft, mirror}, image.Rect(0, 0, 100, 60), 7},
		"mirror, turn": {boxes{mirror, turnLeft}, image.Rect(0, 0, 100, 60), 5},
	} {
		v, err := newView(image.Pt(100, 60), c.properties)
		if err != nil || v.crop != c.crop || v.orientation() != c.orientation {
			t.Errorf("%s: got %v in orientation %d, %v; want %v in %d", name, v.crop, v.orientation(), err, c.crop, c.orientation)
		}
	}
}

package heif

import (
	"errors"
	"image"
	"math"
)

// view is the part of a coded image that is shown, and which way up.
type view struct {
	crop image.Rectangle
	// The crop is transposed first, and then flipped.
	transpose, flipX, flipY bool
}

// newView applies the transforming properties, which come in any order.
func newView(size image.Point, properties boxes) (view, error) {
	v := view{crop: image.Rectangle{Max: size}}
	for _, p := range properties {
		switch {
		case len(p.body) == 0:
		case p.kind == "irot":
			for range p.body[0] & 3 {
				v.turnLeft()
			}
		case p.kind == "imir" && p.body[0]&1 == 0:
			v.flipY = !v.flipY
		case p.kind == "imir":
			v.flipX = !v.flipX
		case p.kind == "clap":
			v.cut(p.body)
		}
	}
	if v.crop.Empty() {
		return view{}, errors.New("its crop leaves nothing")
	}
	return v, nil
}

func (v *view) turnLeft() {
	v.transpose, v.flipX, v.flipY = !v.transpose, v.flipY, !v.flipX
}

// cut applies a clean aperture: a size, and the offset of its centre from the
// centre of what is shown so far.
func (v *view) cut(clap []byte) {
	r := reader{data: clap}
	fraction := func() float64 { return float64(int32(r.bits(32))) / float64(max(r.bits(32), 1)) }
	width, height, dx, dy := fraction(), fraction(), fraction(), fraction()
	if v.flipX {
		dx = -dx
	}
	if v.flipY {
		dy = -dy
	}
	if v.transpose {
		width, height, dx, dy = height, width, dy, dx
	}
	// The standard does not say how to round half a pixel. This is what libheif does.
	left := math.Floor(dx + (float64(v.crop.Dx())-width)/2)
	top := math.Round(dy + (float64(v.crop.Dy())-height)/2)
	origin := v.crop.Min.Add(image.Pt(int(left), int(top)))
	size := image.Pt(int(math.Round(width)), int(math.Round(height)))
	v.crop = v.crop.Intersect(image.Rectangle{Min: origin, Max: origin.Add(size)})
}

// orientation is the EXIF value that turns the crop the right way up.
func (v view) orientation() int {
	byFlips := [2][2]int{{1, 4}, {2, 3}}
	if v.transpose {
		byFlips = [2][2]int{{5, 8}, {6, 7}}
	}
	return byFlips[bit(v.flipX)][bit(v.flipY)]
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

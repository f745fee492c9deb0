package heif

import (
	"bytes"
	"image"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/decoder"
)

// codePoints describes colour by the numbers of ITU-T H.273.
type codePoints struct {
	primaries, transfer int
	colour.Coding
}

// coding resolves the matrix that is defined as "the one for these primaries".
func (p codePoints) coding() colour.Coding {
	const fromPrimaries = 12
	if p.Matrix == fromPrimaries {
		p.Matrix = colour.MatrixFor(p.primaries)
	}
	return p.Coding
}

// size reads the width and height, which every image states.
func (list boxes) size() image.Point {
	r := reader{data: list.find("ispe")}
	r.version()
	return image.Pt(int(int32(r.bits(32))), int(int32(r.bits(32))))
}

func sizeProperty(width, height int) box {
	return box{"ispe", slices.Concat(be32(0), be32(width), be32(height))}
}

// colour returns the body of the first colour property of one of these types.
func (list boxes) colour(types ...string) []byte {
	for _, p := range list {
		if p.kind == "colr" && slices.Contains(types, string(slice(p.body, 0, 4))) {
			return p.body
		}
	}
	return nil
}

func (list boxes) codePoints() (points codePoints, ok bool) {
	r := reader{data: list.colour("nclx")}
	r.take(4)
	points.primaries, points.transfer, points.Matrix, points.FullRange = r.bits(16), r.bits(16), r.bits(16), r.flag()
	return points, r.err == nil
}

func (list boxes) isGrey() bool {
	const av1Flags, av1Monochrome = 2, 0x10
	hevc, av1 := list.find("hvcC"), list.find("av1C")
	return len(hevc) > configChroma && decoder.Chroma(hevc[configChroma]&3) == decoder.Monochrome ||
		len(av1) > av1Flags && av1[av1Flags]&av1Monochrome != 0
}

// alpha returns the auxiliary image that holds this item's transparency, or nil.
func (it *item) alpha() *item {
	for _, aux := range it.from["auxl"] {
		role := slices.Concat(aux.properties.find("auxC"), aux.properties.find("auxi"))
		for _, name := range []string{"cicp:systems:auxiliary:alpha", "hevc:2015:auxid:1\x00"} {
			if bytes.Contains(role, []byte(name)) {
				return aux
			}
		}
	}
	return nil
}

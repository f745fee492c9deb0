package heif

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

// Kinds of item.
const (
	kindHEVC       = "hvc1"
	kindAV1        = "av01"
	kindGrid       = "grid"
	kindIdentity   = "iden"
	kindToneMapped = "tmap"
)

// layer is an image's colour or its alpha, as tiles that decode independently.
// An image that is not a grid is a single tile.
type layer struct {
	size  image.Point
	tiles []tile
	view  view
	// properties are the image's own, and then those of its first tile.
	properties boxes
}

type tile struct {
	*item
	bounds image.Rectangle
}

func newLayer(it *item) (layer, error) {
	own := it.properties
	transforms := own
	// An identity item and a tone-mapped item both stand for their first input.
	// The gain map is not applied, since that input is made for an ordinary screen.
	if inputs := it.to["dimg"]; len(inputs) > 0 && it.kind == kindIdentity {
		it, transforms = inputs[0], slices.Concat(inputs[0].properties, own)
	} else if len(inputs) > 0 && it.kind == kindToneMapped {
		it, own, transforms = inputs[0], nil, inputs[0].properties
	}
	l := layer{size: it.properties.size()}
	l.tiles = []tile{{it, image.Rectangle{Max: l.size}}}
	var err error
	if it.kind == kindGrid {
		if l.size, l.tiles, err = readGrid(it); err != nil {
			return layer{}, err
		}
	}
	for _, t := range l.tiles {
		if t.kind != kindHEVC && t.kind != kindAV1 {
			return layer{}, refuse.Rare("HEIF", fmt.Sprintf("the coding %q", t.kind))
		}
	}
	l.properties = slices.Concat(own, it.properties, l.tiles[0].properties)
	l.view, err = newView(l.size, transforms)
	return l, err
}

func readGrid(grid *item) (image.Point, []tile, error) {
	r := reader{data: grid.data()}
	wide := r.bits(16)&1 != 0
	rows, columns := r.bits(8)+1, r.bits(8)+1
	size := image.Pt(r.index(wide), r.index(wide))
	inputs := grid.to["dimg"]
	if r.err != nil || len(inputs) != rows*columns {
		return size, nil, errors.New("some of its tiles are missing")
	}
	step := inputs[0].properties.size()
	if step.X*columns < size.X || step.Y*rows < size.Y {
		return size, nil, errors.New("its tiles do not cover it")
	}
	tiles := make([]tile, len(inputs))
	for i, input := range inputs {
		tiles[i] = tile{input, image.Rectangle{Max: step}.Add(image.Pt(i%columns*step.X, i/columns*step.Y))}
	}
	return size, tiles, nil
}

// alphaLayer returns the transparency that goes with an image's colour. It has
// no tiles if the image is opaque.
func (l layer) alphaLayer(it *item) (layer, error) {
	aux := it.alpha()
	if aux == nil {
		return l.tileAlphas(), nil
	}
	alpha, err := newLayer(aux)
	if err != nil {
		return layer{}, err
	}
	if alpha.size == l.size {
		alpha.view = l.view
	}
	if alpha.view.crop.Size() != l.view.crop.Size() {
		return layer{}, refuse.Rare("HEIF", "transparency at another resolution")
	}
	return alpha, nil
}

// tileAlphas gathers transparency that is attached to each tile of a grid.
func (l layer) tileAlphas() layer {
	alpha := layer{size: l.size, view: l.view}
	for _, t := range l.tiles {
		aux := t.alpha()
		if aux == nil {
			return layer{}
		}
		alpha.tiles = append(alpha.tiles, tile{aux, t.bounds})
	}
	return alpha
}

// shown returns the tiles that the crop reaches into.
func (l layer) shown() []tile {
	return slices.DeleteFunc(slices.Clone(l.tiles), func(t tile) bool { return !t.bounds.Overlaps(l.view.crop) })
}

// place gives the corner of a tile's visible part, and where that part goes in the crop.
func (l layer) place(t tile) (from image.Point, to image.Rectangle) {
	shown := t.bounds.Intersect(l.view.crop)
	return shown.Min.Sub(t.bounds.Min), shown.Sub(l.view.crop.Min)
}

// profile prefers an ICC profile, then the container's code points, and then
// those in the HEVC stream.
func (l layer) profile() []byte {
	if icc := l.properties.colour("prof", "rICC"); icc != nil {
		return icc[4:]
	}
	points, ok := l.properties.codePoints()
	if !ok {
		s, _ := readStream(l.properties.find("hvcC"))
		points = s.points
	}
	return colour.Profile(points.primaries, points.transfer)
}

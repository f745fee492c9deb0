package heif

import (
	"image"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/pkg/media/picture/internal/decoder"
)

// Decode returns the whole primary image as RGB.
func (f *File) Decode() (image.Image, error) {
	d := f.startDecoding()
	defer d.close()
	band, err := d.decode(f)
	return band.Image, err
}

// decoding is what the bands of an image share.
type decoding struct {
	machines   []decoder.Machine
	unfiltered bool
	// planar is true while the image can stay YCbCr, which saves converting it
	// at full size. format is then that of its first tile.
	planar bool
	format decoder.Format
}

func (f *File) startDecoding() *decoding {
	return &decoding{machines: decoder.Machines(f.colour.tiles[0].bounds.Size())}
}

func (d *decoding) close() {
	for i := range d.machines {
		d.machines[i].Close()
	}
}

// piece is a tile of an image's colour or of its alpha.
type piece struct {
	tile
	layer *layer
}

// painter puts what is shown of a decoded piece on a canvas.
type painter func(piece, decoder.Picture) error

// decode returns what the file's crop shows. The first tile goes alone, since
// its format decides the kind of canvas.
func (d *decoding) decode(f *File) (decoder.Band, error) {
	var pieces []piece
	for _, l := range []*layer{&f.colour, &f.alpha} {
		for _, t := range l.shown() {
			pieces = append(pieces, piece{t, l})
		}
	}
	first, err := d.decodePiece(&d.machines[0], pieces[0])
	if err != nil {
		return decoder.Band{}, err
	}
	if d.format == (decoder.Format{}) {
		d.format, d.planar = first.Format, d.planar && f.canStayPlanar(first.Format)
	}

	band := decoder.Band{Coding: d.format.Coding}
	var paint painter
	switch {
	case !d.planar:
		band.Image, paint = f.rgbCanvas()
	case len(f.colour.tiles) > 1:
		band.Image, paint = f.planarCanvas(d.format)
	default:
		band.Image = first.YCbCr(f.colour.view.crop)
		return band, nil
	}
	if err := paint(pieces[0], first); err != nil {
		return decoder.Band{}, err
	}
	if err := d.paintAll(pieces[1:], paint); err != nil {
		return decoder.Band{}, err
	}
	if rgb, ok := band.Image.(*image.NRGBA); ok && f.premultiplied {
		band.Image = asPremultiplied(rgb)
	}
	return band, nil
}

// paintAll shares the pieces among the machines.
func (d *decoding) paintAll(pieces []piece, paint painter) error {
	// Finish any garbage collection that has started. It cannot interrupt
	// WebAssembly, and would spin on another core for as long as a tile takes.
	if len(pieces) > 0 && area(pieces[0].bounds.Size())*float64(len(pieces)) > 1<<18 {
		runtime.GC()
	}
	var taken atomic.Int64
	var group errgroup.Group
	for i := range d.machines {
		group.Go(func() error {
			for n := int(taken.Add(1)); n <= len(pieces); n = int(taken.Add(1)) {
				picture, err := d.decodePiece(&d.machines[i], pieces[n-1])
				if err != nil {
					return err
				}
				if err := paint(pieces[n-1], picture); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// decodePiece prefers what the container says of colour to what the stream says.
func (d *decoding) decodePiece(m *decoder.Machine, p piece) (picture decoder.Picture, err error) {
	s := decoder.Stream{Codec: decoder.AV1, Data: p.data(), Size: p.bounds.Size(), Unfiltered: d.unfiltered}
	if p.kind == kindHEVC {
		s.Codec = decoder.HEVC
		if s.Data, err = hevcStream(p.properties.find("hvcC"), s.Data); err != nil {
			return picture, err
		}
	}
	picture, err = m.Decode(s)
	if points, ok := p.layer.properties.codePoints(); ok {
		picture.Coding = points.coding()
	}
	return picture, err
}

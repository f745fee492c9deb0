// Package heif reads the HEIF container, which holds both HEIC and AVIF images.
//
// Grids, transparency, transforms and colour are handled here. Package decoder
// is given one tile at a time, which lets tiles decode in parallel.
package heif

import (
	"cmp"
	"image"
	"io"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/colour"
)

// File is a parsed file, whose fields describe its primary image.
type File struct {
	// Size is that of the image as Decode returns it: cropped, but not turned.
	Size image.Point
	// Orientation is the EXIF equivalent of its rotation and mirroring. The
	// standard has readers ignore the orientation in any EXIF block.
	Orientation int
	ICC         []byte
	Space       colour.Space
	// Images counts the still images, and Frames the frames of a sequence.
	Images, Frames int

	colour, alpha layer
	premultiplied bool
}

// Open reads a file's structure.
func Open(data []byte) (*File, error) {
	primary, f, err := findPrimary(data)
	if err != nil {
		return nil, err
	}
	if f.colour, err = newLayer(primary); err != nil {
		return nil, err
	}
	if f.alpha, err = f.colour.alphaLayer(primary); err != nil {
		return nil, err
	}
	f.Size, f.Orientation, f.ICC = f.colour.view.crop.Size(), f.colour.view.orientation(), f.colour.profile()
	if f.colour.properties.isGrey() {
		f.Space = colour.Grey
	}
	f.premultiplied = len(primary.to["prem"]) > 0
	return f, cmp.Or(f.checkWork(f.colour), f.checkWork(f.alpha))
}

// findPrimary returns the primary item, or else a sequence's first frame.
func findPrimary(data []byte) (*item, *File, error) {
	// Phones append video and other trailers, so a last box that is not whole
	// is no fault in itself: the items say whether all their data is there.
	top, cutShort := splitBoxes(data)
	meta := children(top.find("meta"), 4)
	hasStill := meta.find("pitm") != nil
	sequence := readTrack(children(top.find("moov"), 0), data)
	if hasStill && sequence.isVideo {
		sequence = track{} // The clip that a phone saves with a photo.
	}
	f := &File{Frames: sequence.frames}
	if sequence.first != nil && (cutShort != nil || !hasStill) {
		return sequence.first, f, cutShort
	}
	all, err := readItems(meta, data)
	if err != nil {
		return nil, nil, err
	}
	r := reader{data: meta.find("pitm")}
	version, _ := r.version()
	primary := all[r.index(version > 0)]
	if primary == nil {
		return nil, nil, io.ErrUnexpectedEOF
	}
	f.Images = all.countImages(primary, children(meta.find("grpl"), 0))
	return primary, f, nil
}

// area is a float so that it cannot overflow, whatever size a header claims.
func area(size image.Point) float64 { return float64(size.X) * float64(size.Y) }

// checkWork refuses a small crop of huge tiles, which would get past a limit
// on the size that the header gives.
func (f *File) checkWork(l layer) error {
	const anyCropOf = 64e6
	coded := 0.0
	for _, t := range l.shown() {
		coded += area(t.bounds.Size())
	}
	if coded > max(anyCropOf, 2*area(f.Size)) {
		return media.Refuse(media.TooManyPixels, "the image is a small crop of %.0f million pixels, which is too many to decode", coded/1e6)
	}
	return nil
}

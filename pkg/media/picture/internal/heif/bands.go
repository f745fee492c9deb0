package heif

import (
	"image"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/decoder"
)

// TileRowPixels is the size of a row of tiles, which is the least that Bands holds at once.
func (f *File) TileRowPixels() float64 {
	height := 0
	for _, t := range slices.Concat(f.colour.tiles, f.alpha.tiles) {
		height = max(height, t.bounds.Dy())
	}
	return area(image.Pt(f.colour.size.X, height))
}

// Bands decodes a region in whole rows of tiles, and no tile outside it.
func (f *File) Bands(r decoder.Request) decoder.Bands {
	tileHeight, cropped := f.colour.tiles[0].bounds.Dy(), f.colour.view.crop.Min.Y
	height := tileHeight * max(1, r.BandPixels/(r.Region.Dx()*tileHeight))
	if f.TileRowPixels() > float64(r.BandPixels) {
		height = f.colour.size.Y + tileHeight // One band, or a tall tile of alpha would be decoded for each.
	}
	return func(yield func(decoder.Band, error) bool) {
		d := f.startDecoding()
		defer d.close()
		d.planar, d.unfiltered = true, r.Unfiltered
		for band := r.Region; band.Min.Y < r.Region.Max.Y; band.Min.Y = band.Max.Y {
			band.Max.Y = min(r.Region.Max.Y, band.Min.Y+height-(cropped+band.Min.Y)%tileHeight)
			part := *f
			part.Size = band.Size()
			part.colour.view.crop = band.Add(f.colour.view.crop.Min)
			part.alpha.view.crop = band.Add(f.alpha.view.crop.Min)
			if !yield(d.decode(&part)) {
				return
			}
		}
	}
}

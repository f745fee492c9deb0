package decoder

import (
	"image"
	"iter"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
)

// Request says what of an image to decode.
type Request struct {
	// Region begins at an even column and row.
	Region image.Rectangle
	// BandPixels is about how many pixels to hold at once, if the file allows.
	BandPixels int
	// Unfiltered is as for a Stream.
	Unfiltered bool
}

// Band is some whole rows of a region, moved to the origin.
type Band struct {
	// Image has the same type in every band of an image. If that is
	// *image.YCbCr, every band but the last has an even height.
	image.Image
	// Coding is that of an *image.YCbCr. Recoding it is quicker after scaling.
	Coding colour.Coding
}

// Bands gives a region from the top. Each band is valid until the next, since
// it may be in a machine's memory.
type Bands = iter.Seq2[Band, error]

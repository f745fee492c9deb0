package picture

import (
	"math"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/jpegenc"
	"github.com/attache/attache/pkg/media/picture/internal/pngenc"
	"github.com/attache/attache/pkg/media/picture/internal/resize"
)

// qualities are tried in turn, until a JPEG is small enough.
var qualities = [...]int{85, 70, 50}

// smallEdge is the size of a sticker or an icon, whose fine lines of colour
// would be lost with chroma at half resolution.
const smallEdge = 512

// encode makes a file of at most maxBytes, with no side below minSide. It gives
// up exactness first, then quality, and pixels last.
func (r raster) encode(lossless bool, minSide int, maxBytes int64) (media.Image, error) {
	r = r.padded(minSide)
	if lossless {
		if file := pngenc.Encode(r[0], int(maxBytes)); file != nil {
			return r.image(file, "image/png"), nil
		}
	}
	if r[0].Channels == 3 && max(r.size().X, r.size().Y) <= smallEdge {
		if file := jpegenc.Encode(r.fullChroma(), qualities[0]); int64(len(file)) <= maxBytes {
			return r.image(file, "image/jpeg"), nil
		}
	}
	full := r.planar()
	for r = full; ; {
		var file []byte
		for _, quality := range qualities {
			if file = jpegenc.Encode(r, quality); int64(len(file)) <= maxBytes {
				return r.image(file, "image/jpeg"), nil
			}
		}
		long := max(r.size().X, r.size().Y)
		if long <= max(minSide, 1) {
			return media.Image{}, media.Refuse(media.TooLarge, "no copy of the image fits in %s", media.FormatSize(maxBytes))
		}
		// Size goes with area, less a little since detail gets denser.
		shrink := 0.95 * math.Sqrt(float64(max(maxBytes, 0))/float64(len(file)))
		r = full.scaled(fit(full.size(), int(float64(long)*shrink)), resize.CatmullRom).padded(minSide)
	}
}

func (r raster) image(file []byte, mime string) media.Image {
	return media.Image{Data: file, MIME: mime, Width: r[0].Width, Height: r[0].Height}
}

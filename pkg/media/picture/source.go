package picture

import (
	"image"
	"math"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/codec"
	"github.com/attache/attache/pkg/media/picture/internal/dct"
	"github.com/attache/attache/pkg/media/picture/internal/jpegdec"
	"github.com/attache/attache/pkg/media/picture/internal/pngdec"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
	"github.com/attache/attache/pkg/media/picture/internal/resize"
)

// maxSide bounds the work that is done for each row and each column, which the
// limit on pixels does not.
const maxSide = 250_000

// maxWholePixels bounds an image that must be held whole.
const maxWholePixels = 100_000_000

// source is an image that is ready to be drawn.
type source struct {
	codec.Header
	mime string
	// draw decodes the whole image. It can be called again.
	draw func(*canvas) error
	// bare returns the file without its metadata, once it has been drawn. It
	// returns nil if providers would not take that file.
	bare func(keepProfile bool) []byte
}

func neverBare(bool) []byte { return nil }

func (src source) uprightSize() image.Point {
	return orientationOf(src.Orientation).swap(image.Pt(src.Width, src.Height))
}

// open checks an image's size, and chooses its decoder. PNG, the usual kinds of
// JPEG and large HEIC, AVIF and WebP are streamed, and the rest is decoded into memory.
func open(data []byte, mime string, limits media.Limits) (source, error) {
	header, err := codec.Probe(data, mime)
	if err != nil {
		return source{}, err
	}
	if err := admit(header, limits.MaxPixels, ""); err != nil {
		return source{}, err
	}

	src := source{Header: header, mime: mime, bare: neverBare}
	switch mime {
	case "image/jpeg":
		err = src.streamJPEG(data)
	case "image/png":
		err = src.streamPNG(data)
	default:
		if src.fitsBands() {
			src.draw = src.drawBands(bandPixels, limits.MaxDimension)
		}
	}
	if err != nil || src.draw != nil {
		return src, refuse.Damaged(err)
	}
	if err := admit(header, maxWholePixels, " for its format; save it as an ordinary JPEG"); err != nil {
		return source{}, err
	}
	img, err := codec.Decode(data, mime)
	src.draw = drawing(img, header.Lossless)
	return src, err
}

func admit(h codec.Header, maxPixels int64, advice string) error {
	switch {
	case max(h.Width, h.Height) > maxSide:
		return media.Refuse(media.TooManyPixels, "the image is %d by %d pixels, and the limit for a side is %d", h.Width, h.Height, maxSide)
	case int64(h.Width)*int64(h.Height) > maxPixels:
		return media.Refuse(media.TooManyPixels, "the image is %d by %d pixels, and the limit is %g million%s", h.Width, h.Height, float64(maxPixels)/1e6, advice)
	}
	return nil
}

func (src *source) streamPNG(data []byte) error {
	img, err := pngdec.Open(data)
	if err != nil {
		return err
	}
	src.bare = img.Bare
	src.draw = func(c *canvas) error {
		return refuse.Damaged(img.Decode(c.add(wholeLayer(img.Bounds().Size(), img.Channels()))))
	}
	return nil
}

func (src *source) streamJPEG(data []byte) error {
	img, err := jpegdec.Open(data)
	if err != nil {
		return err
	}
	if planar := img.Components() == 1 || img.Components() == 3 && img.YCbCr; !planar {
		return nil
	}
	src.bare = img.Bare
	src.draw = func(c *canvas) error {
		outputs := make([]jpegdec.Output, img.Components())
		for i := range outputs {
			l := layer{channels: 1, chroma: i > 0}
			l.across, l.down = img.Density(i)
			block := blockSize(c.views, l)
			l.size = img.Size(i, block)
			l.across, l.down = l.across*float64(block.X)/dct.Side, l.down*float64(block.Y)/dct.Side
			outputs[i] = jpegdec.Output{Block: block, WriteRow: c.add(l)}
		}
		return refuse.Damaged(img.Decode(outputs))
	}
	return nil
}

// blockSize chooses how many pixels of a JPEG block's 8 by 8 are decoded.
//
// Dropping frequencies makes lettering ring, and the resizer needs a margin to
// smooth that away. A block of over 4 pixels costs several times as much to
// decode. To stay at 4, luma may have a narrower margin, and chroma none.
func blockSize(views []view, l layer) (block image.Point) {
	const margin, cheap = 1.6, 4
	narrowMargin := 1.275 // Enough for a photograph of 12 megapixels.
	if l.chroma {
		narrowMargin = 1
	}
	pixels := func(a resize.Axis) int {
		needed, most := dct.Side*float64(a.Size)/(a.To-a.From), dct.Side
		if needed*narrowMargin <= cheap {
			most = cheap
		}
		return min(int(math.Ceil(needed*margin)), most)
	}
	for _, v := range views {
		x, y := v.axes(l)
		block = image.Pt(max(block.X, pixels(x)), max(block.Y, pixels(y)))
	}
	return block
}

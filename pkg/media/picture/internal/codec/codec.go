// Package codec reads every image format in the catalogue. It hides each
// format's and each library's peculiarities, so that a caller is left with
// pixels, an orientation and a colour profile.
package codec

import (
	"bytes"
	"errors"
	"fmt"
	"image"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/decoder"
	"github.com/attache/attache/pkg/media/picture/internal/ifd"
	"github.com/attache/attache/pkg/media/picture/internal/jfif"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

// Header is what is known about an image before its pixels are decoded.
type Header struct {
	// Width and Height are those of what Decode returns.
	Width, Height int
	// Orientation is the EXIF value, from 1 to 8, that the caller has still to apply.
	Orientation int
	// ICC is the RGB or grey profile of what Decode returns. Nil means sRGB.
	ICC []byte
	// Lossless says that the pixels were stored exactly.
	Lossless bool
	// Pages counts the pages of a TIFF.
	Pages int
	// Warnings tell of frames or pages that Decode leaves out.
	Warnings []media.Warning
	// Bands, if it is not nil, is a quicker way than Decode to the pixels of a
	// large image. It holds at least LeastBandPixels at once.
	Bands           func(decoder.Request) decoder.Bands
	LeastBandPixels float64
}

// source is a file whose structure has been read, but not its pixels.
type source struct {
	Header
	// space is what the samples stand for, which a profile has to match.
	space  colour.Space
	decode func() (image.Image, error)
}

// Probe reads an image's header. Its errors are of type *media.Refusal.
func Probe(data []byte, mime string) (Header, error) {
	src, err := open(data, mime)
	if err != nil {
		return Header{}, refuse.Damaged(err)
	}
	if src.space == colour.CMYK {
		src.ICC = nil // Decode applies it.
	}
	return src.Header, nil
}

// Decode returns the first frame on its full canvas, with its alpha. An
// *image.YCbCr is full-range JFIF, and CMYK is converted to sRGB.
//
// Decode allocates what the header claims, so check Probe's size first. Its
// errors are of type *media.Refusal, or refuse.ErrNoDecoder.
func Decode(data []byte, mime string) (image.Image, error) {
	src, err := open(data, mime)
	if err != nil {
		return nil, refuse.Damaged(err)
	}
	img, err := src.decode()
	if err != nil {
		return nil, refuse.Damaged(err)
	}
	if img.Bounds() != image.Rect(0, 0, src.Width, src.Height) {
		return nil, refuse.Damaged(errors.New("its size differs from the size in its header"))
	}
	if inks, ok := img.(*image.CMYK); ok {
		return colour.FromCMYK(inks, src.ICC), nil
	}
	return img, nil
}

func open(data []byte, mime string) (src source, err error) {
	switch mime {
	case "image/jpeg":
		src, err = openJPEG(data)
	case "image/png":
		src, err = openPNG(data)
	case "image/gif":
		src, err = openGIF(data)
	case "image/webp":
		src, err = openWebP(data)
	case "image/bmp":
		src, err = openBMP(data)
	case "image/tiff":
		src, err = openTIFF(data)
	case "image/heic", "image/heif", "image/avif":
		src, err = openHEIF(data)
	default:
		err = media.Refuse(media.UnsupportedMedia, "%s is not an image format that can be read", mime)
	}
	if err != nil {
		return source{}, err
	}
	if src.Width <= 0 || src.Height <= 0 {
		return source{}, errors.New("it has no pixels")
	}
	if !src.space.Accepts(src.ICC) {
		src.ICC = nil
	}
	src.Orientation = max(src.Orientation, 1)
	return src, nil
}

// exifOrientation reads an EXIF block. A damaged block does not spoil the image.
func exifOrientation(exif []byte) int {
	dir, err := ifd.First(bytes.TrimPrefix(exif, []byte(jfif.EXIFPrefix)))
	if err != nil {
		return 1
	}
	return dir.Orientation()
}

func framesLeftOut(frames int) []media.Warning {
	return leftOut(frames, media.WarnFramesLeftOut, "The image is animated, and only the first of its %d frames is shown.")
}

func leftOut(count int, code, format string) []media.Warning {
	if count <= 1 {
		return nil
	}
	return []media.Warning{{Code: code, Message: fmt.Sprintf(format, count)}}
}

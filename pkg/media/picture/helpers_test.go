package picture

import (
	"errors"
	"image"
	"slices"
	"testing"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/chunk"
	"github.com/attache/attache/pkg/media/picture/internal/jfif"
	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
)

const jpegType, pngType = "image/jpeg", "image/png"

// encoded is an image as a file of either type, losing as little as it can.
func encoded(tb testing.TB, img image.Image, mime string) []byte {
	if mime == pngType {
		return picturetest.PNG(tb, img)
	}
	return picturetest.JPEG(tb, img, 98)
}

// withSegment and withChunk add metadata at the start of a file.
func withSegment(file []byte, marker jfif.Marker, body string) []byte {
	return slices.Concat(file[:2], jfif.Append(nil, marker, []byte(body)...), file[2:])
}

func withChunk(file []byte, name, body string) []byte {
	const afterHeader = 33
	added := chunk.Append(nil, name, func(c []byte) []byte { return append(c, body...) })
	return slices.Concat(file[:afterHeader], added, file[afterHeader:])
}

func withOrientation(file []byte, mime string, orientation int) []byte {
	exif := "MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(rune(orientation)) + "\x00\x00\x00\x00\x00\x00"
	if mime == pngType {
		return withChunk(file, "eXIf", exif)
	}
	return withSegment(file, jfif.EXIF, "Exif\x00\x00"+exif)
}

func within(maxDimension int) media.Limits {
	limits := media.DefaultLimits()
	limits.MaxDimension = maxDimension
	return limits
}

func prepared(tb testing.TB, file []byte, mime string, maxDimension int) media.Prepared {
	tb.Helper()
	p, err := Prepare(file, mime, within(maxDimension))
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

func rendered(tb testing.TB, file []byte, mime string, r media.Rendition) []media.Image {
	tb.Helper()
	images, err := Render(file, mime, r, media.DefaultLimits())
	if err != nil {
		tb.Fatal(err)
	}
	return images
}

// shown decodes a copy, and checks that it is what it says it is.
func shown(tb testing.TB, m media.Image) image.Image {
	tb.Helper()
	img := picturetest.Decode(tb, m.Data)
	if isPNG := m.Data[1] == 'P'; isPNG != (m.MIME == pngType) || img.Bounds() != image.Rect(0, 0, m.Width, m.Height) {
		tb.Fatalf("a copy of %v is labelled %s, %d by %d", img.Bounds().Max, m.MIME, m.Width, m.Height)
	}
	return img
}

// mustShow checks that a copy shows an area of the original.
func mustShow(tb testing.TB, m media.Image, original image.Image, area image.Rectangle) {
	tb.Helper()
	least := map[string]float64{jpegType: 36, pngType: 45}[m.MIME]
	if psnr := picturetest.PSNR(shown(tb, m), picturetest.Scaled(original, area, m.Width, m.Height)); psnr < least {
		tb.Errorf("%v as %s of %d by %d: %.1f dB", area, m.MIME, m.Width, m.Height, psnr)
	}
}

func codeOf(err error) media.Code {
	if refusal, ok := errors.AsType[*media.Refusal](err); ok {
		return refusal.Code
	}
	return ""
}

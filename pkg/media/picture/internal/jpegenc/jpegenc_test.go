package jpegenc_test

import (
	"bytes"
	"image"
	"testing"

	"github.com/attache/attache/pkg/media/picture/internal/jpegenc"
	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
	"github.com/attache/attache/pkg/media/picture/internal/plane"
)

// planesOf copies an image's planes. Their slack is noise, which must not show.
func planesOf(img *image.YCbCr) []plane.Plane {
	copied := func(pix []byte, stride, width, height int) plane.Plane {
		p := plane.New(width, height, 1)
		copy(p.Pix, picturetest.Noise(picturetest.Random(), len(p.Pix)))
		for y := range height {
			copy(p.Row(y), pix[y*stride:])
		}
		return p
	}
	w, h := img.Rect.Dx(), img.Rect.Dy()
	return []plane.Plane{
		copied(img.Y, img.YStride, w, h),
		copied(img.Cb, img.CStride, (w+1)/2, (h+1)/2),
		copied(img.Cr, img.CStride, (w+1)/2, (h+1)/2),
	}
}

func scene(tb testing.TB, width, height, grain int) *image.YCbCr {
	return picturetest.Decode(tb, picturetest.JPEG(tb, picturetest.Grainy(picturetest.Scene(width, height), grain), 100)).(*image.YCbCr)
}

func TestAsGoodAndAsSmallAsTheLibrary(t *testing.T) {
	r := picturetest.Random()
	for i := range 150 {
		quality, grain := []int{85, 70, 50}[i%3], []int{2, 20, 250}[i/3%3]
		colour := scene(t, 1+r.IntN(100), 1+r.IntN(100), grain)
		src, planes := image.Image(colour), planesOf(colour)
		if i%2 == 0 {
			src, planes = &image.Gray{Pix: colour.Y, Stride: colour.YStride, Rect: colour.Rect}, planes[:1]
		}
		file, library := jpegenc.Encode(planes, quality), picturetest.JPEG(t, src, quality)
		got, want := picturetest.PSNR(picturetest.Decode(t, file), src), picturetest.PSNR(picturetest.Decode(t, library), src)
		if got < want-0.5 || len(file) > len(library)*103/100+18 {
			t.Errorf("%v at quality %d: %.1f dB in %d bytes, against %.1f dB in %d", colour.Rect.Max, quality, got, len(file), want, len(library))
		}
	}
}

func TestStandardTablesAreTheLibrarys(t *testing.T) {
	src := scene(t, 16, 16, 0)
	file, library := jpegenc.Encode(planesOf(src), 85), picturetest.JPEG(t, src, 85)
	// The library writes the same segments, less the JFIF one.
	const start, jfif = 2, 18
	header := library[start:bytes.Index(library, []byte{0xff, 0xda})]
	if !bytes.HasPrefix(file[start+jfif:], header) {
		t.Errorf("got  %x\nwant %x", file[start+jfif:], header)
	}
}

func BenchmarkEncode(b *testing.B) {
	planes := planesOf(scene(b, 1568, 1176, 12))
	for b.Loop() {
		jpegenc.Encode(planes, 85)
	}
}

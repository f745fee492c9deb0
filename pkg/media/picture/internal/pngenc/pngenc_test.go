package pngenc_test

import (
	"image"
	"image/color"
	"testing"

	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
	"github.com/attache/attache/pkg/media/picture/internal/plane"
	"github.com/attache/attache/pkg/media/picture/internal/pngenc"
)

func planeOf(img *image.NRGBA, channels int) plane.Plane {
	p := plane.New(img.Rect.Dx(), img.Rect.Dy(), channels)
	for y := range p.Height {
		for x := range p.Width {
			copy(p.Row(y)[x*channels:][:channels], img.Pix[img.PixOffset(x, y):])
		}
	}
	return p
}

func TestTheLibraryReadsBackEveryPixel(t *testing.T) {
	r := picturetest.Random()
	for i := range 100 {
		channels := 1 + i%2*2
		p := planeOf(picturetest.Grainy(picturetest.Scene(1+r.IntN(200), 1+r.IntN(90)), i%3*i), channels)
		img := picturetest.Decode(t, pngenc.Encode(p, 1<<20))
		for at := range p.Width * p.Height {
			x, y := at%p.Width, at/p.Width
			s := p.Row(y)[x*channels:]
			if want := (color.RGBA{s[0], s[channels/2], s[channels-1], 0xff}); color.RGBAModel.Convert(img.At(x, y)) != want {
				t.Fatalf("case %d: the pixel at %d, %d is %v, want %v", i, x, y, img.At(x, y), want)
			}
		}
	}
}

func TestTheLimitIsExact(t *testing.T) {
	p := planeOf(picturetest.Grainy(picturetest.Scene(400, 300), 9), 3)
	size := len(pngenc.Encode(p, 1<<20))
	for limit, want := range map[int]int{size: size, size - 1: 0, size / 2: 0, 0: 0} {
		if got := len(pngenc.Encode(p, limit)); got != want {
			t.Errorf("within %d bytes: got %d, want %d", limit, got, want)
		}
	}
}

func TestPhotographsAreFiltered(t *testing.T) {
	p := planeOf(picturetest.Grainy(picturetest.Scene(800, 600), 2), 3)
	if size, raw := len(pngenc.Encode(p, 1<<30)), 3*800*600; size > raw/2 {
		t.Errorf("%d bytes of %d", size, raw)
	}
}

func TestABlankPageTakesAlmostNothing(t *testing.T) {
	p := plane.New(1568, 1100, 3)
	for i := range p.Pix {
		p.Pix[i] = 0xff
	}
	if size := len(pngenc.Encode(p, 1<<30)); size > 10_000 {
		t.Errorf("%d bytes", size)
	}
}

func BenchmarkEncode(b *testing.B) {
	p := planeOf(picturetest.Scene(1568, 1176), 3)
	for b.Loop() {
		pngenc.Encode(p, 1<<30)
	}
}

func TestLetteringBesideUprightStripesIsNotFiltered(t *testing.T) {
	const width, height = 900, 400
	r := picturetest.Random()
	size := func(stripes int) int {
		p := plane.New(width, height, 3)
		var background []byte
		for y := range height {
			for x := stripes; x < stripes+300; x++ {
				grey := byte(17 * r.IntN(16))
				copy(p.Row(y)[3*x:], []byte{grey, grey, grey})
			}
			if y%40 == 0 {
				background = picturetest.Noise(r, 3*stripes)
			}
			copy(p.Row(y), background)
		}
		return len(pngenc.Encode(p, 1<<30))
	}
	if plain, striped := size(0), size(150); striped > plain*5/4 {
		t.Errorf("%d bytes with the stripes, and %d without", striped, plain)
	}
}

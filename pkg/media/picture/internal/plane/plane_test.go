package plane

import (
	"bytes"
	"testing"

	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
)

func TestTransposeMatchesItsTwin(t *testing.T) {
	picturetest.NeedKernels(t)
	r := picturetest.Random()
	for range 50 {
		width, height := Tile*(1+r.IntN(4)), Tile*(1+r.IntN(4))
		srcStride, dstStride := width+r.IntN(9), height+r.IntN(9)
		src := picturetest.Noise(r, srcStride*height)
		got, want := make([]byte, dstStride*width+Tile), make([]byte, dstStride*width+Tile)
		Transpose(got, dstStride, src, srcStride, width, height)
		transposeGo(want, dstStride, src, srcStride, width, height)
		if !bytes.Equal(got, want) {
			t.Fatalf("they differ at %d by %d", width, height)
		}
	}
}

func TestTransposeChecksItsBounds(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a destination that is one byte short was accepted")
		}
	}()
	Transpose(make([]byte, Tile*Tile-1), Tile, make([]byte, Tile*Tile), Tile, Tile, Tile)
}

func TestTurningMovesEveryPixel(t *testing.T) {
	const width, height = 45, 70
	for _, channels := range []int{1, 3} {
		p := New(width, height, channels)
		copy(p.Pix, picturetest.Noise(picturetest.Random(), len(p.Pix)))
		at := func(p Plane, x, y int) []byte { return p.Row(y)[x*channels:][:channels] }

		turned := p.Transposed()
		turned.Mirror()
		turned.Flip()
		for i := range width * height {
			if x, y := i%width, i/width; !bytes.Equal(at(p, x, y), at(turned, height-1-y, width-1-x)) {
				t.Fatalf("with %d channels, the pixel at %d, %d went astray", channels, x, y)
			}
		}
	}
}

package resize

import (
	"bytes"
	"image"
	"slices"
	"testing"

	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
	"github.com/attache/attache/pkg/media/picture/internal/plane"
)

func resized(pix []byte, x, y Axis, channels int) plane.Plane {
	r := New(x, y, channels)
	for row := range y.Source {
		r.WriteRow(pix[row*x.Source*channels:][:x.Source*channels])
	}
	return r.Plane()
}

func whole(source, size int) Axis { return Axis{Source: source, To: float64(source), Size: size} }

func TestResultMatchesTheLibrarysCatmullRom(t *testing.T) {
	r := picturetest.Random()
	for i := range 300 {
		largest := []int{5, 40, 300}[i%3]
		side := func() int { return 1 + r.IntN(largest) }
		src := picturetest.Grainy(picturetest.Scene(side(), side()), 20)
		width, height := side(), side()

		got := resized(src.Pix, whole(src.Rect.Dx(), width), whole(src.Rect.Dy(), height), 4)
		want := picturetest.Scaled(src, src.Rect, width, height).(*image.RGBA)
		for y := range height {
			if d := picturetest.Furthest(got.Row(y), want.Pix[y*want.Stride:]); d > 2 {
				t.Fatalf("%v to %d by %d: row %d is off by %d", src.Rect.Max, width, height, y, d)
			}
		}
	}
}

func TestPartEqualsThatPartOfTheWhole(t *testing.T) {
	const side = 240
	src := picturetest.Noise(picturetest.Random(), side*side)
	for _, step := range []int{1, 2, 3} {
		all := resized(src, whole(side, side/step), whole(side, side/step), 1)
		part := resized(src, Axis{side, 60, 180, 120 / step, CatmullRom}, Axis{side, 120, 240, 120 / step, CatmullRom}, 1)
		for y := range part.Height {
			if !bytes.Equal(part.Row(y), all.Row(120/step + y)[60/step:180/step]) {
				t.Fatalf("at 1/%d, row %d differs", step, y)
			}
		}
	}
}

func TestAreaWeighsEachPixelByTheShareThatIsCovered(t *testing.T) {
	across := Axis{Source: 5, To: 5, Size: 2, Kernel: Area}
	got := resized([]byte{0, 50, 100, 250, 200}, across, whole(1, 1), 1).Row(0)
	if want := []byte{(0 + 50 + 100/2) / 2.5, (100/2 + 250 + 200) / 2.5}; !bytes.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFlatStaysFlatAtAnyRatio(t *testing.T) {
	const long = 60_000
	src := bytes.Repeat([]byte{201}, long)
	for _, size := range []int{1, 2, 7, 1568} {
		wide, tall := resized(src, whole(long, size), whole(1, 1), 1), resized(src, whole(1, 1), whole(long, size), 1)
		if !bytes.Equal(wide.Row(0), src[:size]) || !bytes.Equal(tall.Transposed().Row(0), src[:size]) {
			t.Errorf("not flat at %d pixels", size)
		}
	}
}

func TestBlendMatchesItsTwin(t *testing.T) {
	picturetest.NeedKernels(t)
	r := picturetest.Random()
	for range 200 {
		width, taps, starts := plane.Tile*(1+r.IntN(3)), 2+2*r.IntN(6), []int32{0, 1, 4}
		stride := width + r.IntN(5)
		src, weights := picturetest.Noise(r, (4+taps)*stride), make([]int16, len(starts)*taps)
		for line := range slices.Chunk(weights, taps) {
			line[r.IntN(taps)] = 1 << weightBits
			for i := 0; i < taps; i += 2 {
				shift := int16(r.IntN(1 << weightBits)) // Sums go out of range on both sides.
				line[i], line[i+1] = line[i]+shift, line[i+1]-shift
			}
		}
		if r.IntN(2) == 0 { // The lines are alike, except for one byte.
			src = bytes.Repeat(src[:stride], 4+taps)
			src[r.IntN(len(src))] ^= 0x80
		}
		got, want := make([]byte, len(starts)*width+1), make([]byte, len(starts)*width+1)
		blendLines(got, src, width, stride, starts, weights, taps)
		blendGo(want, src, width, stride, starts, weights, taps)
		if !bytes.Equal(got, want) {
			t.Fatalf("they differ at a width of %d with %d taps", width, taps)
		}
	}
}

func BenchmarkResize(b *testing.B) {
	const width, height = 2880, 1800
	src := picturetest.Noise(picturetest.Random(), 3*width*height)
	b.SetBytes(int64(len(src)))
	for b.Loop() {
		resized(src, whole(width, 1568), whole(height, 980), 3)
	}
}

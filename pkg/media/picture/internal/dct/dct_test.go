package dct

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
)

func TestInverseMatchesItsTwin(t *testing.T) {
	picturetest.NeedKernels(t)
	r := picturetest.Random()
	for i := range 64 * 8 {
		// A damaged file can hold any number, so overflow has to match too.
		largest := []int{4, 40, 400, 1 << 15}[i/64%4]
		var quant [64]uint16
		for k := range quant {
			quant[k] = uint16(1 + r.IntN(largest/4))
		}
		const blocks = 6
		inverse := NewInverse(&quant, 1+i%8, 1+i/8%8)
		coefs := make([]int16, blocks*inverse.BlockLen())
		for k := range coefs {
			coefs[k] = int16(r.IntN(2*largest) - largest)
		}
		got, want := inverse.NewStrip(blocks), inverse.NewStrip(blocks)
		inverse.Row(got, coefs)
		inverseGo(inverse, want.Pix, want.Stride, coefs)
		for y := range inverse.height {
			if n := blocks * inverse.width; !bytes.Equal(got.Row(y)[:n], want.Row(y)[:n]) {
				t.Fatalf("%d by %d, row %d:\n got %v\nwant %v", inverse.width, inverse.height, y, got.Row(y), want.Row(y))
			}
		}
	}
}

func TestForwardMatchesItsTwin(t *testing.T) {
	picturetest.NeedKernels(t)
	r := picturetest.Random()
	for i := range 200 {
		const blocks, stride = 6, 51
		var quant [64]uint8
		for k := range quant {
			quant[k] = uint8(1 + r.IntN(1+i))
		}
		src := picturetest.Noise(r, Side*stride)
		for k := range src {
			if i%2 == 0 {
				src[k] = -(src[k] & 1) // Black and white make the largest coefficients.
			}
		}
		got, want := make([]Block, blocks+1), make([]Block, blocks+1)
		NewForward(&quant).Row(got[:blocks], src, stride)
		forwardGo(NewForward(&quant), want[:blocks], src, stride)
		if !slices.Equal(got, want) {
			t.Fatalf("got %v\nwant %v", got, want)
		}
	}
}

func TestForwardFollowsTheDefinition(t *testing.T) {
	const step = 3
	src, got := picturetest.Noise(picturetest.Random(), 2*Side*Side), make([]Block, 2)
	NewForward((*[64]uint8)(bytes.Repeat([]byte{step}, 64))).Row(got, src, 2*Side)

	basis := func(frequency, pixel int) float64 {
		scale := math.Sqrt(float64(min(frequency+1, 2)) / Side)
		return scale * math.Cos(math.Pi/Side*(float64(pixel)+0.5)*float64(frequency))
	}
	for at, coef := range got[0].Coefs {
		exact := 0.0
		for i := range Side * Side {
			x, y := i%Side, i/Side
			exact += (float64(src[y*2*Side+x]) - midGrey) * basis(at/Side, x) * basis(at%Side, y)
		}
		if math.Abs(float64(coef)-exact/step) > 0.56 {
			t.Errorf("coefficient %d is %d, want %.2f", at, coef, exact/step)
		}
	}
}

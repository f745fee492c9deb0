package pixel

import (
	"bytes"
	"image/color"
	"math"
	"testing"

	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
)

func TestKernelsMatchTheirTwins(t *testing.T) {
	picturetest.NeedKernels(t)
	r := picturetest.Random()
	for i := range 2000 {
		n := i % 50
		in, ground := picturetest.Noise(r, 4*n), byte(r.Uint32())
		for x := range n {
			if i%3 == 0 && r.IntN(40) > 0 {
				in[4*x+3] = 0xff
			}
		}
		// The byte after the outputs shows a store that goes too far.
		before := picturetest.Noise(r, 3*n+1)
		same := func(name string, kernel, twin func(out []byte)) {
			got, want := bytes.Clone(before), bytes.Clone(before)
			kernel(got)
			if twin(want); !bytes.Equal(got, want) {
				t.Fatalf("%s of %d pixels:\n got %v\nwant %v", name, n, got, want)
			}
		}
		var opaque, twinOpaque bool
		same("flatten", func(o []byte) { opaque = Flatten(o, in, ground) }, func(o []byte) { twinOpaque = flattenGo(o, in, ground) })
		if opaque != twinOpaque {
			t.Fatalf("%v: opaque is %v", in, opaque)
		}
		same("split", func(o []byte) { Split(o[:n], o[n:], o[2*n:], in) }, func(o []byte) { splitGo(o[:n], o[n:], o[2*n:], in) })
		same("merge", func(o []byte) { Merge(o, in[:n], in[n:], in[2*n:]) }, func(o []byte) { mergeGo(o, in[:n], in[n:], in[2*n:]) })
		same("add", func(o []byte) { Add(o[:2*n], in, in[n:]) }, func(o []byte) { addGo(o[:2*n], in, in[n:]) })
		same("subtract", func(o []byte) { Subtract(o[:2*n], in, in[n:]) }, func(o []byte) { subtractGo(o[:2*n], in, in[n:]) })
		same("nudge", func(o []byte) { Nudge(o[:n], in, in[n:]) }, func(o []byte) { nudgeGo(o[:n], in, in[n:]) })
	}
}

func TestConversionsMatchTheStandardLibrary(t *testing.T) {
	r := picturetest.Random()
	for range 5000 {
		in, got := picturetest.Noise(r, 3), make([]byte, 3)
		y, cb, cr := color.RGBToYCbCr(in[0], in[1], in[2])
		if Split(got[:1], got[1:], got[2:], in); picturetest.Furthest(got, []byte{y, cb, cr}) > 1 {
			t.Fatalf("RGB %v became %v", in, got)
		}
		red, green, blue := color.YCbCrToRGB(in[0], in[1], in[2])
		if Merge(got, in[:1], in[1:], in[2:]); picturetest.Furthest(got, []byte{red, green, blue}) > 1 {
			t.Fatalf("YCbCr %v became %v", in, got)
		}
	}
}

func TestOverRoundsToTheNearest(t *testing.T) {
	const ground = 0x40
	for i := range 1 << 16 {
		sample, alpha := i>>8, i&0xff
		want := math.Round(float64(sample*alpha+ground*(0xff-alpha)) / 0xff)
		if got := Over(byte(sample), byte(alpha), ground); float64(got) != want {
			t.Fatalf("%d at alpha %d: got %d, want %v", sample, alpha, got, want)
		}
	}
}

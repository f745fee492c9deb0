package jpegenc

import (
	"bytes"
	"testing"

	"github.com/attache/attache/pkg/media/picture/internal/dct"
	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
)

func TestEncodeMatchesItsTwin(t *testing.T) {
	picturetest.NeedKernels(t)
	r := picturetest.Random()
	for i := range 300 {
		blocks := make([]dct.Block, 5)
		for b := range blocks {
			for k := range dct.Zigzag {
				if r.IntN(1+i%40) == 0 {
					blocks[b].Coefs[dct.Place(k)] = int16(min(picturetest.UpToBits(r, 10), 1023) * (2*r.IntN(2) - 1))
					blocks[b].Nonzero |= 1 << k
				}
			}
		}
		encoded := func(encode func(*coder, *bitWriter, []dct.Block)) []byte {
			c, w := newCoder(i%2), newBitWriter(len(blocks))
			encode(c, w, blocks[:2])
			encode(c, w, blocks[2:])
			w.pad()
			return w.drain(nil)
		}
		if got, want := encoded(encode), encoded(encodeGo); !bytes.Equal(got, want) {
			t.Fatalf("%v:\n got %x\nwant %x", blocks, got, want)
		}
	}
}

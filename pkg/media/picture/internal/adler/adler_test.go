package adler

import (
	"bytes"
	"hash/adler32"
	"testing"

	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
)

func TestChecksumMatchesTheStandardLibrary(t *testing.T) {
	r := picturetest.Random()
	for range 200 {
		n := r.IntN(3 * longest)
		// Bytes of 0xff come nearest to overflowing the sums.
		for _, data := range [][]byte{picturetest.Noise(r, n), bytes.Repeat([]byte{0xff}, n)} {
			cut := r.IntN(n + 1)
			if got, want := Empty.Add(data[:cut]).Add(data[cut:]), adler32.Checksum(data); uint32(got) != want {
				t.Fatalf("%d bytes cut at %d: got %#x, want %#x", n, cut, got, want)
			}
		}
	}
}

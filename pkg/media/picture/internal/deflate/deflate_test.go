package deflate

import (
	"bytes"
	"compress/flate"
	"io"
	"slices"
	"testing"

	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
)

func compressed(w *Writer, data []byte, rowBytes int) []byte {
	w.Reset(nil)
	for row := range slices.Chunk(data, rowBytes) {
		w.WriteRow(row)
	}
	return w.Finish()
}

// roundTrip has the standard library read the stream, and returns its size.
func roundTrip(t *testing.T, w *Writer, data []byte, rowBytes int) int {
	t.Helper()
	stream := compressed(w, data, rowBytes)
	rest := bytes.NewReader(stream)
	got, err := io.ReadAll(flate.NewReader(rest))
	if err != nil || !bytes.Equal(got, data) || rest.Len() > 0 {
		t.Fatalf("%d bytes in rows of %d came back as %d others, with %d unread: %v", len(data), rowBytes, len(got), rest.Len(), err)
	}
	return len(stream)
}

func noise(size int) []byte {
	r, data := picturetest.Random(), make([]byte, size)
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	return data
}

func TestRepeatsOfEveryLengthAndDistanceComeBack(t *testing.T) {
	r, w := picturetest.Random(), NewWriter()
	for range 200 {
		roundTrip(t, w, picturetest.Repeats(r, picturetest.UpToBits(r, 20)), picturetest.UpToBits(r, 20))
	}
}

func TestKernelsMatchTheirTwins(t *testing.T) {
	picturetest.NeedKernels(t)
	r, w, tokeniseKernel, putKernel := picturetest.Random(), NewWriter(), tokenise, putTokens
	defer func() { tokenise, putTokens = tokeniseKernel, putKernel }()
	for range 200 {
		data, rowBytes := picturetest.Repeats(r, picturetest.UpToBits(r, 19)), picturetest.UpToBits(r, 17)
		tokenise, putTokens = tokeniseGo, putTokensGo
		want := compressed(w, data, rowBytes)
		if tokenise, putTokens = tokeniseKernel, putKernel; !bytes.Equal(compressed(w, data, rowBytes), want) {
			t.Fatalf("they differ on %d bytes in rows of %d", len(data), rowBytes)
		}
	}
}

func TestAMatchReachesAsFarAsTheFormatAllows(t *testing.T) {
	const rows, farthest = 20, 32 << 10
	for rowBytes, reached := range map[int]bool{farthest: true, farthest + 1: false, lap: false} {
		size := roundTrip(t, NewWriter(), bytes.Repeat(noise(rowBytes), rows), rowBytes)
		if small := size < 2*rowBytes; small != reached {
			t.Errorf("%d equal rows of %d bytes take %d", rows, rowBytes, size)
		}
	}
}

func TestCodesAreCompleteAndNoLongerThanAllowed(t *testing.T) {
	// Counts that double make the deepest tree.
	var doubling [19]uint32
	for i := range doubling {
		doubling[i] = 1 << i
	}
	for _, counts := range [][]uint32{doubling[:], {0, 0, 0}, {0, 0, 9}} {
		for _, longest := range []uint8{7, 15} {
			codes, covered := make([]code, len(counts)), 0
			assignCodes(codes, counts, longest)
			for symbol, c := range codes {
				if c.length > longest || c.length == 0 && counts[symbol] > 0 {
					t.Fatalf("%v within %d bits: symbol %d has %d", counts, longest, symbol, c.length)
				}
				if c.length > 0 {
					covered += 1 << (longest - c.length)
				}
			}
			if covered != 1<<longest {
				t.Errorf("%v: the codes cover %d of %d", counts, covered, 1<<longest)
			}
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add([]byte{}, uint16(0))
	f.Add(make([]byte, 1000), uint16(300))
	f.Add(noise(100), uint16(7))
	w := NewWriter()
	f.Fuzz(func(t *testing.T, data []byte, samples uint16) { roundTrip(t, w, data, 1+int(samples)) })
}

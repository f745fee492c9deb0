// Package deflate compresses the rows of a PNG, in the format of RFC 1951.
//
// A general compressor looks for a match at every byte, and this one only at
// every pixel. On screenshots that takes about half the time of
// klauspost/compress at its fastest, for the same size within 4%.
package deflate

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"
)

const (
	// A pixel is also the format's shortest match.
	pixel     = 3
	maxLength = 258
	// word is how many bytes make a key, and slack how many may be read past a row.
	word     = 8
	slack    = 32
	hashBits = 14
	// lap is how far positions go before their low 16 bits repeat.
	lap = 1 << 16
)

// Writer appends a compressed stream to a slice.
type Writer struct {
	block
	// window ends with the latest row, after all that came before it or at least a lap.
	window []byte
	// words finds long matches, and pixels finds matches of one pixel.
	words, pixels places
}

var released sync.Pool

// NewWriter returns a Writer, to be Reset before each stream.
func NewWriter() *Writer {
	if w, ok := released.Get().(*Writer); ok {
		return w
	}
	return &Writer{tokens: make([]token, 0, 2*blockTokens), window: make([]byte, 0, 5*lap)}
}

// Release lets a later NewWriter reuse the Writer's memory.
func (w *Writer) Release() {
	w.out = bitWriter{}
	released.Put(w)
}

// Reset starts a stream at the end of dst.
func (w *Writer) Reset(dst []byte) {
	w.window, w.tokens, w.out = w.window[:0], w.tokens[:0], bitWriter{buf: dst}
	w.words, w.pixels = places{}, places{}
}

// Len is the length of the slice so far. It grows a block at a time.
func (w *Writer) Len() int { return len(w.out.buf) }

// Finish ends the stream, and returns the slice.
func (w *Writer) Finish() []byte {
	w.flush(true)
	return w.out.padded()
}

// WriteRow takes the byte that names a filter, followed by the samples.
func (w *Writer) WriteRow(row []byte) {
	if w.add(row); len(w.tokens) >= blockTokens {
		w.flush(false)
	}
}

// SkipRow lets later rows match a row that is not written. The stream then
// cannot be read, and only its length is of use.
func (w *Writer) SkipRow(row []byte) {
	before := len(w.tokens)
	w.add(row)
	w.tokens = w.tokens[:before]
}

func (w *Writer) add(row []byte) {
	if laps := len(w.window) / lap; laps >= 4 {
		w.window = slices.Delete(w.window, 0, (laps-1)*lap)
	}
	start := len(w.window)
	w.window = append(slices.Grow(w.window, len(row)+slack), row...)
	clear(w.window[len(w.window):][:word]) // The last keys take in these bytes.
	w.tokens = append(slices.Grow(w.tokens, 1+len(row)/pixel), literal(row[0]))
	for _, v := range w.window[tokenise(w, start+1, row[0] != 0):] {
		w.tokens = append(w.tokens, literal(v))
	}
}

var tokenise = tokeniseGo

// tokeniseGo covers the window from at, until less than a pixel is left. The
// tokens have room for one more for each pixel.
func tokeniseGo(w *Writer, at int, filtered bool) (reached int) {
	end, tokens := len(w.window), w.tokens
	window := w.window[:end+word]
	for at+pixel <= end {
		next := load(window, at)
		if distance := w.words.swap(next, at); differences(window, next, at, distance) == 0 {
			length := matching(window, at, int(distance), min(end-at, maxLength)) / pixel * pixel
			tokens, at = append(tokens, match(length, distance)), at+length
			// In a run of one colour, this makes the next match the cheapest kind.
			w.words.swap(load(window, at-pixel), at-pixel)
			continue
		}
		t := literals(next)
		// A filter leaves small numbers, which cost less as they are.
		if !filtered {
			distance := w.pixels.swap(firstPixel(next), at)
			if repeat := match(pixel, distance); firstPixel(differences(window, next, at, distance)) == 0 {
				t = repeat
			}
		}
		tokens, at = append(tokens, t), at+pixel
	}
	w.tokens = tokens
	return at
}

// differences compares the next word with the one a distance before. A distance
// that the format does not allow, 0 or over half a lap, differs in the first bit.
func differences(window []byte, next uint64, at int, distance uint16) uint64 {
	return next ^ load(window, at-int(distance)) | uint64((distance-1)>>15)
}

// matching counts the bytes, up to most, that repeat those a distance before.
// The first word is known to.
func matching(window []byte, at, distance, most int) int {
	for n := word; n < most; n += word {
		if differing := load(window, at+n) ^ load(window, at+n-distance); differing != 0 {
			return min(n+bits.TrailingZeros64(differing)/8, most)
		}
	}
	return most
}

func load(b []byte, at int) uint64 { return binary.LittleEndian.Uint64(b[at : at+word : at+word]) }

func firstPixel(v uint64) uint64 { return v & (1<<(8*pixel) - 1) }

// places holds, by a key's hash, the low bits of where it last was in the window.
type places [1 << hashBits]uint16

// swap notes a key's place, and returns how far back the last one was.
func (p *places) swap(key uint64, at int) (distance uint16) {
	const goldenRatio = 0x9e3779b97f4a7c15
	slot := &p[key*goldenRatio>>(64-hashBits)]
	distance, *slot = uint16(at)-*slot, uint16(at)
	return distance
}

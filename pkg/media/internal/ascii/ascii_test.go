package ascii

import (
	"bytes"
	"testing"
)

func TestPrintableStopsAtEveryOtherByteInEveryPlace(t *testing.T) {
	const length = 19
	for _, filler := range []byte(" a~") {
		for place := range length {
			for c := range 256 {
				text := bytes.Repeat([]byte{filler}, length)
				text[place] = byte(c)
				want := place
				if c >= ' ' && c <= '~' {
					want = length
				}
				if ofBytes, ofString := Printable(text), Printable(string(text)); ofBytes != want || ofString != want {
					t.Fatalf("%q: got %d and %d, want %d", text, ofBytes, ofString, want)
				}
			}
		}
	}
}

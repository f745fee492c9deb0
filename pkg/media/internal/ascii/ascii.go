// Package ascii passes over ordinary text quickly, so that a scanner spends its
// time only on the characters that need a decision.
package ascii

import "math/bits"

// Printable counts the bytes from " " to "~" that a text starts with.
func Printable[T string | []byte](text T) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	n := 0
	for ; n+8 <= len(text); n += 8 {
		b := text[n : n+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		// Subtracting a space sets the high bit of a control code, and adding one
		// sets that of DEL. Any byte outside ASCII keeps it through one of the two.
		if other := ((word - ' '*ones) | (word + ones)) & highBits; other != 0 {
			return n + bits.TrailingZeros64(other)/8
		}
	}
	for n < len(text) && text[n] >= ' ' && text[n] <= '~' {
		n++
	}
	return n
}

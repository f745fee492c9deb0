package deflate

import "math/bits"

// The format has one alphabet for literals and lengths, and another for
// distances. Here the second follows the first.
const (
	endOfBlock    = 256
	firstLength   = 257
	firstDistance = 286
	symbols       = firstDistance + 30
	// nothing is written as no bits.
	nothing = symbols
	// wholeLengths, plus a length, is written as its symbol and extra bits.
	wholeLengths = nothing + 1
	// tableSize is a power of two, so that a mask can stand in for a bounds check.
	tableSize = 1024
)

// token is up to three literals, or a match. Both are three indices into a table
// of codes and some extra bits, so they are counted and written without a branch.
type token uint64

func newToken(a, b, c, extra uint64) token { return token(a | b<<16 | c<<32 | extra<<48) }

func (t token) parts() (a, b, c, extra uint64) {
	const mask = tableSize - 1
	return uint64(t & mask), uint64(t >> 16 & mask), uint64(t >> 32 & mask), uint64(t >> 48)
}

func literal(v byte) token { return newToken(uint64(v), nothing, nothing, 0) }

// literals takes the first three bytes of a word.
func literals(v uint64) token { return newToken(v&0xff, v>>8&0xff, v>>16&0xff, 0) }

// match leaves its length whole, since the table has a code for each.
func match(length int, distance uint16) token {
	d := uint64(distance - 1)
	extraBits := uint64(bits.Len64(d|2)-2) & 15
	return newToken(nothing, uint64(wholeLengths+length), firstDistance+2*extraBits+d>>extraBits, d&(1<<extraBits-1))
}

// splitLength gives a length's symbol, and the bits that follow it.
func splitLength(length int) (symbol int, extra code) {
	if length == maxLength {
		return firstDistance - 1, code{}
	}
	n := uint32(length - pixel)
	extraBits := uint8(bits.Len32(n|4) - 3)
	return firstLength + 4*int(extraBits) + int(n>>extraBits), code{bits: n & (1<<extraBits - 1), length: extraBits}
}

// distanceBits is how many bits follow the nth symbol for a distance.
func distanceBits(n int) uint8 { return uint8(max(n/2-1, 0)) }

package binfile

import (
	"encoding/binary"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Bytes holds little-endian fields. A number that lies outside it reads as 0,
// and a part is cut to what there is.
type Bytes []byte

// From returns all that follows an offset.
func (b Bytes) From(at int) Bytes {
	if at < 0 || at > len(b) {
		return nil
	}
	return b[at:]
}

// Part returns up to length bytes at an offset.
func (b Bytes) Part(at, length int) Bytes {
	b = b.From(at)
	length = min(max(length, 0), len(b))
	return b[:length:length]
}

// Take removes up to length bytes from the front, and returns them.
func (b *Bytes) Take(length int) Bytes {
	taken := b.Part(0, length)
	*b = (*b)[len(taken):]
	return taken
}

// U8 reads a byte.
func (b Bytes) U8(at int) int {
	if at < 0 || at >= len(b) {
		return 0
	}
	return int(b[at])
}

// U16 reads 16 bits.
func (b Bytes) U16(at int) int {
	if at < 0 || at+2 > len(b) {
		return 0
	}
	return int(binary.LittleEndian.Uint16(b[at:]))
}

// U32 reads 32 bits.
func (b Bytes) U32(at int) int {
	if at < 0 || at+4 > len(b) {
		return 0
	}
	return int(binary.LittleEndian.Uint32(b[at:]))
}

// I16 reads 16 bits with a sign.
func (b Bytes) I16(at int) int { return int(int16(b.U16(at))) }

// I32 reads 32 bits with a sign.
func (b Bytes) I32(at int) int { return int(int32(b.U32(at))) }

// F64 reads a floating-point number.
func (b Bytes) F64(at int) float64 {
	return math.Float64frombits(uint64(b.U32(at+4))<<32 | uint64(b.U32(at)))
}

// AppendUnits appends the bytes as UTF-16 code units: two to a unit if wide,
// and otherwise one.
func (b Bytes) AppendUnits(units []uint16, wide bool) []uint16 {
	if !wide {
		for _, c := range b {
			units = append(units, uint16(c))
		}
		return units
	}
	for ; len(b) >= 2; b = b[2:] {
		units = append(units, binary.LittleEndian.Uint16(b))
	}
	return units
}

// UTF16 reads text, up to its first zero if it has one.
func (b Bytes) UTF16() string {
	text, _, _ := strings.Cut(Text(b.AppendUnits(nil, true)), "\x00")
	return text
}

// Text decodes UTF-16 code units.
func Text(units []uint16) string {
	text := make([]byte, 0, 512) // most runs stay on the stack
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		if r < utf8.RuneSelf {
			text = append(text, byte(r))
			continue
		}
		if utf16.IsSurrogate(r) && i+1 < len(units) {
			if r = utf16.DecodeRune(r, rune(units[i+1])); r != utf8.RuneError {
				i++
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return string(text)
}

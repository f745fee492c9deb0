package huffman

import (
	"iter"
	"slices"
)

// maxCodeBits is the length of the longest code.
const maxCodeBits = 16

// Spec is a Huffman table as a JPEG file states it.
type Spec struct {
	// Counts holds the number of codes of each length, from 1 up.
	Counts [maxCodeBits]byte
	// Symbols is in the order of their codes.
	Symbols []byte
}

// Code is the Length low bits of Bits.
type Code struct {
	Bits, Length int
}

// Codes yields each symbol with its code, shortest first.
func (s *Spec) Codes() iter.Seq2[byte, Code] {
	return func(yield func(byte, Code) bool) {
		symbols, next := s.Symbols, 0
		for i, count := range s.Counts {
			for _, symbol := range symbols[:count] {
				if !yield(symbol, Code{next, i + 1}) {
					return
				}
				next++
			}
			symbols, next = symbols[count:], next*2
		}
	}
}

// The AC symbols that stand for no coefficient. Any other holds a run of zeros
// in its high four bits and the size of the value after them in its low four.
const (
	EndOfBlock   = 0x00
	SixteenZeros = 0xf0
)

// ZerosAreValues reports whether an AC table's code of all zeros stands for a
// coefficient, and not for the end of a block.
func (s *Spec) ZerosAreValues() bool { return len(s.Symbols) > 0 && s.Symbols[0]&15 != 0 }

// Class tells the tables for DC coefficients from those for AC.
type Class int

// The classes, as a file numbers them.
const (
	DC Class = iota
	AC
)

// Standard returns a table from annex K of ITU-T T.81: number 0 is for luma
// and 1 for chroma. Motion JPEG frames use them without stating them.
func Standard(class Class, number int) *Spec {
	if class == DC {
		counts := [2][maxCodeBits]byte{{0, 1, 5, 1, 1, 1, 1, 1, 1}, {0, 3, 1, 1, 1, 1, 1, 1, 1, 1, 1}}
		return &Spec{counts[number], []byte{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}}
	}
	if number == 0 {
		return &Spec{
			[maxCodeBits]byte{0, 2, 1, 3, 3, 2, 4, 3, 5, 5, 4, 4, 0, 0, 1, 125},
			withRareSymbols(
				0x01, 0x02, 0x03, 0x00, 0x04, 0x11, 0x05, 0x12, 0x21, 0x31, 0x41, 0x06, 0x13, 0x51, 0x61,
				0x07, 0x22, 0x71, 0x14, 0x32, 0x81, 0x91, 0xa1, 0x08, 0x23, 0x42, 0xb1, 0xc1, 0x15, 0x52,
				0xd1, 0xf0, 0x24, 0x33, 0x62, 0x72, 0x82),
		}
	}
	return &Spec{
		[maxCodeBits]byte{0, 2, 1, 2, 4, 4, 3, 4, 7, 5, 4, 4, 0, 1, 2, 119},
		withRareSymbols(
			0x00, 0x01, 0x02, 0x03, 0x11, 0x04, 0x05, 0x21, 0x31, 0x06, 0x12, 0x41, 0x51, 0x07, 0x61,
			0x71, 0x13, 0x22, 0x32, 0x81, 0x08, 0x14, 0x42, 0x91, 0xa1, 0xb1, 0xc1, 0x09, 0x23, 0x33,
			0x52, 0xf0, 0x15, 0x62, 0x72, 0xd1, 0x0a, 0x16, 0x24, 0x34, 0xe1, 0x25, 0xf1),
	}
}

// StandardTables is the body of a segment that states the standard tables
// numbered below count.
func StandardTables(count int) (body []byte) {
	for number := range count {
		for _, class := range []Class{DC, AC} {
			spec := Standard(class, number)
			body = slices.Concat(body, []byte{byte(class)<<4 | byte(number)}, spec.Counts[:], spec.Symbols)
		}
	}
	return body
}

// withRareSymbols appends the symbols that have 16-bit codes, which are all
// the others, in ascending order.
func withRareSymbols(common ...byte) []byte {
	symbols := slices.Clone(common)
	for run := range byte(16) {
		for size := byte(1); size <= 10; size++ {
			if symbol := run<<4 | size; !slices.Contains(common, symbol) {
				symbols = append(symbols, symbol)
			}
		}
	}
	return symbols
}

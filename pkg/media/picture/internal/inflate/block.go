package inflate

import "slices"

// The kinds of block.
const (
	stored = iota
	fixedCodes
	ownCodes
)

const (
	endOfBlock      = 256
	symbolCount     = 286
	distanceCount   = 30
	mostCodeLengths = 288 + 32
)

// block is the block that is being read, or the last that was.
type block struct {
	open, last bool
	kind       int
	storedLeft int
	// symbols decodes literals and the lengths of matches.
	symbols, distances table
}

func (b *block) readHeader(in *input) (valid bool) {
	before := b.kind
	b.open, b.last = true, in.take(1) == 1
	switch b.kind = in.take(2); b.kind {
	case stored:
		in.align()
		b.storedLeft = in.take(16)
		return in.take(16) == b.storedLeft^0xffff
	case fixedCodes:
		run := func(length uint8, n int) []uint8 { return slices.Repeat([]uint8{length}, n) }
		return before == fixedCodes || b.useCodes(slices.Concat(run(8, 144), run(9, 112), run(7, 24), run(8, 8)), run(5, 32))
	case ownCodes:
		return b.readCodes(in)
	}
	return false
}

func (b *block) useCodes(symbols, distances []uint8) (valid bool) {
	return b.symbols.build(symbols, symbolEntry) && b.distances.build(distances, distanceEntry)
}

// readCodes reads the length of every code, which are themselves in a Huffman code.
func (b *block) readCodes(in *input) (valid bool) {
	order := [...]int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	symbols, distances := 257+in.take(5), 1+in.take(5)
	var header [len(order)]uint8
	for _, at := range order[:4+in.take(4)] {
		header[at] = uint8(in.take(3))
	}
	code := &b.distances // This table is free until the lengths are known.
	if symbols > symbolCount || distances > distanceCount || !code.build(header[:], func(symbol int) entry { return number(symbol, 0) }) {
		return false
	}

	const repeatLast, fewZeros, manyZeros = 16, 17, 18
	lengths := make([]uint8, 0, mostCodeLengths)
	for len(lengths) < symbols+distances {
		e := code.lookUp(window(in.data, in.pos))
		in.pos += e.bits()
		length, times := uint8(e.value()), 1
		switch {
		case e == 0, length == repeatLast && len(lengths) == 0:
			return false
		case length == repeatLast:
			length, times = lengths[len(lengths)-1], 3+in.take(2)
		case length == fewZeros:
			length, times = 0, 3+in.take(3)
		case length == manyZeros:
			length, times = 0, 11+in.take(7)
		}
		for range times {
			lengths = append(lengths, length)
		}
	}
	return len(lengths) == symbols+distances && b.useCodes(lengths[:symbols], lengths[symbols:])
}

func symbolEntry(symbol int) entry {
	switch n := symbol - endOfBlock - 1; {
	case symbol < endOfBlock:
		return entry(symbol)<<valueShift | isLiteral | 1<<countShift
	case symbol == endOfBlock:
		return 0
	case symbol >= symbolCount:
		return forbidden
	case symbol == symbolCount-1:
		return number(258, 0)
	case n < 8:
		return number(3+n, 0)
	default:
		return number(3+(4+n%4)<<(n/4-1), n/4-1)
	}
}

func distanceEntry(n int) entry {
	switch {
	case n < 4:
		return number(1+n, 0)
	case n < distanceCount:
		return number(1+(2+n%2)<<(n/2-1), n/2-1)
	}
	return forbidden
}

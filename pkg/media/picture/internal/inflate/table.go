package inflate

import "math/bits"

const (
	// shortBits index the part of a table that nearly every look-up ends in.
	// A longer code goes on to a second part, indexed by the remaining bits.
	shortBits   = 11
	longestCode = 15
	longPart    = 1 << (longestCode - shortBits)
)

// entry is what the next bits mean. From its lowest bit up, it holds:
//
//	 8 bits  the number of bits to consume
//	 6 bits  how many literals there are, or how long a number's code is
//	 2 bits  isNumber and isLiteral
//	16 bits  one or two literals, or the least that the number can be
//
// With neither flag, it ends the block if it consumes any bits. Otherwise its
// value is the place of a second part, or zero for bits that are no code.
type entry uint32

const (
	countShift, valueShift = 8, 16

	isNumber  entry = 1 << 14
	isLiteral entry = 1 << 15
	// forbidden is the meaning of a symbol that has a code, but must not occur.
	forbidden = ^entry(0)
)

// number is a length or a distance whose code is followed by extra bits.
func number(least, extraBits int) entry { return entry(least<<valueShift|extraBits) | isNumber }

func (e entry) bits() int     { return int(uint8(e)) }
func (e entry) count() int    { return int(e >> countShift & 63) }
func (e entry) value() uint16 { return uint16(e >> valueShift) }

// number adds the extra bits, which follow the code at the start of next.
func (e entry) number(next uint64) int {
	return int(e.value()) + int(next&(1<<(e.bits()&63)-1)>>e.count())
}

// coded completes a symbol's meaning with the length of its code.
func (e entry) coded(length int) entry {
	switch {
	case e == forbidden:
		return 0
	case e&isNumber != 0:
		e |= entry(length) << countShift
	}
	return e + entry(length)
}

// table decodes one Huffman code. Each second part has at least two symbols.
type table [1<<shortBits + symbolCount/2*longPart]entry

func (t *table) lookUp(next uint64) entry {
	e := t[next&(1<<shortBits-1)]
	if e.bits() == 0 && e != 0 {
		return t[uint64(e.value())+next>>shortBits%longPart]
	}
	return e
}

// code is a symbol's code, in the order in which its bits arrive.
type code struct {
	bits  uint16
	entry entry
}

// build fills the table, given the length of each symbol's code and its meaning.
func (t *table) build(lengths []uint8, meaning func(symbol int) entry) (valid bool) {
	var counts [longestCode + 1]int
	for _, length := range lengths {
		counts[length]++
	}
	var all [mostCodeLengths]code
	var ofLength [longestCode + 1][]code
	var next, ends [longestCode + 1]int
	used, covered := 0, 0
	for length := 1; length <= longestCode; length++ {
		ofLength[length], ends[length], next[length] = all[used:][:counts[length]], used, 2*covered
		used, covered = used+counts[length], 2*covered+counts[length]
	}
	// Every pattern of bits must be a code, unless there is no code or a single bit's.
	if covered != 1<<longestCode && (used > 1 || used != counts[1]) {
		return false
	}
	for symbol, length := range lengths {
		if length > 0 {
			reversed := bits.Reverse16(uint16(next[length])) >> (16 - length)
			next[length]++
			all[ends[length]] = code{reversed, meaning(symbol).coded(int(length))}
			ends[length]++
		}
	}
	t.fillShort(&ofLength)
	t.fillLong(&ofLength)
	return true
}

// fillShort grows the table by one bit of index at a time. It repeats what is
// there, and adds the codes and the pairs of literals that are just that long.
func (t *table) fillShort(ofLength *[longestCode + 1][]code) {
	t[0] = 0
	for length := 1; length <= shortBits; length++ {
		copy(t[1<<(length-1):], t[:1<<(length-1)])
		for _, c := range ofLength[length] {
			t[c.bits] = c.entry
		}
		for split := 1; split < length; split++ {
			t.pair(ofLength[split], ofLength[length-split], split)
		}
	}
}

// pair relies on literals coming first among the codes of one length.
func (t *table) pair(firsts, seconds []code, firstLength int) {
	for _, second := range seconds {
		if second.entry&isLiteral == 0 {
			return
		}
		addition := entry(second.entry.value())<<(valueShift+8) | 1<<countShift | entry(second.entry.bits())
		for _, first := range firsts {
			if first.entry&isLiteral == 0 {
				break
			}
			t[first.bits|second.bits<<firstLength] = first.entry + addition
		}
	}
}

func (t *table) fillLong(ofLength *[longestCode + 1][]code) {
	free := entry(1 << shortBits)
	for length := shortBits + 1; length <= longestCode; length++ {
		for _, c := range ofLength[length] {
			link := &t[c.bits%(1<<shortBits)]
			if *link == 0 {
				*link, free = free<<valueShift, free+longPart
			}
			for i := c.bits >> shortBits; i < longPart; i += 1 << (length - shortBits) {
				t[link.value()+i] = c.entry
			}
		}
	}
}

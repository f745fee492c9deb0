// Package huffman decodes the entropy-coded data of JPEG, sequential and
// progressive, and holds the code tables that an encoder shares.
//
// Each look-up has to wait for the one before it, so speed comes from needing
// fewer. One look-up yields a symbol with its value, or two if they are short.
package huffman

import (
	"errors"
	"math/bits"
)

const (
	// shortBits index the table that nearly every look-up ends in.
	// A scan's four such tables fit a first-level cache of 32 KiB.
	shortBits = 10
	// longBits hold the longest code and the sign of its value.
	longBits = maxCodeBits + 1
	// quickBits and an index fit in what is left of a window after any step.
	quickBits = 16
	// endOfBand is the advance of a symbol that ends a block, or a run of them.
	endOfBand = 128
)

// step is the effect of the next one or two symbols. The zero step stands for
// bits that are no code.
type step struct {
	// bits is the number consumed, and advance the distance moved in zigzag order.
	bits, advance uint8
	// The last symbol's value is base plus the last overhang bits, which are
	// those that did not fit into the table's index.
	overhang uint8
	// The first symbol by itself. Its value matters only if there is a second.
	firstBits, firstAdvance uint8
	firstValue              int8
	base                    int16
}

// Table decodes one Huffman code.
type Table struct {
	// quick repeats the bits of each short step, unless they are over quickBits.
	// The kernels wait for nothing else, and a lone byte is the quickest to load.
	quick [1 << shortBits]uint8
	short [1 << shortBits]step
	// long is indexed by longBits less longFrom, and ends with a zero step.
	long     []step
	longFrom uint64
}

// Use says what a table is to decode.
type Use int

// The uses. Only sequential scans let one AC symbol follow another directly.
const (
	ForDC Use = iota
	ForSequentialAC
	ForProgressiveAC
)

// entry is a code with what it means.
type entry struct {
	Code
	advance uint8
	// extra counts the bits of the value that follow the code.
	extra int
}

var errBadTable = errors.New("a Huffman table is invalid")

// NewTable builds a table. The spec has as many symbols as it counts.
func NewTable(spec *Spec, use Use) (*Table, error) {
	var short, long []entry
	for symbol, code := range spec.Codes() {
		// A code of all ones is forbidden, since ones pad the last byte.
		if (code.Bits+1)>>code.Length != 0 || use == ForDC && symbol > 15 {
			return nil, errBadTable
		}
		if e := newEntry(symbol, code, use); code.Length < shortBits {
			short = append(short, e)
		} else {
			long = append(long, e)
		}
	}

	t := &Table{long: make([]step, 1)}
	for _, e := range short {
		e.fill(e.within(t.short[:], shortBits, 0), step{}, func(rest []step, first step) {
			if use == ForSequentialAC {
				pair(rest, first, short)
			}
		})
	}
	for i, s := range t.short {
		if s.bits <= quickBits {
			t.quick[i] = s.bits
		}
	}
	if len(long) > 0 {
		first, last := long[0], long[len(long)-1]
		from, to := first.Bits<<(longBits-first.Length), (last.Bits+1)<<(longBits-last.Length)
		t.long, t.longFrom = make([]step, to-from+1), uint64(from)
		for _, e := range long {
			e.fill(e.within(t.long, longBits, from), step{}, nil)
		}
	}
	return t, nil
}

func newEntry(symbol byte, code Code, use Use) entry {
	run, size := symbol>>4, int(symbol&15)
	switch {
	case use == ForDC:
		return entry{code, 0, size}
	case size == 0 && symbol != SixteenZeros:
		return entry{code, endOfBand, int(run)}
	}
	return entry{code, run + 1, size}
}

// within returns the steps whose index begins with the code, in a table that
// starts at the index from.
func (e entry) within(table []step, indexBits, from int) []step {
	spare := indexBits - e.Length
	return table[e.Bits<<spare-from:][:1<<spare]
}

// fill writes the steps that begin with the entry's code, after the symbol
// first if there is one. It calls then with the steps of each value.
func (e entry) fill(steps []step, first step, then func([]step, step)) {
	values := min(1<<e.extra, len(steps))
	overhang := e.extra - bits.TrailingZeros(uint(values))
	share := len(steps) / values
	for v := range values {
		s := first
		s.bits += uint8(e.Length + e.extra)
		s.advance += e.advance
		s.overhang, s.base = uint8(overhang), e.value(v<<overhang)
		if first.bits == 0 {
			s.firstBits, s.firstAdvance, s.firstValue = s.bits, s.advance, int8(s.base)
		}
		same := steps[v*share:][:share]
		for i := range same {
			same[i] = s
		}
		if then != nil {
			then(same, s)
		}
	}
}

// value interprets the bits after the code: as a number of blocks if the code
// ends the band, and else as a coefficient, negative if the first bit is 0.
func (e entry) value(extra int) int16 {
	switch {
	case e.advance == endOfBand:
		return int16(1<<e.extra + extra)
	case extra < 1<<e.extra/2:
		return int16(extra + 1 - 1<<e.extra)
	}
	return int16(extra)
}

// pair adds a second symbol to those of first's steps whose index has room for
// its code and its sign.
func pair(steps []step, first step, entries []entry) {
	if first.advance == endOfBand || first.base != int16(first.firstValue) {
		return
	}
	room := bits.TrailingZeros(uint(len(steps)))
	for _, e := range entries {
		if e.Length > room {
			return
		}
		if e.Length+min(e.extra, 1) <= room {
			e.fill(e.within(steps, room, 0), first, nil)
		}
	}
}

// lookUp returns the step for the bits at the top of window.
func (t *Table) lookUp(window uint64) *step {
	if s := &t.short[window>>(64-shortBits)]; s.bits != 0 {
		return s
	}
	return &t.long[min(window>>(64-longBits)-t.longFrom, uint64(len(t.long)-1))]
}

// value completes the last symbol's value from the window that it was found in.
func (s *step) value(window uint64) int16 {
	return s.base + int16(window>>(-s.bits&63)&(1<<(s.overhang&63)-1))
}

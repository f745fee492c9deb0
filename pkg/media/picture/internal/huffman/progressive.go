package huffman

import "math/bits"

// Band is the part of each block that a progressive scan holds: the
// coefficients First to Last in zigzag order, without their Shift lowest bits.
type Band struct {
	First, Last, Shift int
}

func (b Band) mask() uint64 { return ^uint64(0) >> (63 - b.Last) >> b.First << b.First }

// FirstDC decodes the high bits of the DC coefficients of whole MCUs.
func (r *Reader) FirstDC(units []Unit, mcus, shift int) error {
	for range mcus {
		for i := range units {
			u := &units[i]
			if !r.predict(u) || r.pos > r.end {
				return r.verdict(false)
			}
			u.next()[0] = r.predictors[u.Component] << shift
		}
	}
	return nil
}

// RefineDC decodes one more bit of the DC coefficients of whole MCUs.
func (r *Reader) RefineDC(units []Unit, mcus, shift int) error {
	start := r.pos
	if r.pos += mcus * len(units); r.pos > r.end {
		return r.verdict(false)
	}
	for i := range units {
		for pos := start + i; pos < r.pos; pos += len(units) {
			units[i].next()[0] |= int16(r.data[pos>>3]>>(7-pos&7)&1) << shift
		}
	}
	return nil
}

// FirstAC decodes the high bits of a band, for as many blocks as nonzero has
// masks. A block's mask marks its coefficients that are not zero, kept or not,
// because the meaning of later scans depends on them.
func (r *Reader) FirstAC(u *Unit, nonzero []uint64, band Band) error {
	r.checkBand(u, len(nonzero), band)
	return r.verdict(firstAC(r, u, nonzero, band))
}

// RefineAC decodes one more bit of a band, for as many blocks as nonzero has masks.
func (r *Reader) RefineAC(u *Unit, nonzero []uint64, band Band) error {
	r.checkBand(u, len(nonzero), band)
	return r.verdict(refineAC(r, u, nonzero, band))
}

func (r *Reader) checkBand(u *Unit, blocks int, band Band) {
	r.check(u, blocks)
	_ = u.AC.long[0]
	if band.First < 1 || band.First > band.Last || band.Last > 63 {
		panic("huffman: no such band")
	}
}

var firstAC, refineAC = firstACGo, refineACGo

func firstACGo(r *Reader, u *Unit, nonzero []uint64, band Band) (valid bool) {
	for i := range nonzero {
		block := u.next()
		dc := block[0]
		for k := band.First - 1; k < band.Last && r.emptyBands == 0; {
			advance, value := r.symbol(u.AC)
			if advance == endOfBand {
				r.emptyBands = int(value)
				break
			}
			if k += advance; advance == 0 || k > band.Last {
				return false
			}
			block[u.Layout.slots[k]] = value << band.Shift
			if value != 0 {
				nonzero[i] |= 1 << k
			}
		}
		block[0] = dc
		if !r.endBand() {
			return false
		}
	}
	return true
}

// In a refining scan, symbols place the coefficients that become nonzero, and
// their runs count only those that are still zero. A coefficient that is nonzero
// already gets a correction bit, after the symbol whose run passes it.
func refineACGo(r *Reader, u *Unit, nonzero []uint64, band Band) (valid bool) {
	for i := range nonzero {
		block := u.next()
		dc, old := block[0], nonzero[i]&band.mask()
		zeros, corrections, corrected := band.mask()&^old, uint64(0), 0
		for k := band.First - 1; k < band.Last && r.emptyBands == 0; {
			advance, value := r.symbol(u.AC)
			if advance == endOfBand {
				r.emptyBands = int(value)
				break
			}
			for range advance - 1 {
				zeros &= zeros - 1
			}
			if advance == 0 || zeros == 0 {
				return false
			}
			next := bits.TrailingZeros64(zeros)
			passed := next - k - advance
			corrections, corrected = r.appendBits(corrections, passed), corrected+passed
			k, zeros = next, zeros&(zeros-1)
			block[u.Layout.slots[k]] = value << band.Shift
			if value != 0 {
				nonzero[i] |= 1 << k
			}
		}
		corrections = r.appendBits(corrections, bits.OnesCount64(old)-corrected)
		u.Layout.correct(block, old, corrections, 1<<band.Shift)
		block[0] = dc
		if !r.endBand() {
			return false
		}
	}
	return true
}

// correct moves coefficients away from zero. Corrections has one bit for each
// coefficient that old marks, and its lowest bit is for the last of them.
func (l *Layout) correct(block []int16, old, corrections uint64, by int16) {
	for kept := old & l.kept; kept != 0; kept &= kept - 1 {
		k := bits.TrailingZeros64(kept)
		change := by * int16(corrections>>bits.OnesCount64(old>>k>>1)&1)
		coef := &block[l.slots[k]]
		*coef += change * (*coef>>15 | 1)
	}
}

// symbol decodes one AC symbol. Its advance is 0 if the bits are no code.
func (r *Reader) symbol(t *Table) (advance int, value int16) {
	w := window(r.data, r.pos)
	s := t.lookUp(w)
	r.pos += int(s.bits)
	return int(s.advance), s.value(w)
}

// appendBits shifts the next n bits, up to 64, into the bottom of v.
func (r *Reader) appendBits(v uint64, n int) uint64 {
	for n > 0 {
		take := min(n, 32)
		v = v<<take | window(r.data, r.pos)>>(64-take)
		r.pos, n = r.pos+take, n-take
	}
	return v
}

// endBand counts a block as done, and reports whether its data was all there.
func (r *Reader) endBand() bool {
	r.emptyBands = max(r.emptyBands-1, 0)
	return r.pos <= r.end
}

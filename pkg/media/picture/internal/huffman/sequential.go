package huffman

// Unit is one of the blocks that make up each MCU of a scan.
type Unit struct {
	DC, AC *Table
	Layout *Layout
	// Component, from 0 to 3, chooses the DC predictor.
	Component int
	// The unit's next block begins at Coefs[At], and the one after it Step further on.
	Coefs    []int16
	At, Step int
}

func (u *Unit) next() []int16 {
	block := u.Coefs[u.At:][:u.Layout.blockLen]
	u.At += u.Step
	return block
}

// check panics unless a kernel can safely decode so many of the unit's blocks.
func (r *Reader) check(u *Unit, blocks int) {
	if blocks <= 0 || u.Step < 0 || r.pos > r.end || len(r.data) < r.end/8+padding {
		panic("huffman: nothing to decode")
	}
	_ = r.predictors[u.Component]
	_ = u.Coefs[u.At:][u.Step*(blocks-1)+u.Layout.blockLen-1]
}

// Sequential decodes whole MCUs into blocks that are all zeros.
func (r *Reader) Sequential(units []Unit, mcus int) error {
	for i := range units {
		r.check(&units[i], mcus)
		_, _ = units[i].DC.long[0], units[i].AC.long[0]
	}
	return r.verdict(sequential(r, units, mcus))
}

var sequential = sequentialGo

func sequentialGo(r *Reader, units []Unit, mcus int) (valid bool) {
	for range mcus {
		for i := range units {
			u := &units[i]
			block := u.next()
			if !r.predict(u) || !r.sequentialAC(block, u) || r.pos > r.end {
				return false
			}
			block[0] = r.predictors[u.Component]
		}
	}
	return true
}

// predict adds the next DC difference to the unit's predictor.
func (r *Reader) predict(u *Unit) (valid bool) {
	w := window(r.data, r.pos)
	s := u.DC.lookUp(w)
	r.pos += int(s.bits)
	r.predictors[u.Component] += s.value(w)
	return s.bits != 0
}

func (r *Reader) sequentialAC(block []int16, u *Unit) (valid bool) {
	const last = 63
	data, table, slots := r.data, u.AC, &u.Layout.slots
	for pos, k := r.pos, uint8(0); ; {
		w := window(data, pos)
		s := table.lookUp(w)
		first := k + s.firstAdvance
		pos, k = pos+int(s.bits), k+s.advance
		block[slots[first]] = int16(s.firstValue)
		block[slots[k]] = s.value(w)
		switch {
		case k < last && s.bits != 0:
			continue
		case first == last: // What looked like a second symbol belongs to the next block.
			r.pos = pos - int(s.bits-s.firstBits)
			return true
		}
		r.pos = pos
		// A run past the last coefficient sets this bit, and endOfBand does not.
		return s.bits != 0 && (first|k)&(last+1) == 0
	}
}

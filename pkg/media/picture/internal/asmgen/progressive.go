//go:build avo

package main

//nolint:revive // Dot imports let avo read as assembly.
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// bandScan is the state that the two kernels for progressive AC scans share.
type bandScan struct {
	*bitReader
	table object
	block block
	// k is the last position dealt with, and nonzero the block's entry in the slice.
	k, nonzero GPVirtual
	// The rest is on the stack.
	last, shift, emptyBands Mem
}

// eachBlock writes a kernel around the code for one block's band.
func eachBlock(name string, decode func(s *bandScan)) {
	Implement(name)
	band := func(field string) Register { return Load(Param("band").Field(field), GP64()) }
	unit := func() object { return object{"Unit", argument("u")} }
	s := &bandScan{bitReader: newBitReader(), table: unit().follow("AC", "Table"), k: GP64(), nonzero: GP64()}
	s.last, s.shift, s.emptyBands = spill(band("Last")), spill(band("Shift")), spill(load(s.field("emptyBands")))
	entry, dc := spill(base("nonzero")), AllocLocal(8)
	s.loadIndex()

	repeat("block", spill(length("nonzero")), func() {
		s.block = nextBlock(unit())
		saved := GP32()
		MOVWLZX(at(s.block.coefs, 0), saved)
		MOVL(saved, dc)
		MOVQ(at(load(entry), 0), s.nonzero)
		LEAQ(at(band("First"), -1), s.k)

		decode(s)

		MOVL(dc, saved)
		MOVW(saved.As16(), at(s.block.coefs, 0))
		MOVQ(s.nonzero, at(load(entry), 0))
		ADDQ(U8(8), entry)
		// Count the block off, but not below zero.
		SUBQ(U8(1), s.emptyBands)
		ADCQ(U8(0), s.emptyBands)
		s.checkEnd()
	})
	MOVQ(load(s.emptyBands), s.field("emptyBands"))
	s.finish()
}

// eachSymbol loops over a band's symbols. For each that does not end the band,
// move consumes its bits and sets k to the coefficient that it stands for.
func (s *bandScan) eachSymbol(move func(bits, advance GPVirtual)) {
	CMPQ(s.emptyBands, U8(0))
	JNE(LabelRef("bandDone"))

	Label("symbol")
	step, bits := s.lookUp("ac", s.table)
	value, advance := s.value(step, bits), loadByte(step.field("advance"))
	MOVWLZX(value.As16(), value.As32())
	CMPL(advance.As32(), U32(endOfBand))
	JEQ(LabelRef("emptyBands"))
	move(bits, advance)

	// Sixteen zeros are a coefficient of zero, which is stored but not marked.
	mark := GP64()
	XORL(mark.As32(), mark.As32())
	TESTL(value.As32(), value.As32())
	SETNE(mark.As8())
	SHLXQ(s.k, mark, mark)
	ORQ(mark, s.nonzero)
	SHLXL(load(s.shift).As32(), value.As32(), value.As32())
	MOVW(value.As16(), s.block.coef(s.k))
	CMPQ(s.k, s.last)
	JLT(LabelRef("symbol"))
	JMP(LabelRef("bandDone"))

	Label("emptyBands")
	s.skip(bits)
	MOVQ(value, s.emptyBands)
	Label("bandDone")
}

func firstAC() {
	eachBlock("firstACBMI2", func(s *bandScan) {
		s.eachSymbol(func(bits, advance GPVirtual) {
			s.skip(bits)
			ADDQ(advance, s.k)
			CMPQ(s.k, s.last)
			JGT(LabelRef("invalid"))
		})
	})
}

func refineAC() {
	eachBlock("refineACBMI2", func(s *bandScan) {
		zeros := s.restOfBand()
		old := load(zeros)
		ANDQ(s.nonzero, old)
		XORQ(old, zeros)
		oldOnStack, corrections := spill(old), GP64()
		XORL(corrections.As32(), corrections.As32())

		s.eachSymbol(func(bits, advance GPVirtual) { s.passOver(zeros, corrections, bits, advance) })

		left := s.restOfBand()
		ANDQ(oldOnStack, left)
		POPCNTQ(left, left)
		s.appendMany(corrections, left)
		s.correct(load(oldOnStack), corrections)
	})
}

// restOfBand returns a mask of the positions after k, up to the last.
func (s *bandScan) restOfBand() GPVirtual {
	mask, end := GP64(), load(s.last)
	MOVQ(I32(-2), mask)
	SHLXQ(s.k, mask, mask)
	INCQ(end)
	BZHIQ(end, mask, mask)
	return mask
}

// passOver moves to the zero that a run ends at, and collects a correction bit
// for each old coefficient on the way. Depositing a single bit into the mask of
// zeros finds the place without a loop.
func (s *bandScan) passOver(zeros, corrections, bits, advance GPVirtual) {
	next := GP64()
	MOVL(U32(1), next.As32())
	SHLXL(advance.As32(), next.As32(), next.As32())
	SHRL(U8(1), next.As32())
	PDEPQ(zeros, next, next)
	ADDQ(s.k, advance)
	TZCNTQ(next, s.k)
	JCS(LabelRef("invalid"))
	NEGQ(next)
	ADDQ(next, next)
	ANDQ(next, zeros)

	// The symbol and its corrections are consumed together if the window has them.
	passed, total := advance, next
	NEGQ(passed)
	LEAQ(at(bits, 0).Idx(passed, 1), total)
	ADDQ(s.k, total)
	ADDQ(s.k, passed)
	CMPQ(total, U8(57-shortBits))
	JGT(LabelRef("passMany"))
	SHLXQ(bits, s.window, bits)
	s.skip(total)
	appendTop(corrections, bits, passed)
	Label("passed")

	s.aside = append(s.aside, func() {
		Label("passMany")
		ADDQ(bits, s.pos)
		s.appendMany(corrections, passed)
		JMP(LabelRef("passed"))
	})
}

// appendTop shifts the top n bits of from, perhaps none, into the bottom of v.
// It spoils from and n.
func appendTop(v, from, n Register) {
	SHLXQ(n, v, v)
	SHRQ(U8(1), from)
	NOTQ(n)
	SHRXQ(n, from, from)
	ORQ(from, v)
}

// appendMany is Reader.appendBits. A window may not hold n bits, but holds half.
func (s *bandScan) appendMany(v, n Register) {
	half := load(n)
	SHRQ(U8(1), half)
	SUBQ(half, n)
	for _, part := range []Register{half, n} {
		s.loadWindow()
		s.skip(part)
		appendTop(v, s.window, part)
	}
}

// correct is Layout.correct.
func (s *bandScan) correct(old, corrections Register) {
	kept := load(object{"Unit", argument("u")}.follow("Layout", "Layout").field("kept"))
	ANDQ(old, kept)
	JZ(LabelRef("corrected"))
	SHRQ(U8(1), old)

	Label("correct")
	TZCNTQ(kept, s.k)
	change, sign := GP64(), GP32()
	SHRXQ(s.k, old, change)
	POPCNTQ(change, change)
	SHRXQ(change, corrections, change)
	ANDL(U8(1), change.As32())
	SHLXL(load(s.shift).As32(), change.As32(), change.As32())
	coef := s.block.coef(s.k)
	MOVWLSX(coef, sign)
	SARL(U8(31), sign)
	XORL(sign, change.As32())
	SUBL(sign, change.As32())
	ADDW(change.As16(), coef)
	BLSRQ(kept, kept)
	JNZ(LabelRef("correct"))
	Label("corrected")
}

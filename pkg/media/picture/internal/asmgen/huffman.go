//go:build avo

package main

//nolint:revive // Dot imports let avo read as assembly.
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	shortBits = 10
	longBits  = 17
	endOfBand = 128
)

// bitReader is a huffman.Reader in registers.
type bitReader struct {
	data, pos GPVirtual
	// window holds the bits from pos on. index is its first shortBits, but is
	// taken from the window before, so that a look-up need not wait for a load.
	window, index GPVirtual
	// early, where a kernel has a register for it, is what the last skip left of
	// the window. It is ready sooner than a new window, so the index is taken from it.
	early GPVirtual
	// aside holds the rare paths, which are placed after the kernel's return.
	aside []func()
}

func newBitReader() *bitReader {
	reader := object{"Reader", argument("r")}
	return &bitReader{data: load(reader.field("data")), pos: load(reader.field("pos")), window: GP64(), index: GP64()}
}

// field addresses a field of the Reader without keeping a register for it.
func (b *bitReader) field(name string) Mem { return object{"Reader", argument("r")}.field(name) }

func (b *bitReader) loadWindow() {
	t := load(b.pos)
	SHRQ(U8(3), t)
	MOVQ(at(b.data, 0).Idx(t, 1), b.window)
	BSWAPQ(b.window)
	MOVL(b.pos.As32(), t.As32())
	ANDL(U8(7), t.As32())
	SHLXQ(t, b.window, b.window)
}

// loadIndex starts a chain of look-ups afresh.
func (b *bitReader) loadIndex() {
	b.loadWindow()
	b.resetEarly()
	MOVQ(b.window, b.index)
	SHRQ(U8(64-shortBits), b.index)
}

func (b *bitReader) resetEarly() {
	if b.early != nil {
		MOVQ(b.window, b.early)
	}
}

// skip consumes n bits of the window, which must leave it an index.
func (b *bitReader) skip(n Register) {
	if b.early == nil {
		SHLXQ(n, b.window, b.index)
	} else {
		SHLXQ(n, b.early, b.index)
		SHLXQ(n, b.window, b.early)
	}
	SHRQ(U8(64-shortBits), b.index)
	ADDQ(n, b.pos)
}

// step addresses the fields of a table's entry.
type step struct {
	table object
	index Register
}

func (s step) field(name string) Mem {
	return object{"step", s.table.pointer}.field(name).Offset(s.table.field("short").Disp).Idx(s.index, 8)
}

// lookUp finds the next step and its number of bits, or jumps to "invalid".
func (b *bitReader) lookUp(label string, table object) (s step, bits GPVirtual) {
	b.loadWindow()
	s = step{table, load(b.index)}
	bits = loadByte(table.field("quick").Idx(b.index, 1))
	TESTL(bits.As32(), bits.As32())
	JZ(LabelRef(label + "Long"))
	Label(label + "Found")

	b.aside = append(b.aside, func() {
		Label(label + "Long")
		b.resetEarly()
		MOVBLZX(s.field("bits"), bits.As32())
		TESTL(bits.As32(), bits.As32())
		JNZ(LabelRef(label + "Found"))
		MOVQ(b.window, s.index)
		SHRQ(U8(64-longBits), s.index)
		SUBQ(table.field("longFrom"), s.index)
		CMPQ(s.index, table.field("long").Offset(8))
		JCC(LabelRef("invalid"))
		// Count from the short table, so that one address serves for both.
		MOVQ(table.field("long"), bits)
		SUBQ(table.pointer, bits)
		SUBQ(U32(table.field("short").Disp), bits)
		SARQ(U8(3), bits)
		ADDQ(bits, s.index)
		MOVBLZX(s.field("bits"), bits.As32())
		TESTL(bits.As32(), bits.As32())
		JZ(LabelRef("invalid"))
		JMP(LabelRef(label + "Found"))
	})
	return s, bits
}

// value completes a step's last value from the window.
func (b *bitReader) value(s step, bits Register) GPVirtual {
	v := load(bits)
	NEGL(v.As32())
	SHRXQ(v, b.window, v)
	BZHIL(loadByte(s.field("overhang")).As32(), v.As32(), v.As32())
	ADDW(s.field("base"), v.As16())
	return v
}

// checkEnd jumps to "invalid" if the data has run out.
func (b *bitReader) checkEnd() {
	CMPQ(b.pos, b.field("end"))
	JGT(LabelRef("invalid"))
}

// finish returns true, and at the label "invalid" false.
func (b *bitReader) finish() {
	exit := func(valid uint8) {
		MOVQ(b.pos, b.field("pos"))
		result := GP8()
		MOVB(U8(valid), result)
		Store(result, Return("valid"))
		RET()
	}
	exit(1)
	for _, path := range b.aside {
		path()
	}
	Label("invalid")
	exit(0)
}

// block is where a unit's coefficients go.
type block struct {
	coefs, slots Register
}

// nextBlock is Unit.next.
func nextBlock(unit object) block {
	coefs, offset := load(unit.field("Coefs")), load(unit.field("At"))
	LEAQ(at(coefs, 0).Idx(offset, 2), coefs)
	ADDQ(unit.field("Step"), offset)
	MOVQ(offset, unit.field("At"))
	slots := GP64()
	LEAQ(unit.follow("Layout", "Layout").field("slots"), slots)
	return block{coefs, slots}
}

// coef addresses the kth coefficient in zigzag order.
func (b block) coef(k Register) Mem {
	return at(b.coefs, 0).Idx(loadByte(at(b.slots, 0).Idx(k, 1)), 2)
}

func sequential() {
	Implement("sequentialBMI2")
	b := newBitReader()
	b.early = GP64()
	b.loadIndex()
	unitsLeft, dc := AllocLocal(8), AllocLocal(8)

	repeat("mcu", spill(argument("mcus")), func() {
		unit := object{"Unit", base("units")}
		MOVQ(length("units"), unitsLeft)
		repeat("unit", unitsLeft, func() {
			s, bits := b.lookUp("dc", unit.follow("DC", "Table"))
			b.skip(bits)
			value := b.value(s, bits)
			predictor := b.field("predictors").Idx(load(unit.field("Component")), 2)
			ADDW(predictor, value.As16())
			MOVW(value.As16(), predictor)
			MOVQ(value, dc)

			block := nextBlock(unit)
			sequentialAC(b, block, unit.follow("AC", "Table"))
			MOVW(load(dc).As16(), at(block.coefs, 0))
			b.checkEnd()
			ADDQ(U8(sizeOf("Unit")), unit.pointer)
		})
	})
	b.finish()
}

func sequentialAC(b *bitReader, block block, table object) {
	const last = 63
	k := GP64()
	XORL(k.As32(), k.As32())

	Label("symbols")
	s, bits := b.lookUp("ac", table)
	b.skip(bits)
	first, firstValue := loadByte(s.field("firstAdvance")), GP32()
	ADDL(k.As32(), first.As32())
	ADDL(loadByte(s.field("advance")).As32(), k.As32())
	MOVBLSX(s.field("firstValue"), firstValue)
	MOVW(firstValue.As16(), block.coef(first))
	MOVW(b.value(s, bits).As16(), block.coef(k))
	CMPL(k.As32(), U8(last))
	JLT(LabelRef("symbols"))

	CMPL(first.As32(), U8(last))
	JEQ(LabelRef("full"))
	ORL(k.As32(), first.As32())
	TESTL(U32(last+1), first.As32())
	JNZ(LabelRef("invalid"))
	Label("blockDone")

	b.aside = append(b.aside, func() {
		Label("full")
		SUBQ(bits, b.pos)
		b.resetEarly()
		b.skip(loadByte(s.field("firstBits")))
		JMP(LabelRef("blockDone"))
	})
}

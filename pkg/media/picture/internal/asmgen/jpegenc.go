//go:build avo

package main

//nolint:revive // Dot imports let avo read as assembly.
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// bitWriter is a jpegenc.bitWriter in registers.
type bitWriter struct{ pending, count, out GPVirtual }

// put writes a code, and the value that it has made room for if there is one.
func (w bitWriter) put(code Mem, value GPVirtual) {
	bits, length := GP64(), GP64()
	MOVL(code, bits.As32())
	MOVL(code.Offset(4), length.As32())
	if value != nil {
		ORL(value.As32(), bits.As32())
	}
	SHLXQ(length, w.pending, w.pending)
	ORQ(bits, w.pending)
	ADDL(w.count.As32(), length.As32())
	MOVL(length.As32(), w.count.As32())
	ANDL(U8(7), w.count.As32())
	MOVL(length.As32(), bits.As32())
	NEGL(bits.As32())
	SHLXQ(bits, w.pending, bits)
	BSWAPQ(bits)
	MOVQ(bits, at(w.out, 0))
	SHRL(U8(3), length.As32())
	ADDQ(length, w.out)
}

// magnitude replaces a coefficient with its bits, and returns how many they are.
func magnitude(coef GPVirtual) (size GPVirtual) {
	size, sign := GP64(), GP32()
	MOVL(coef.As32(), sign)
	SARL(U8(31), sign)
	ADDL(sign, coef.As32())
	XORL(coef.As32(), sign)
	LZCNTL(sign, sign)
	MOVL(U32(32), size.As32())
	SUBL(sign, size.As32())
	BZHIL(size.As32(), coef.As32(), coef.As32())
	return size
}

func encode() {
	const sixteenZeros, endOfBlock, last = 0xf0, 0, 63
	// A dct.Block is 64 coefficients and then their mask.
	const nonzero, blockSize = 128, 136
	Implement("encodeBMI2")
	c, block := object{"coder", argument("c")}, base("blocks")
	writer := func(name string) Mem { return object{"bitWriter", argument("w")}.field(name) }
	w := bitWriter{load(writer("pending")), load(writer("count")), load(writer("at"))}
	ADDQ(writer("buf"), w.out)

	repeat("block", spill(length("blocks")), func() {
		coef, before := GP64(), GP32()
		MOVWLSX(at(block, 0), coef.As32())
		MOVWLSX(c.field("lastDC"), before)
		MOVW(coef.As16(), c.field("lastDC"))
		SUBL(before, coef.As32())
		w.put(c.field("dc").Idx(magnitude(coef), 8), coef)

		left, previous, k := load(at(block, nonzero)), load(U32(0)), GP64()
		ANDQ(I8(-2), left)
		JZ(LabelRef("end"))
		Label("coefficient")
		TZCNTQ(left, k)
		MOVWLSX(at(block, 0).Idx(loadByte(c.field("places").Idx(k, 1)), 2), coef.As32())
		step := load(k)
		SUBL(previous.As32(), step.As32())
		MOVL(k.As32(), previous.As32())
		CMPL(step.As32(), U8(16))
		JLE(LabelRef("near"))
		Label("far")
		w.put(c.field("ac").Offset(8*sixteenZeros), nil)
		SUBL(U8(16), step.As32())
		CMPL(step.As32(), U8(16))
		JGT(LabelRef("far"))
		Label("near")
		SHLL(U8(4), step.As32())
		ADDL(magnitude(coef).As32(), step.As32())
		w.put(c.field("ac").Offset(-8*16).Idx(step, 8), coef) // The run of zeros is one less than the step.
		BLSRQ(left, left)
		JNZ(LabelRef("coefficient"))

		CMPL(previous.As32(), U8(last))
		JEQ(LabelRef("full"))
		Label("end")
		w.put(c.field("ac").Offset(8*endOfBlock), nil)
		Label("full")
		ADDQ(U32(blockSize), block)
	})
	SUBQ(writer("buf"), w.out)
	MOVQ(w.out, writer("at"))
	MOVQ(w.pending, writer("pending"))
	MOVQ(w.count, writer("count"))
	RET()
}

//go:build avo

package main

//nolint:revive // Dot imports let avo read as assembly.
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The layout of an inflate.entry, and of its table.
const (
	isNumber, isLiteral    = 1 << 14, 1 << 15
	countShift, valueShift = 8, 16
	firstPartBits          = 11
	secondPartSize         = 16
)

// inflater is an inflate.Reader in registers.
type inflater struct {
	object
	// bits holds the next bits. The low byte of held counts those of them that
	// come before the byte at in.
	in, bits, held GPVirtual
	out            GPVirtual
}

// refill makes all 64 bits valid, and counts at least 56 of them as held.
func (z inflater) refill() {
	t := GP64()
	SHLXQ(z.held, at(z.in, 0), t)
	ORQ(t, z.bits)
	MOVL(U32(56), t.As32())
	ANDNL(t.As32(), z.held.As32(), t.As32())
	SHRL(U8(3), t.As32())
	ADDQ(t, z.in)
	ORL(U8(56), z.held.As32())
}

func (z inflater) consume(entry GPVirtual) {
	SHRXQ(entry, z.bits, z.bits)
	SUBL(entry.As32(), z.held.As32())
}

func (z inflater) lookUp(table string, entry GPVirtual) {
	index := load(z.bits)
	ANDL(U32(1<<firstPartBits-1), index.As32())
	MOVL(z.field(table).Idx(index, 4), entry.As32())
}

// lookFurther follows an entry that consumes no bits to the table's second part.
func (z inflater) lookFurther(table string, entry GPVirtual) {
	SHRL(U8(valueShift), entry.As32())
	JZ(LabelRef("invalid"))
	index := shifted(z.bits, firstPartBits)
	ANDL(U8(secondPartSize-1), index.As32())
	ADDL(entry.As32(), index.As32())
	MOVL(z.field(table).Idx(index, 4), entry.As32())
}

// number consumes a length or a distance.
func (z inflater) number(entry GPVirtual) GPVirtual {
	n := GP64()
	BZHIQ(entry, z.bits, n)
	z.consume(entry)
	SHRXQ(shifted(entry, countShift), n, n)
	ADDQ(shifted(entry, valueShift), n)
	return n
}

func shifted(r Register, by uint8) GPVirtual {
	result := load(r)
	SHRQ(U8(by), result)
	return result
}

// inflate looks each entry up before it refills the bits, and before it copies
// the last match, so that the chain of look-ups waits for neither.
func inflate() {
	Implement("decodeAVX2")
	reader := object{"Reader", argument("r")}
	z := inflater{reader, shifted(load(reader.field("pos")), 3), GP64(), GP64(), load(reader.field("written"))}
	ADDQ(z.field("data"), z.in)
	ADDQ(z.field("out"), z.out)
	outLimit, inLimit := argument("limit"), shifted(load(z.field("stop")), 3)
	ADDQ(z.field("out"), outLimit)
	ADDQ(z.field("data"), inLimit)
	ADDQ(U8(8), inLimit) // So many bytes may be held.

	entry := load(z.field("pos"))
	ANDL(U8(7), entry.As32())
	MOVQ(U32(0), z.bits)
	MOVQ(U32(0), z.held)
	z.refill()
	z.consume(entry)
	z.lookUp("symbols", entry)

	Label("next")
	CMPQ(z.in, inLimit)
	JHI(LabelRef("pause"))
	CMPQ(z.out, outLimit)
	JCC(LabelRef("pause"))
	z.refill()
	Label("found")
	TESTL(U32(isLiteral), entry.As32())
	JZ(LabelRef("match"))
	z.consume(entry)
	literals, count := shifted(entry, valueShift), shifted(entry, countShift)
	z.lookUp("symbols", entry)
	MOVW(literals.As16(), at(z.out, 0))
	ANDL(U8(3), count.As32())
	ADDQ(count, z.out)
	JMP(LabelRef("next"))

	Label("match")
	TESTL(U32(isNumber), entry.As32())
	JZ(LabelRef("rareSymbol"))
	length := z.number(entry)
	z.lookUp("distances", entry)
	Label("distance")
	TESTL(U32(isNumber), entry.As32())
	JZ(LabelRef("rareDistance"))
	distance := z.number(entry)
	z.lookUp("symbols", entry)
	z.copyMatch(length, distance)

	Label("rareDistance")
	z.lookFurther("distances", entry)
	JMP(LabelRef("distance"))
	Label("rareSymbol")
	TESTB(entry.As8(), entry.As8())
	JNZ(LabelRef("endOfBlock"))
	z.lookFurther("symbols", entry)
	JMP(LabelRef("found"))

	Label("endOfBlock")
	z.consume(entry)
	MOVB(U8(0), z.field("open"))
	Label("pause")
	z.leave(1)
	Label("invalid")
	z.leave(0)
}

// copyMatch writes whole vectors, and then jumps to "next". A match that is at
// most 16 bytes back repeats those bytes, which a shuffle spreads over a vector.
func (z inflater) copyMatch(length, distance GPVirtual) {
	var spreads, steps []byte
	for period := 1; period <= 16; period++ {
		for i := range 32 {
			spreads = append(spreads, byte(i%period))
		}
		steps = append(steps, byte(32/period*period))
	}
	from, to := load(z.out), load(z.out)
	SUBQ(distance, from)
	CMPQ(from, z.field("out"))
	JLT(LabelRef("invalid"))
	ADDQ(length, z.out)

	period, spread := load(U32(16)), GP64()
	CMPQ(distance, period)
	CMOVQLT(distance, period)
	LEAQ(table("spreads", spreads), spread)
	SHLQ(U8(5), period)
	pattern := op(VPSHUFB, at(spread, -32).Idx(period, 1), op(VBROADCASTI128, at(from, 0)))
	VMOVDQU(pattern, at(to, 0))
	CMPQ(length, U8(16))
	JLE(LabelRef("next"))
	CMPQ(distance, U8(16))
	JGT(LabelRef("far"))

	LEAQ(table("steps", steps), spread)
	step := loadByte(at(spread, -1).Idx(distance, 1))
	Label("near")
	for range 3 {
		ADDQ(step, to)
		VMOVDQU(pattern, at(to, 0))
	}
	CMPQ(to, z.out)
	JCS(LabelRef("near"))
	JMP(LabelRef("next"))

	Label("far")
	for offset := 16; offset <= 64; offset += 16 {
		VMOVDQU(at(from, offset), pattern.AsX())
		VMOVDQU(pattern.AsX(), at(to, offset))
	}
	advance(64, from, to)
	CMPQ(to, z.out)
	JCS(LabelRef("far"))
	JMP(LabelRef("next"))
}

func (z inflater) leave(valid uint8) {
	SUBQ(z.field("out"), z.out)
	MOVQ(z.out, z.field("written"))
	SUBQ(z.field("data"), z.in)
	SHLQ(U8(3), z.in)
	SUBQ(loadByte(z.held.As8()), z.in)
	MOVQ(z.in, z.field("pos"))
	result := GP8()
	MOVB(U8(valid), result)
	Store(result, Return("valid"))
	leave()
}

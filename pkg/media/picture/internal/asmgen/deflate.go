//go:build avo

package main

//nolint:revive // Dot imports let avo read as assembly.
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The constants of package deflate.
const (
	pixelBytes, longestMatch             = 3, 258
	hashBits                             = 14
	firstDistance, nothing, wholeLengths = 286, 316, 317
)

// tokeniser is a deflate.Writer in registers.
type tokeniser struct {
	object
	window, at, golden Register
}

func (t tokeniser) word(offset int) GPVirtual { return load(at(t.window, offset).Idx(t.at, 1)) }

// swap is places.swap, which returns its distance less one.
func (t tokeniser) swap(places string, key, place Register) (back GPVirtual) {
	slot := load(key)
	IMULQ(t.golden, slot)
	SHRQ(U8(64-hashBits), slot)
	back = GP64()
	LEAQ(at(place, -1), back)
	SUBW(t.field(places).Idx(slot, 2), back.As16())
	MOVW(place.(GPVirtual).As16(), t.field(places).Idx(slot, 2))
	MOVWLZX(back.As16(), back.As32())
	return back
}

// earlier returns the address of the bytes that a match would repeat, and the
// result of the function differences, by which it also sets the flags.
func (t tokeniser) earlier(back Register) (from, differences GPVirtual) {
	from = GP64()
	LEAL(at(back, 1), from.As32())
	MOVWLZX(from.As16(), from.As32())
	NEGQ(from)
	ADDQ(t.at, from)
	ADDQ(t.window, from)
	differences = t.word(0)
	XORQ(at(from, 0), differences)
	ORQ(shifted(back, 15), differences)
	return from, differences
}

// matchToken is the function match, for a length of zero.
func matchToken(back Register) GPVirtual {
	extraBits, extra, token := load(back), GP64(), GP64()
	ORL(U8(2), extraBits.As32())
	LZCNTL(extraBits.As32(), extraBits.As32())
	NEGL(extraBits.As32())
	ADDL(U8(30), extraBits.As32())
	BZHIQ(extraBits, back, extra)
	SHRXQ(extraBits, back, token)
	LEAQ(at(token, firstDistance).Idx(extraBits, 2), token)
	SHLQ(U8(16), extra)
	ORQ(extra, token)
	SHLQ(U8(32), token)
	ORQ(U32(nothing|wholeLengths<<16), token)
	return token
}

func tokenise() {
	Implement("tokeniseAVX2")
	w := object{"Writer", argument("w")}
	t := tokeniser{w, load(w.field("window")), argument("at"), load(U64(0x9e3779b97f4a7c15))}
	end, out, token := load(w.field("window").Offset(8)), load(w.field("tokens").Offset(8)), GP64()
	SHLQ(U8(3), out)
	ADDQ(w.field("tokens"), out)
	SUBQ(U8(pixelBytes), end)
	JMP(LabelRef("more"))

	Label("next")
	back := t.swap("words", t.word(0), t.at)
	from, _ := t.earlier(back)
	JZ(LabelRef("match"))
	key := t.word(0)
	ANDL(U32(1<<(8*pixelBytes)-1), key.As32())
	MOVQ(U32(0), token)
	for i := pixelBytes - 1; i >= 0; i-- {
		SHLQ(U8(16), token)
		ORQ(loadByte(at(t.window, i).Idx(t.at, 1)), token)
	}
	CMPB(Load(Param("filtered"), GP8()), U8(0))
	JNE(LabelRef("pixel"))
	pixelBack := t.swap("pixels", key, t.at)
	_, differences := t.earlier(pixelBack)
	repeat := matchToken(pixelBack)
	ADDQ(U32(pixelBytes<<16), repeat)
	TESTL(U32(1<<(8*pixelBytes)-1), differences.As32())
	CMOVQEQ(repeat, token)
	Label("pixel")
	ADDQ(U8(pixelBytes), t.at)
	JMP(LabelRef("append"))

	Label("match")
	length := t.matching(from, end)
	MOVQ(matchToken(back), token)
	ADDQ(length, t.at)
	SHLQ(U8(16), length)
	ADDQ(length, token)
	lastPixel := GP64()
	LEAQ(at(t.at, -pixelBytes), lastPixel)
	t.swap("words", t.word(-pixelBytes), lastPixel)

	Label("append")
	MOVQ(token, at(out, 0))
	ADDQ(U8(8), out)
	Label("more")
	CMPQ(t.at, end)
	JLE(LabelRef("next"))

	SUBQ(w.field("tokens"), out)
	SHRQ(U8(3), out)
	MOVQ(out, w.field("tokens").Offset(8))
	Store(t.at, Return("reached"))
	leave()
}

// matching returns the length of a match in whole pixels, given the place of the last pixel.
func (t tokeniser) matching(from, lastPixel Register) GPVirtual {
	most, here, length, same := GP64(), GP64(), load(U32(0)), GP64()
	LEAQ(at(lastPixel, pixelBytes), most)
	SUBQ(t.at, most)
	MOVQ(U32(longestMatch), same)
	CMPQ(most, same)
	CMOVQGT(same, most)
	LEAQ(at(t.window, 0).Idx(t.at, 1), here)
	Label("compare")
	VPMOVMSKB(op(VPCMPEQB, at(from, 0).Idx(length, 1), op(VMOVDQU, at(here, 0).Idx(length, 1))), same.As32())
	INCL(same.As32()) // This carries up to the first byte that differs.
	JNZ(LabelRef("differs"))
	ADDQ(U8(32), length)
	CMPQ(length, most)
	JLT(LabelRef("compare"))
	Label("differs")
	TZCNTL(same.As32(), same.As32())
	ADDQ(same, length)
	CMPQ(length, most)
	CMOVQGT(most, length)
	IMUL3Q(U32(1<<16/pixelBytes+1), length, length)
	SHRQ(U8(16), length)
	LEAQ(at(length, 0).Idx(length, 2), length)
	return length
}

func putTokens() {
	Implement("putTokensBMI2")
	w, token, codes := object{"bitWriter", argument("w")}, base("tokens"), object{"code", argument("codes")}
	out, pending, count := load(w.field("buf").Offset(8)), load(w.field("pending")), loadByte(w.field("count"))
	ADDQ(w.field("buf"), out)
	part := func(i int) GPVirtual {
		r := GP64()
		MOVWLZX(at(token, 2*i), r.As32())
		return r
	}
	repeat("token", length("tokens"), func() {
		value, total := part(3), loadByte(codes.field("extraBits").Idx(part(2), 8))
		for i := 2; i >= 0; i-- {
			symbol, bits := part(i), GP64()
			n := loadByte(codes.field("length").Idx(symbol, 8))
			MOVL(codes.field("bits").Idx(symbol, 8), bits.As32())
			SHLXQ(n, value, value)
			ORQ(bits, value)
			ADDQ(n, total)
		}
		SHLXQ(count, value, value)
		ORQ(value, pending)
		MOVQ(pending, at(out, 0))
		ADDQ(count, total)
		MOVQ(total, count)
		ANDL(U8(7), count.As32())
		ADDQ(shifted(total, 3), out)
		ANDL(U8(56), total.As32())
		SHRXQ(total, pending, pending)
		ADDQ(U8(8), token)
	})
	SUBQ(w.field("buf"), out)
	MOVQ(out, w.field("buf").Offset(8))
	MOVQ(pending, w.field("pending"))
	MOVB(count.As8(), w.field("count"))
	RET()
}

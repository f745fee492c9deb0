//go:build avo

package main

//nolint:revive // Dot imports let avo read as assembly.
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// none makes a byte shuffle write zero.
const none = -1

// groups loads the number of groups of 1<<shift bytes in a slice.
func groups(name string, shift uint8) Register {
	n := length(name)
	SHRQ(U8(shift), n)
	return n
}

// storeRGB writes the first 12 bytes of each lane, and advances past them.
func storeRGB(pixels VecVirtual, rgb Register) {
	joined := op(VPERMD, pixels, vector[int32](0, 1, 2, 4, 5, 6, 7, 7))
	VMOVDQU(joined.AsX(), at(rgb, 0))
	VMOVQ(op(VPERMQ, U8(2), joined).AsX(), at(rgb, 16))
	ADDQ(U8(24), rgb)
}

// flatten only drops the alpha of a group that is opaque, as most are.
func flatten() {
	Implement("flattenAVX2")
	rgb, rgba := base("rgb"), base("rgba")
	level := XMM()
	VMOVQ(Load(Param("ground"), GP64()), level)
	ground, zeros := op(VPBROADCASTW, level), zero()
	fullAlpha := vector[int8](0, 0, 0, -1)
	opaque := GP32()
	MOVL(U32(1), opaque)

	over := func(words VecVirtual) VecVirtual {
		alpha := op(VPSHUFB, constant[int8](6, 7, 6, 7, 6, 7, 6, 7, 14, 15, 14, 15, 14, 15, 14, 15), words)
		behind := op(VPMULLW, ground, op(VPXOR, constant[int16](0xff), alpha))
		sum := op(VPADDW, behind, op(VPMULLW, alpha, words))
		return op(VPMULHUW, constant[int16](257), op(VPADDW, constant[int16](128), sum))
	}
	repeat("group", groups("rgba", 5), func() {
		pixels := op(VMOVDQU, at(rgba, 0))
		VPTEST(fullAlpha, pixels)
		JCS(LabelRef("flat"))
		XORL(opaque, opaque)
		VPACKUSWB(over(op(VPUNPCKHBW, zeros, pixels)), over(op(VPUNPCKLBW, zeros, pixels)), pixels)
		Label("flat")
		storeRGB(op(VPSHUFB, constant[int8](0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, none, none, none, none), pixels), rgb)
		ADDQ(U8(32), rgba)
	})
	Store(opaque.As8(), Return("opaque"))
	leave()
}

const colourBits = 14

// packChannels rounds three channels of 8 pixels to bytes. Each lane of the
// result has four of the first, four of the second and four of the third.
func packChannels(c [3]VecVirtual) VecVirtual {
	for _, channel := range c {
		VPSRAD(U8(colourBits), channel, channel)
	}
	return op(VPACKUSWB, op(VPACKSSDW, c[2], c[2]), op(VPACKSSDW, c[1], c[0]))
}

func split() {
	Implement("splitAVX2")
	rgb, y, cb, cr := base("rgb"), base("y"), base("cb"), base("cr")
	// The high lane is loaded 4 bytes early, to stay inside the group's 24.
	pick := func(first, second int8) Mem {
		var shuffle []int8
		for _, pixel := range []int8{0, 3, 6, 9, 4, 7, 10, 13} {
			shuffle = append(shuffle, pixel+first, none, pixel+second, none)
		}
		return constant(shuffle...)
	}
	repeat("group", groups("y", 3), func() {
		pixels := lanes(at(rgb, 0), at(rgb, 8))
		redGreen, blueBlue := op(VPSHUFB, pick(0, 1), pixels), op(VPSHUFB, pick(2, 2), pixels)
		channel := func(r, g, b int16, offset int32) VecVirtual {
			sum := op(VPADDD, op(VPMADDWD, constant(r, g), redGreen), op(VPMADDWD, constant(b, 0), blueBlue))
			return op(VPADDD, constant(offset<<colourBits+1<<(colourBits-1)), sum)
		}
		packed := packChannels([3]VecVirtual{
			channel(4899, 9617, 1868, 0),
			channel(-2765, -5427, 8192, 128),
			channel(8192, -6860, -1332, 128),
		})
		rows := op(VPERMD, packed, vector[int32](0, 4, 1, 5, 2, 6, 3, 7))
		VMOVQ(rows.AsX(), at(y, 0))
		VPEXTRQ(U8(1), rows.AsX(), at(cb, 0))
		VMOVQ(op(VPERMQ, U8(2), rows).AsX(), at(cr, 0))
		ADDQ(U8(24), rgb)
		advance(8, y, cb, cr)
	})
	leave()
}

func merge() {
	Implement("mergeAVX2")
	rgb, y, cb, cr := base("rgb"), base("y"), base("cb"), base("cr")
	repeat("group", groups("y", 3), func() {
		luma := op(VPADDD, constant[int32](1<<(colourBits-1)), op(VPSLLD, U8(colourBits), op(VPMOVZXBD, at(y, 0))))
		chroma := op(VPOR, op(VPMOVZXBD, at(cb, 0)), op(VPSLLD, U8(16), op(VPMOVZXBD, at(cr, 0))))
		VPSUBW(constant[int16](128), chroma, chroma)
		channel := func(blue, red int16) VecVirtual { return op(VPADDD, luma, op(VPMADDWD, constant(blue, red), chroma)) }
		packed := packChannels([3]VecVirtual{channel(0, 22970), channel(-5638, -11700), channel(29032, 0)})
		storeRGB(op(VPSHUFB, constant[int8](0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11, none, none, none, none), packed), rgb)
		advance(8, y, cb, cr)
	})
	leave()
}

func nudge() {
	Implement("nudgeAVX2")
	row, from, to := base("row"), base("from"), base("to")
	repeat("group", groups("from", 3), func() {
		twice := func(half Register) VecVirtual {
			bytes := op(VPBROADCASTQ, at(half, 0))
			return op(VPUNPCKLBW, bytes, bytes)
		}
		before, after := twice(from), twice(to)
		// One of the two differences saturates to zero.
		up, down := op(VPSUBUSB, before, after).AsX(), op(VPSUBUSB, after, before).AsX()
		VPADDUSB(at(row, 0), up, up)
		VPSUBUSB(down, up, up)
		VMOVDQU(up, at(row, 0))
		ADDQ(U8(16), row)
		advance(8, from, to)
	})
	leave()
}

func add()      { pairwise("addAVX2", VPADDB) }
func subtract() { pairwise("subtractAVX2", VPSUBB) }

func pairwise(name string, instruction func(...Op)) {
	Implement(name)
	dst, a, b := base("dst"), base("a"), base("b")
	repeat("group", groups("dst", 5), func() {
		VMOVDQU(op(instruction, at(b, 0), op(VMOVDQU, at(a, 0))), at(dst, 0))
		advance(32, dst, a, b)
	})
	leave()
}

//go:build avo

package main

//nolint:revive // Dot imports let avo read as assembly.
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// blend takes 32 bytes of two lines at a time. Interleaved and widened to
// words, they meet their two weights in one multiply-and-add.
func blend() {
	const weightBits = 14
	Implement("blendAVX2")
	dst, starts, weights := base("dst"), base("starts"), base("weights")
	stride, width, taps := argument("stride"), argument("width"), argument("taps")
	zeros, half := zero(), vector[int32](1<<(weightBits-1))

	repeat("line", length("starts"), func() {
		src, left := GP64(), load(width)
		MOVLQSX(at(starts, 0), src)
		IMULQ(stride, src)
		ADDQ(base("src"), src)

		Label("chunk")
		result := op(VMOVDQU, at(src, 0))
		skipIfRepeated(result, src, stride, taps)
		var sums [4]VecVirtual
		for i := range sums {
			sums[i] = op(VMOVDQA, half)
		}
		line, tap := load(src), GP64()
		XORL(tap.As32(), tap.As32())

		Label("pair")
		weight := op(VPBROADCASTD, at(weights, 0).Idx(tap, 2))
		upper, lower := op(VMOVDQU, at(line, 0)), op(VMOVDQU, at(line, 0).Idx(stride, 1))
		for i, both := range []VecVirtual{op(VPUNPCKLBW, lower, upper), op(VPUNPCKHBW, lower, upper)} {
			VPADDD(op(VPMADDWD, weight, op(VPUNPCKLBW, zeros, both)), sums[2*i], sums[2*i])
			VPADDD(op(VPMADDWD, weight, op(VPUNPCKHBW, zeros, both)), sums[2*i+1], sums[2*i+1])
		}
		LEAQ(at(line, 0).Idx(stride, 2), line)
		ADDQ(U8(2), tap)
		CMPQ(tap, taps)
		JLT(LabelRef("pair"))

		// Packing clamps, and undoes the order that unpacking made.
		for _, sum := range sums {
			VPSRAD(U8(weightBits), sum, sum)
		}
		VPACKUSWB(op(VPACKSSDW, sums[3], sums[2]), op(VPACKSSDW, sums[1], sums[0]), result)
		Label("store")
		VMOVDQU(result, at(dst, 0))
		ADDQ(U8(32), dst)
		ADDQ(U8(32), src)
		SUBQ(U8(32), left)
		JGT(LabelRef("chunk"))

		ADDQ(U8(4), starts)
		LEAQ(at(weights, 0).Idx(taps, 2), weights)
	})
	leave()
}

// skipIfRepeated jumps to "store" if every line is the same as the first, as in
// most of a screenshot. The weights sum to one, so that line is the result.
func skipIfRepeated(first VecVirtual, src, stride, taps Register) {
	line, left := load(src), load(taps)
	differences := op(VPXOR, at(line, 0).Idx(stride, 1), first)
	VPTEST(differences, differences)
	JNZ(LabelRef("blend"))
	Label("compare")
	SUBQ(U8(2), left)
	JZ(LabelRef("compared"))
	LEAQ(at(line, 0).Idx(stride, 2), line)
	VPOR(op(VPOR, op(VPXOR, at(line, 0), first), op(VPXOR, at(line, 0).Idx(stride, 1), first)), differences, differences)
	JMP(LabelRef("compare"))
	Label("compared")
	VPTEST(differences, differences)
	JZ(LabelRef("store"))
	Label("blend")
}

//go:build avo

package main

//nolint:revive // Dot imports let avo read as assembly.
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// unfilter reconstructs lines of 32 bytes, each byte from another row. A
// byte's left neighbour is the same lane of the line one pixel back, and the
// one above it is the lane before that. Every predictor is worked out for every
// lane, and masks choose among them.
func unfilter() {
	Implement("unfilterAVX2")
	line, back := base("lines"), argument("pixelBytes")
	IMUL3Q(I8(-32), back, back)
	filters := op(VMOVDQU, at(argument("filters"), 0))
	var uses [5]VecVirtual
	for filter := int8(1); filter <= 4; filter++ {
		uses[filter] = op(VPCMPEQB, constant(filter), filters)
	}

	repeat("line", groups("lines", 5), func() {
		left := op(VMOVDQU, at(line, 0).Idx(back, 1))
		up, corner := fromLaneBefore(left), fromLaneBefore(op(VMOVDQU, at(line, 0).Idx(back, 2)))
		sum := op(VMOVDQU, at(line, 0))
		add := func(filter int, prediction VecVirtual) { VPADDB(op(VPAND, uses[filter], prediction), sum, sum) }
		add(1, left)
		add(2, up)
		// The instruction rounds the average up, and PNG rounds it down.
		add(3, op(VPSUBB, op(VPAND, constant[int8](1), op(VPXOR, left, up)), op(VPAVGB, left, up)))
		add(4, paeth(left, up, corner))
		VMOVDQU(sum, at(line, 0))
		ADDQ(U8(32), line)
	})
	leave()
}

func fromLaneBefore(v VecVirtual) VecVirtual {
	return op(VPALIGNR, U8(15), op(VPERM2I128, U8(0x08), v, v), v)
}

// paeth stays within bytes. If left and up lie on the same side of the corner,
// the corner's error is the sum of theirs and cannot win, so 255 will do for it.
// Otherwise it is their difference.
func paeth(left, up, corner VecVirtual) VecVirtual {
	distance := func(a, b VecVirtual) (size, aIsLess VecVirtual) {
		least := op(VPMINUB, a, b)
		return op(VPSUBB, least, op(VPMAXUB, a, b)), op(VPCMPEQB, least, a)
	}
	leftError, upIsLess := distance(up, corner)
	upError, leftIsLess := distance(left, corner)
	sameSide := op(VPCMPEQB, upIsLess, leftIsLess)
	difference := op(VPSUBB, op(VPMINUB, leftError, upError), op(VPMAXUB, leftError, upError))

	runnerUpError := op(VPMINUB, upError, op(VPOR, sameSide, difference))
	runnerUp := op(VPBLENDVB, op(VPCMPEQB, upError, runnerUpError), up, corner)
	return op(VPBLENDVB, op(VPCMPEQB, leftError, op(VPMINUB, leftError, runnerUpError)), left, runnerUp)
}

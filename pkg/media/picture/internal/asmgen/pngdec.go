//go:build avo

package main

//nolint:revive // Dot imports let avo read as assembly.
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// unfilterDiagonals reconstructs lines of 32 bytes, each byte from another row. A
// byte's left neighbour is the same lane of the line one pixel back, and the
// one above it is the lane before that. Every predictor is worked out for every
// lane, and masks choose among them.
func unfilterDiagonals() {
	Implement("unfilterDiagonalsAVX2")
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
		add(3, average(left, up))
		add(4, paeth(left, up, corner))
		VMOVDQU(sum, at(line, 0))
		ADDQ(U8(32), line)
	})
	leave()
}

// average corrects the instruction, which rounds up where PNG rounds down.
func average(left, up VecVirtual) VecVirtual {
	return op(VPSUBB, op(VPAND, constant[int8](1), op(VPXOR, left, up)), op(VPAVGB, left, up))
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

// rowFilter is a filter that looks to the left.
type rowFilter struct {
	name string
	// pixelsAtOnce are reconstructed between two looks at whether the rows have met.
	pixelsAtOnce int
	// ifRepeated predicts 32 bytes of a row that is the same as the row above.
	ifRepeated func(up, corner VecVirtual) VecVirtual
	// undo reconstructs one pixel. Its operands have a word for each byte.
	undo func(residual, left, up, corner VecVirtual) VecVirtual
}

// unfilterRow makes use of most pixels of a screenshot being the same as the
// one above. It copies the row above for as long as the residuals agree with
// that, and only then goes pixel by pixel, until the two rows meet again.
func unfilterRow() {
	Implement("unfilterRowAVX2")
	filters := []rowFilter{1: {
		"sub", 16,
		func(_, corner VecVirtual) VecVirtual { return corner },
		func(residual, left, _, _ VecVirtual) VecVirtual { return op(VPADDB, residual, left) },
	}, 3: {
		"average", 6,
		average,
		func(residual, left, up, _ VecVirtual) VecVirtual {
			return op(VPADDB, residual, op(VPSRLW, U8(1), op(VPADDW, left, up)))
		},
	}, 4: {
		"paeth", 6,
		func(up, _ VecVirtual) VecVirtual { return up },
		undoPaeth,
	}}
	for number, f := range filters {
		if f.name != "" {
			CMPB(Load(Param("filter"), GP8()), U8(number))
			JNE(LabelRef(f.name + "Not"))
			f.run()
			Label(f.name + "Not")
		}
	}
	leave()
}

// undoPaeth compares 3*corner - left - up with the lesser and the greater of
// left and up, which chooses as the definition does, in fewer steps.
func undoPaeth(residual, left, up, corner VecVirtual) VecVirtual {
	threshold := op(VPSUBW, left, op(VPADDW, op(VPSUBW, up, corner), op(VPADDW, corner, corner)))
	lesser, greater := op(VPMINSW, left, up), op(VPMAXSW, left, up)
	plus := func(prediction VecVirtual) VecVirtual { return op(VPADDB, residual, prediction) }
	otherwise := op(VPBLENDVB, op(VPCMPGTW, threshold, greater), plus(corner), plus(lesser))
	return op(VPBLENDVB, op(VPCMPGTW, lesser, threshold), otherwise, plus(greater))
}

func (f rowFilter) run() {
	n, end, x := argument("pixelBytes"), length("residuals"), load(U32(0))
	lefts, corners, outs, ups := base("row"), base("above"), base("row"), base("above")
	ADDQ(n, outs)
	ADDQ(n, ups)
	residuals, differing := base("residuals"), GP32()
	here := func(slice Register) Mem { return at(slice, 0).Idx(x, 1) }
	words := func(slice Register) VecVirtual { return op(VPMOVZXBW, here(slice)) }
	label := func(name string) string { return f.name + name }

	Label(label("Copy"))
	CMPQ(x, end)
	JGE(LabelRef(label("Done")))
	up := op(VMOVDQU, here(ups))
	VMOVDQU(up, here(outs))
	guess := op(VPADDB, here(residuals), f.ifRepeated(up, op(VMOVDQU, here(corners))))
	VPMOVMSKB(op(VPCMPEQB, up, guess), differing)
	ADDQ(U8(32), x)
	INCL(differing) // This carries up to the first byte that differs.
	JZ(LabelRef(label("Copy")))
	TZCNTL(differing, differing)
	LEAQ(at(x, -32).Idx(differing.As64(), 1), x)

	pixel := XMM()
	VMOVQ(here(lefts), pixel)
	left := op(VPMOVZXBW, pixel)
	Label(label("Pixels"))
	CMPQ(x, end)
	JGE(LabelRef(label("Done")))
	for range f.pixelsAtOnce {
		up = words(ups)
		VMOVDQA(f.undo(words(residuals), left, up, words(corners)), left)
		VMOVQ(op(VPACKUSWB, left, left).AsX(), here(outs))
		ADDQ(n, x)
	}
	same := op(VPCMPEQW, left, up)
	VPMOVMSKB(op(VPACKSSWB, same, same), differing)
	NOTL(differing)
	BZHIL(n.(GPVirtual).As32(), differing, differing)
	JNZ(LabelRef(label("Pixels")))
	JMP(LabelRef(label("Copy")))
	Label(label("Done"))
}

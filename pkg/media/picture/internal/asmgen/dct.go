//go:build avo

package main

//nolint:revive // Dot imports let avo read as assembly.
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	matrixBits   = 14
	carryBits    = 4
	quotientBits = 3
	// pairOfInputs is the size of a matrix's weights for two inputs.
	pairOfInputs = 32
)

// rounded drops bits from each doubleword, after adding offset to the result.
func rounded(v VecVirtual, bits uint8, offset int32) VecVirtual {
	return op(VPSRAD, U8(bits), op(VPADDD, constant(offset<<bits+1<<(bits-1)), v))
}

func carried(v VecVirtual) VecVirtual { return rounded(v, matrixBits-carryBits, 0) }
func samples(v VecVirtual) VecVirtual { return rounded(v, matrixBits+carryBits, 128) }

// dot sums the products of n pairs of words.
func dot(n int, factors func(pair int) (Op, VecVirtual)) VecVirtual {
	var sum VecVirtual
	for pair := range n {
		a, b := factors(pair)
		if product := op(VPMADDWD, a, b); pair == 0 {
			sum = product
		} else {
			sum = op(VPADDD, product, sum)
		}
	}
	return sum
}

// weighted makes one row from pairs of rows, given that row's weights.
func weighted(rows []VecVirtual, weights Mem) VecVirtual {
	return dot(len(rows), func(pair int) (Op, VecVirtual) {
		return rows[pair], op(VPBROADCASTD, weights.Offset(pair*pairOfInputs))
	})
}

// everywhere is the shuffle that repeats one of four elements.
func everywhere(element int) U8 { return U8(0b01_01_01_01 * element) }

// inverse4 decodes two blocks of at most 4 by 4 at a time, one in each lane.
func inverse4() {
	Implement("inverse4AVX2")
	t := object{"Inverse", argument("t")}
	dst, stride, coefs := base("dst"), argument("stride"), base("coefs")
	width := load(t.field("width"))
	bothLanes := func(field string, offset int) VecVirtual { return op(VBROADCASTI128, t.field(field).Offset(offset)) }
	quant := []VecVirtual{bothLanes("quant", 0), bothLanes("quant", 16)}
	across := []VecVirtual{bothLanes("across", 0), bothLanes("across", pairOfInputs)}
	pack, byRows := bothLanes("pack", 0), vector[int32](0, 4, 1, 5, 2, 6, 3, 7)

	decode := func(label string, rowPairs int) {
		repeat(label, groups("coefs", 5), func() {
			var rows, words []VecVirtual
			for pair := range rowPairs {
				rows = append(rows, op(VPMULLW, quant[pair], lanes(at(coefs, 16*pair), at(coefs, 32+16*pair))))
			}
			for pair := range rowPairs {
				words = append(words, twoRowsOfFour(rows, t.field("down").Offset(8*pair), across))
			}
			pixels := op(VPSHUFB, pack, op(VPERMD, op(VPACKUSWB, words[rowPairs-1], words[0]), byRows))
			to := load(dst)
			for pair := range rowPairs {
				if pair > 0 {
					pixels = op(VPERMQ, U8(0b11_10), pixels)
					LEAQ(at(to, 0).Idx(stride, 2), to)
				}
				VMOVQ(pixels.AsX(), at(to, 0))
				VMOVHPS(pixels.AsX(), at(to, 0).Idx(stride, 1))
			}
			LEAQ(at(dst, 0).Idx(width, 2), dst)
			ADDQ(U8(64), coefs)
		})
		leave()
	}
	CMPQ(t.field("height"), U8(2))
	JGT(LabelRef("tall"))
	decode("twoRows", 1)
	Label("tall")
	decode("fourRows", 2)
}

// twoRowsOfFour makes two rows of each lane's block, as words.
func twoRowsOfFour(coefs []VecVirtual, down Mem, across []VecVirtual) VecVirtual {
	two := op(VPACKSSDW, carried(weighted(coefs, down.Offset(4))), carried(weighted(coefs, down)))
	row := func(i int) VecVirtual {
		return samples(dot(2, func(pair int) (Op, VecVirtual) {
			return across[pair], op(VPSHUFD, everywhere(2*i+pair), two)
		}))
	}
	return op(VPACKSSDW, row(1), row(0))
}

// inverse8 decodes one block at a time, and only the rows that are wanted. Two
// pixels that mirror each other are the sum and the difference of the same two
// parts: that of the even frequencies and that of the odd ones. So it makes a
// row from the top and one from the bottom together, and of each only half.
func inverse8() {
	Implement("inverse8AVX2")
	t := object{"Inverse", argument("t")}
	dst, stride, coefs := base("dst"), argument("stride"), base("coefs")
	lastRow := load(t.field("height"))
	DECQ(lastRow)
	IMULQ(stride, lastRow)
	pack := op(VBROADCASTI128, t.field("pack"))
	var across [2]VecVirtual // The low lane is for even frequencies, and the high one for odd.
	for pair := range across {
		across[pair] = lanes(t.field("across").Offset(pair*pairOfInputs), t.field("across").Offset((2+pair)*pairOfInputs))
	}

	repeat("block", groups("coefs", 6), func() {
		var rows []VecVirtual
		for pair := range 4 {
			rows = append(rows, op(VPMULLW, t.field("quant").Offset(32*pair), op(VMOVDQU, at(coefs, 32*pair))))
		}
		top, bottom, down := load(dst), load(dst), GP64()
		ADDQ(lastRow, bottom)
		LEAQ(t.field("down"), down)

		Label("rows")
		two := mirrored(weighted(rows[:2], at(down, 0)), weighted(rows[2:], at(down, 2*pairOfInputs)), matrixBits-carryBits, 0)
		parts := func(row int) VecVirtual {
			return dot(2, func(pair int) (Op, VecVirtual) { return across[pair], op(VPSHUFD, everywhere(2*row+pair), two) })
		}
		upper, lower := parts(0), parts(1)
		words := mirrored(op(VPERM2I128, U8(0x20), lower, upper), op(VPERM2I128, U8(0x31), lower, upper), matrixBits+carryBits, 128)
		pixels := op(VPSHUFB, pack, op(VPACKUSWB, words, words))
		VMOVQ(pixels.AsX(), at(top, 0))
		VMOVQ(op(VPERMQ, U8(2), pixels).AsX(), at(bottom, 0))
		ADDQ(U8(4), down)
		ADDQ(stride, top)
		SUBQ(stride, bottom)
		CMPQ(top, bottom)
		JLS(LabelRef("rows"))

		ADDQ(t.field("width"), dst)
		ADDQ(U32(128), coefs)
	})
	leave()
}

// mirrored returns the rounded sums and then the rounded differences, as words.
func mirrored(even, odd VecVirtual, bits uint8, offset int32) VecVirtual {
	even = op(VPADDD, constant(offset<<bits+1<<(bits-1)), even)
	return op(VPACKSSDW, op(VPSRAD, U8(bits), op(VPSUBD, odd, even)), op(VPSRAD, U8(bits), op(VPADDD, odd, even)))
}

// forward encodes two blocks at a time, one in each lane.
func forward() {
	Implement("forwardAVX2")
	t, block := object{"Forward", argument("t")}, object{"Block", base("blocks")}
	src, stride := base("src"), argument("stride")

	repeat("blocks", groups("blocks", 1), func() {
		var rows [8]VecVirtual
		from := load(src)
		for y := range rows {
			rows[y] = op(VPSUBW, constant[int16](128), op(VPMOVZXBW, at(from, 0)))
			ADDQ(stride, from)
		}
		columns := transposeWords(analyse(rows, t.field("wide"), matrixBits-carryBits))
		columns = analyse(columns, t.field("wide"), matrixBits+carryBits-quotientBits)
		for _, lanes := range []U8{0x20, 0x31} {
			quantise(t, block, func(pair int) VecVirtual { return op(VPERM2I128, lanes, columns[2*pair+1], columns[2*pair]) })
			ADDQ(U32(sizeOf("Block")), block.pointer)
		}
		ADDQ(U8(16), src)
	})
	leave()
}

// analyse transforms eight vectors of words into their eight frequencies. An
// even frequency weighs mirrored inputs alike, and an odd one with opposite
// signs, so each needs only four sums or four differences.
func analyse(in [8]VecVirtual, weights Mem, dropped uint8) (out [8]VecVirtual) {
	var folded [2][4]VecVirtual
	for i := range 4 {
		folded[0][i], folded[1][i] = op(VPADDW, in[7-i], in[i]), op(VPSUBW, in[7-i], in[i])
	}
	for parity, four := range folded {
		var halves [2][2]VecVirtual
		for pair := range 2 {
			halves[0][pair], halves[1][pair] = op(VPUNPCKLWD, four[2*pair+1], four[2*pair]), op(VPUNPCKHWD, four[2*pair+1], four[2*pair])
		}
		for frequency := parity; frequency < len(out); frequency += 2 {
			half := func(i int) VecVirtual {
				return rounded(dot(2, func(pair int) (Op, VecVirtual) {
					return weights.Offset(32 * (2*frequency + pair)), halves[i][pair]
				}), dropped, 0)
			}
			out[frequency] = op(VPACKSSDW, half(1), half(0))
		}
	}
	return out
}

// quantise fills in a block, given each pair of its columns.
func quantise(t, block object, columns func(pair int) VecVirtual) {
	zigzag := []VecVirtual{zero(), zero()}
	for pair := range 4 {
		two := op(VPMULHRSW, t.field("reciprocals").Offset(32*pair), columns(pair))
		VMOVDQU(two, block.field("Coefs").Offset(32*pair))
		// Saturated to a byte, a coefficient is still zero only if it was.
		bytes := op(VPERMQ, U8(0b10_00_10_00), op(VPACKSSWB, two, two))
		for half, v := range zigzag {
			VPOR(op(VPSHUFB, t.field("toZigzag").Offset(64*pair+32*half), bytes), v, v)
		}
	}
	for half, v := range zigzag {
		mask := GP32()
		VPMOVMSKB(op(VPCMPEQB, zero(), v), mask)
		NOTL(mask)
		MOVL(mask, block.field("Nonzero").Offset(4*half))
	}
}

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

// firstPass makes one row from pairs of rows, given that row's weights.
func firstPass(rows []VecVirtual, weights Mem) VecVirtual {
	return carried(dot(len(rows), func(pair int) (Op, VecVirtual) {
		return rows[pair], op(VPBROADCASTD, weights.Offset(pair*pairOfInputs))
	}))
}

// everywhere is the shuffle that repeats one of four elements.
func everywhere(element int) U8 { return U8(0b01_01_01_01 * element) }

// secondPass multiplies a row of 8 by a matrix.
func secondPass(row VecVirtual, matrix Mem) VecVirtual {
	words := op(VPACKSSDW, row, row)
	halves := []VecVirtual{op(VPERMQ, everywhere(0), words), op(VPERMQ, everywhere(2), words)}
	return dot(4, func(pair int) (Op, VecVirtual) {
		return matrix.Offset(pair * pairOfInputs), op(VPSHUFD, everywhere(pair%2), halves[pair/2])
	})
}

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
	two := op(VPACKSSDW, firstPass(coefs, down.Offset(4)), firstPass(coefs, down))
	row := func(i int) VecVirtual {
		return samples(dot(2, func(pair int) (Op, VecVirtual) {
			return across[pair], op(VPSHUFD, everywhere(2*i+pair), two)
		}))
	}
	return op(VPACKSSDW, row(1), row(0))
}

// inverse8 decodes one block at a time, and only the rows that are wanted.
func inverse8() {
	Implement("inverse8AVX2")
	t := object{"Inverse", argument("t")}
	dst, stride, coefs := base("dst"), argument("stride"), base("coefs")
	join := vector[int32](0, 4)

	repeat("block", groups("coefs", 6), func() {
		var rows []VecVirtual
		for pair := range 4 {
			rows = append(rows, op(VPMULLW, t.field("quant").Offset(32*pair), op(VMOVDQU, at(coefs, 32*pair))))
		}
		to, down := load(dst), GP64()
		LEAQ(t.field("down"), down)
		repeat("row", load(t.field("height")), func() {
			row := samples(secondPass(firstPass(rows, at(down, 0)), t.field("across")))
			words := op(VPACKSSDW, row, row)
			VMOVQ(op(VPERMD, op(VPACKUSWB, words, words), join).AsX(), at(to, 0))
			ADDQ(stride, to)
			ADDQ(U8(4), down)
		})
		ADDQ(t.field("width"), dst)
		ADDQ(U32(128), coefs)
	})
	leave()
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

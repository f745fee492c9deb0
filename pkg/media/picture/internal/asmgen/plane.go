//go:build avo

package main

//nolint:revive // Dot imports let avo read as assembly.
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// transpose works on blocks of 32 rows by 16 columns. A register holds row i
// in its low lane and row i+16 in its high one, so that two squares of 16 are
// transposed at once and each result is 32 bytes of one column.
func transpose() {
	Implement("transposeAVX2")
	dst, dstStride := base("dst"), argument("dstStride")
	src, srcStride := base("src"), argument("srcStride")
	bands := argument("height")
	SHRQ(U8(5), bands)
	halfBand := load(srcStride)
	SHLQ(U8(4), halfBand)
	right := AllocLocal(8 * 32)

	repeat("band", bands, func() {
		from, to, blocks := load(src), load(dst), argument("width")
		SHRQ(U8(4), blocks)
		repeat("block", blocks, func() {
			row := load(from)
			nextRow := func() VecVirtual {
				v := lanes(at(row, 0), at(row, 0).Idx(halfBand, 1))
				ADDQ(srcStride, row)
				return v
			}
			// There are registers for 8 columns. The other 8 wait on the stack.
			var half [8]VecVirtual
			for i := range half {
				even, odd := nextRow(), nextRow()
				half[i] = op(VPUNPCKLBW, odd, even)
				VMOVDQU(op(VPUNPCKHBW, odd, even), right.Offset(32*i))
			}
			storeColumns(half, to, dstStride)
			for i := range half {
				half[i] = op(VMOVDQU, right.Offset(32*i))
			}
			storeColumns(half, to, dstStride)
			ADDQ(U8(16), from)
		})
		LEAQ(at(src, 0).Idx(halfBand, 2), src)
		ADDQ(U8(32), dst)
	})
	leave()
}

func storeColumns(rows [8]VecVirtual, to, stride Register) {
	for _, column := range transposeWords(rows) {
		VMOVDQU(column, at(to, 0))
		ADDQ(stride, to)
	}
}

// transposeWords transposes 8 by 8 words in each lane, by interleaving words,
// then pairs of them and then fours.
func transposeWords(v [8]VecVirtual) [8]VecVirtual {
	rounds := [][2]func(...Op){{VPUNPCKLWD, VPUNPCKHWD}, {VPUNPCKLDQ, VPUNPCKHDQ}, {VPUNPCKLQDQ, VPUNPCKHQDQ}}
	for round, interleave := range rounds {
		var next [8]VecVirtual
		half := 4 >> round
		for i := 0; i < len(v); i += 2 {
			group := i / (2 * half) * (2 * half)
			place := group + (i-group)/2
			next[place] = op(interleave[0], v[i+1], v[i])
			next[place+half] = op(interleave[1], v[i+1], v[i])
		}
		v = next
	}
	return v
}

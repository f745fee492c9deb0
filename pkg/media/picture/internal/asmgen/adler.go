//go:build avo

package main

//nolint:revive // Dot imports let avo read as assembly.
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// sums weighs each byte within its group of 32, and adds 32 times the sum of
// the groups before it once for every group.
func sums() {
	Implement("sumsAVX2")
	data := base("data")
	var distances []int8
	for d := int8(32); d > 0; d-- {
		distances = append(distances, d)
	}
	weights, ones, zeros := vector(distances...), vector[int16](1), zero()
	plain, weighted, earlier := zero(), zero(), zero()

	repeat("group", groups("data", 5), func() {
		bytes := op(VMOVDQU, at(data, 0))
		VPADDD(plain, earlier, earlier)
		VPADDD(op(VPSADBW, zeros, bytes), plain, plain)
		VPADDD(op(VPMADDWD, ones, op(VPMADDUBSW, weights, bytes)), weighted, weighted)
		ADDQ(U8(32), data)
	})
	Store(total(plain), Return("plain"))
	Store(total(op(VPADDD, op(VPSLLD, U8(5), earlier), weighted)), Return("weighted"))
	leave()
}

// total adds up the 8 doublewords of a register.
func total(v VecVirtual) Register {
	VPADDD(op(VPERMQ, U8(0b01_00_11_10), v), v, v)
	VPHADDD(v, v, v)
	VPHADDD(v, v, v)
	sum := GP32()
	VMOVD(v.AsX(), sum)
	return sum
}

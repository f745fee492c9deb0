// Package dct holds the cosine transforms of JPEG, as products of fixed-point
// matrices. That takes more multiplications than a butterfly, which vector
// units have to spare, and lets a block be decoded straight to any size from
// one pixel a side to eight.
package dct

import "math"

// Side is the number of pixels along a block.
const Side = 8

// Zigzag gives the row-major position of each coefficient, in the order in
// which JPEG stores them.
var Zigzag = [64]uint8{
	0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5,
	12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6, 7, 14, 21, 28,
	35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
	58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63,
}

const (
	// matrixBits is the precision of a matrix, and carryBits that of the
	// values which the first of the two passes hands to the second.
	matrixBits = 14
	carryBits  = 4
	// midGrey is the sample that a block of zeros stands for.
	midGrey = 128
)

// matrix holds the weight of each input in each output, with neighbouring
// inputs side by side, as the multiply-and-add instruction takes them.
type matrix [Side / 2][Side][2]int16

func (m *matrix) set(out, in int, weight float64) {
	m[in/2][out][in%2] = int16(math.Round(weight * (1 << matrixBits)))
}

// times returns one output for the inputs, of which there is an even number.
func (m *matrix) times(in []int16, out int) (sum int32) {
	for pair := range len(in) / 2 {
		weights := m[pair][out]
		sum += int32(weights[0])*int32(in[2*pair]) + int32(weights[1])*int32(in[2*pair+1])
	}
	return sum
}

// cosine is the value of a frequency at one of n pixels that span a block.
func cosine(frequency, pixel, n int) float64 {
	if frequency == 0 {
		return math.Sqrt(1.0 / Side)
	}
	return math.Cos(float64((2*pixel+1)*frequency)*math.Pi/float64(2*n)) / 2
}

// round drops the given number of bits.
func round(v int32, bits int) int32 { return (v + 1<<(bits-1)) >> bits }

// carry makes a result of the first pass an input of the second.
func carry(v int32) int16 {
	return int16(min(max(round(v, matrixBits-carryBits), math.MinInt16), math.MaxInt16))
}

package dct

// Block is the quantised coefficients of 8 by 8 pixels.
type Block struct {
	// Coefs is in row-major order.
	Coefs [64]int16
	// Nonzero has bit k set if the kth coefficient in zigzag order is not zero.
	Nonzero uint64
}

// Forward turns pixels into blocks.
type Forward struct {
	basis matrix
	// reciprocals divide by multiplying: (v*r + 1<<14) >> 15.
	reciprocals [64]int16
	// toZigzag holds a byte shuffle for each pair of rows, which moves their
	// 16 coefficients to their places among the 64.
	toZigzag [4][64]byte
}

// quotientBits is the precision of a coefficient that is yet to be quantised.
const quotientBits = 3

// NewForward takes a quantisation table in zigzag order.
func NewForward(quant *[64]uint8) *Forward {
	t := new(Forward)
	for frequency := range Side {
		for pixel := range Side {
			t.basis.set(frequency, pixel, cosine(frequency, pixel, Side))
		}
	}
	for k, at := range Zigzag {
		q := int(quant[k])
		t.reciprocals[at] = int16((1<<(15-quotientBits) + q/2) / q)
		for pair := range t.toZigzag {
			t.toZigzag[pair][k] = 0x80 // The shuffle writes zero.
		}
		t.toZigzag[at/16][k] = at % 16
	}
	return t
}

// Row encodes the blocks that lie side by side at the start of src.
func (t *Forward) Row(blocks []Block, src []byte, stride int) {
	if len(blocks) == 0 || stride < len(blocks)*Side {
		panic("dct: the blocks do not fit the row")
	}
	_ = src[(Side-1)*stride+len(blocks)*Side-1]
	forward(t, blocks, src, stride)
}

var forward = forwardGo

func forwardGo(t *Forward, blocks []Block, src []byte, stride int) {
	for i := range blocks {
		var rows [Side][Side]int16
		for x := range Side {
			var column [Side]int16
			for y := range Side {
				column[y] = int16(src[y*stride+i*Side+x]) - midGrey
			}
			for v := range Side {
				rows[v][x] = carry(t.basis.times(column[:], v))
			}
		}
		b := &blocks[i]
		b.Nonzero = 0
		for k, at := range Zigzag {
			exact := round(t.basis.times(rows[at/Side][:], int(at%Side)), matrixBits+carryBits-quotientBits)
			b.Coefs[at] = int16(round(exact*int32(t.reciprocals[at]), 15))
			if b.Coefs[at] != 0 {
				b.Nonzero |= 1 << k
			}
		}
	}
}

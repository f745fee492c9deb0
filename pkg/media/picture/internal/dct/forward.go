package dct

// Block is the quantised coefficients of 8 by 8 pixels.
type Block struct {
	// Coefs is in column-major order.
	Coefs [64]int16
	// Nonzero has bit k set if the kth coefficient in zigzag order is not zero.
	Nonzero uint64
}

// Place says where a Block keeps the kth coefficient in zigzag order.
func Place(k int) uint8 { return Zigzag[k]%Side*Side + Zigzag[k]/Side }

// Forward turns pixels into blocks.
type Forward struct {
	basis matrix
	// wide repeats each pair of weights across a vector. It has only those of the
	// first four pixels, since the other four mirror them.
	wide [Side][2][8][2]int16
	// reciprocals divide by multiplying: (v*r + 1<<14) >> 15.
	reciprocals [64]int16
	// toZigzag holds a byte shuffle for each pair of columns, which moves their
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
		for pair := range t.wide[frequency] {
			for lane := range t.wide[frequency][pair] {
				t.wide[frequency][pair][lane] = t.basis[pair][frequency]
			}
		}
	}
	for k := range Zigzag {
		at, q := Place(k), int(quant[k])
		t.reciprocals[at] = int16((1<<(15-quotientBits) + q/2) / q)
		for pair := range t.toZigzag {
			t.toZigzag[pair][k] = 0x80 // The shuffle writes zero.
		}
		t.toZigzag[at/16][k] = at % 16
	}
	return t
}

// Row encodes an even number of blocks, which lie side by side at the start of src.
func (t *Forward) Row(blocks []Block, src []byte, stride int) {
	if len(blocks) == 0 || len(blocks)%2 != 0 || stride < len(blocks)*Side {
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
			coef := int16(round(exact*int32(t.reciprocals[Place(k)]), 15))
			if b.Coefs[Place(k)] = coef; coef != 0 {
				b.Nonzero |= 1 << k
			}
		}
	}
}

package dct

import "github.com/attache/attache/pkg/media/picture/internal/plane"

// Inverse turns blocks of coefficients into width by height pixels each. It
// reads only the frequencies that so many pixels can show.
type Inverse struct {
	width, height int
	// side is that of the square of coefficients that a block keeps: 4 or 8.
	side         int
	quant        [64]int16
	across, down matrix
	// pack is a byte shuffle that puts a kernel's pixels in order. With a side of
	// 4 it closes the gap between two blocks. With a side of 8 it reverses the
	// right half of a block, which is made as a mirror image of the left.
	pack [16]byte
}

// NewInverse takes a quantisation table in zigzag order, and sizes from 1 to 8.
func NewInverse(quant *[64]uint16, width, height int) *Inverse {
	t := &Inverse{width: width, height: height, side: Side}
	if max(width, height) <= Side/2 {
		t.side = Side / 2
	}
	for k, q := range quant {
		if slot, kept := t.Slot(k); kept {
			t.quant[slot] = int16(q)
		}
	}
	t.across, t.down = t.synthesis(width), t.synthesis(height)
	for i := range t.pack {
		switch x := i % 8; {
		case t.side < Side:
			t.pack[i] = byte(i - x + x/width*4 + x%width)
		case 2*x < width:
			t.pack[i] = byte(x)
		default:
			t.pack[i] = byte(4 + width - 1 - x)
		}
	}
	return t
}

func (t *Inverse) synthesis(n int) (m matrix) {
	for pixel := range n {
		for frequency := range n {
			m.set(pixel, t.rank(frequency), cosine(frequency, pixel, n))
		}
	}
	return m
}

// rank orders the frequencies along a block. With a side of 8 the even ones
// come first, since a kernel sums them apart from the odd ones.
func (t *Inverse) rank(frequency int) int {
	if t.side < Side {
		return frequency
	}
	return frequency%2*Side/2 + frequency/2
}

// BlockLen is the number of coefficients that a block holds.
func (t *Inverse) BlockLen() int { return t.side * t.side }

// Slot says where in a block the kth coefficient in zigzag order belongs, if
// it is needed at all. The first is always in slot 0.
func (t *Inverse) Slot(k int) (slot int, kept bool) {
	u, v := int(Zigzag[k]%Side), int(Zigzag[k]/Side)
	return t.slot(u, v), u < t.width && v < t.height
}

// slot pairs vertical neighbours, which the first pass multiplies together.
func (t *Inverse) slot(u, v int) int { return (t.rank(v)/2*t.side+t.rank(u))*2 + t.rank(v)%2 }

// NewStrip allocates the pixels of a row of blocks.
func (t *Inverse) NewStrip(blocks int) plane.Plane {
	return plane.New(blocks*t.width+Side, t.height, 1) // The kernels write whole rows of 8.
}

// Row decodes an even number of blocks, side by side, into a strip.
func (t *Inverse) Row(strip plane.Plane, coefs []int16) {
	blocks := len(coefs) / t.BlockLen()
	if blocks == 0 || len(coefs)%(2*t.BlockLen()) != 0 {
		panic("dct: not whole pairs of blocks")
	}
	_ = strip.Row(0)[blocks*t.width+Side-1]
	_ = strip.Pix[Side*strip.Stride-1]
	if t.side == Side {
		inverse8(t, strip.Pix, strip.Stride, coefs)
	} else {
		inverse4(t, strip.Pix, strip.Stride, coefs)
	}
}

var inverse4, inverse8 = inverseGo, inverseGo

func inverseGo(t *Inverse, dst []byte, stride int, coefs []int16) {
	for ; len(coefs) > 0; dst, coefs = dst[t.width:], coefs[t.BlockLen():] {
		var rows [Side][Side]int16
		for u := range t.width {
			var column [Side]int16
			for v := range t.height {
				column[t.rank(v)] = coefs[t.slot(u, v)] * t.quant[t.slot(u, v)]
			}
			if column == [Side]int16{} {
				continue
			}
			for y := range t.height {
				rows[y][t.rank(u)] = carry(t.down.times(column[:t.side], y))
			}
		}
		for y := range t.height {
			for x := range t.width {
				dst[y*stride+x] = plane.Clamp(round(t.across.times(rows[y][:t.side], x), matrixBits+carryBits) + midGrey)
			}
		}
	}
}

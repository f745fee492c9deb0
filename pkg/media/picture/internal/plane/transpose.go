package plane

// Transpose writes the columns of src, which is width by height bytes, as the
// rows of dst. Both sizes are multiples of Tile.
func Transpose(dst []byte, dstStride int, src []byte, srcStride, width, height int) {
	if width <= 0 || height <= 0 || (width|height)%Tile != 0 || srcStride < width || dstStride < height {
		panic("plane: not whole tiles")
	}
	_ = src[(height-1)*srcStride+width-1]
	_ = dst[(width-1)*dstStride+height-1]
	transpose(dst, dstStride, src, srcStride, width, height)
}

var transpose = transposeGo

func transposeGo(dst []byte, dstStride int, src []byte, srcStride, width, height int) {
	for y := 0; y < height; y += 4 {
		row := func(i int) []byte { return src[(y+i)*srcStride:][:width] }
		a, b, c, d := row(0), row(1), row(2), row(3)
		for x := range a {
			*(*[4]byte)(dst[x*dstStride+y:]) = [4]byte{a[x], b[x], c[x], d[x]}
		}
	}
}

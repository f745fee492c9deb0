package resize

import "github.com/attache/attache/pkg/media/picture/internal/plane"

// blendLines writes one line of width bytes to dst for each of starts, which
// must not decrease. A line is the weighted sum of taps lines of src, which
// are stride bytes apart. Each line's weights sum to 1<<weightBits.
func blendLines(dst, src []byte, width, stride int, starts []int32, weights []int16, taps int) {
	if width <= 0 || width%plane.Tile != 0 || taps <= 0 || taps%2 != 0 || starts[0] < 0 {
		panic("resize: not whole tiles and pairs of taps")
	}
	_ = src[(int(starts[len(starts)-1])+taps-1)*stride+width-1]
	_ = dst[len(starts)*width-1]
	_ = weights[len(starts)*taps-1]
	blend(dst, src, width, stride, starts, weights, taps)
}

var blend = blendGo

func blendGo(dst, src []byte, width, stride int, starts []int32, weights []int16, taps int) {
	const half = 1 << (weightBits - 1)
	for line, start := range starts {
		out, weights := dst[line*width:][:width], weights[line*taps:][:taps]
		for x := 0; x < width; x += 4 {
			a, b, c, d := int32(half), int32(half), int32(half), int32(half)
			at := int(start)*stride + x
			for _, weight := range weights {
				in, w := (*[4]byte)(src[at:]), int32(weight)
				a, b, c, d = a+w*int32(in[0]), b+w*int32(in[1]), c+w*int32(in[2]), d+w*int32(in[3])
				at += stride
			}
			*(*[4]byte)(out[x:]) = [4]byte{level(a), level(b), level(c), level(d)}
		}
	}
}

func level(sum int32) byte { return plane.Clamp(sum >> weightBits) }

package colour

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// In a matrix profile, each input channel adds its own share to the linear
// red, green and blue of the output. One uint64 holds a channel's three shares
// side by side, so that the tone curves and the matrix together cost three
// look-ups and two additions. The top 16 bits of each sum index the sRGB curve.
const (
	laneBits  = 21
	guardBits = laneBits - 16
	// linearOne is white and linearZero is black, in those 16 bits. What lies
	// around them is room for colours outside sRGB, which the curve clips.
	linearOne  = 1 << 13
	headroom   = 3.5
	linearZero = 1<<15 - linearOne/2
)

// shares holds the packed shares of every value of every channel.
type shares [3][256]uint64

// xyzToSRGB maps the profile connection space, whose white is D50, to linear sRGB.
var xyzToSRGB = icc.Matrix3{
	{3.1341864, -1.6172089, -0.4906941},
	{-0.9787485, 1.9161301, 0.0334334},
	{0.0719639, -0.2289939, 1.4057537},
}

func matrixTransform(p profile) (func([]byte, int), error) {
	toXYZ, err := p.CreateTransformerToPCS(icc.RelativeColorimetricRenderingIntent, 3, true)
	if err != nil {
		return nil, err
	}
	linear := func(device [3]float64) [3]float64 {
		r, g, b := xyzToSRGB.Transform(toXYZ.Transform(device[0], device[1], device[2]))
		return [3]float64{r, g, b}
	}
	black := linear([3]float64{})
	s := new(shares)
	for channel := range s {
		for v := range 256 {
			var device [3]float64
			device[channel] = float64(v) / 255
			for lane, light := range linear(device) {
				// Each of the three shares includes black, which must count once.
				share := light - black[lane]*2/3
				s[channel][v] += uint64(int64(math.Round(share*(linearOne<<guardBits)))) << (lane * laneBits)
			}
		}
	}
	for corner := range 8 {
		light := linear([3]float64{float64(corner & 1), float64(corner >> 1 & 1), float64(corner >> 2)})
		if fits := slices.Min(light[:]) > -headroom && slices.Max(light[:]) < 1+headroom; !fits {
			return nil, errors.New("its primaries are out of range")
		}
	}
	for v := range s[0] {
		s[0][v] += (linearZero<<guardBits + 1<<(guardBits-1)) * (1 + 1<<laneBits + 1<<(2*laneBits))
	}
	return s.apply, nil
}

func (s *shares) apply(pix []byte, channels int) {
	curve := srgbCurve()
	_, _ = s[0], curve[0] // One nil check each, outside the loop.
	for i := 0; i < len(pix)-2; i += channels {
		p := (*[3]byte)(pix[i : i+3 : i+3])
		sum := s[0][p[0]] + s[1][p[1]] + s[2][p[2]]
		p[0] = curve[uint16(sum>>guardBits)]
		p[1] = curve[uint16(sum>>(guardBits+laneBits))]
		p[2] = curve[uint16(sum>>(guardBits+2*laneBits))]
	}
}

// srgbCurve maps linear light to the nearest sRGB value.
var srgbCurve = sync.OnceValue(func() *[1 << 16]byte {
	curve := new([1 << 16]byte)
	from := 0
	for v := range 256 {
		to := len(curve)
		if v < 255 {
			to = linearZero + int(math.Ceil(linearOne*srgbToLinear((float64(v)+0.5)/255)))
		}
		for ; from < to; from++ {
			curve[from] = byte(v)
		}
	}
	return curve
})

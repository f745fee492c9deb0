package colour

import "image"

const inkPoints = 17

// press holds a lattice of cyan, magenta and yellow for each level of black.
type press [inkPoints]lattice

// FromCMYK converts inks to sRGB, in the memory that they occupy. Without a
// usable profile it takes them to be ordinary process inks on coated paper.
func FromCMYK(inks *image.CMYK, icc []byte) *image.RGBA {
	var p *press
	err := withProfile(icc, func(parsed profile) error {
		sample, err := parsed.sampler(4)
		if err == nil {
			p = newPress(sample)
		}
		return err
	})
	if err != nil {
		p = newPress(processInks)
	}
	p.apply(inks.Pix)
	return &image.RGBA{Pix: inks.Pix, Stride: inks.Stride, Rect: inks.Rect}
}

func newPress(sample sampler) *press {
	p := new(press)
	for k := range p {
		p[k] = newLattice(sample, inkPoints, float64(k)/(inkPoints-1))
	}
	return p
}

func (p *press) apply(pix []byte) {
	for ; len(pix) >= 4; pix = pix[4:] {
		k, f := locate(pix[3], inkPoints)
		r0, g0, b0 := p[k].at(pix[0], pix[1], pix[2])
		r1, g1, b1 := p[k+1].at(pix[0], pix[1], pix[2])
		mix := func(a, b int) byte { return byte((a*(255-f) + b*f + 255<<7) / (255 << 8)) }
		pix[0], pix[1], pix[2], pix[3] = mix(r0, r1), mix(g0, g1), mix(b0, b1), 0xff
	}
}

func processInks(ink [4]float64) [3]float64 {
	return [3]float64{(1 - ink[0]) * (1 - ink[3]), (1 - ink[1]) * (1 - ink[3]), (1 - ink[2]) * (1 - ink[3])}
}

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

// processInks is a Neugebauer model: halftone dots overlap at random, so a
// colour is the mean of the sixteen overprints, weighted by their areas. The
// usual shortcut of subtracting the inks from white gives garish colours.
func processInks(inks [4]float64) (rgb [3]float64) {
	for channel := range rgb {
		var mix [16]float64
		for i := range mix {
			mix[i] = overprints[i][channel] / 255
		}
		for ink := 3; ink >= 0; ink-- {
			area := inks[ink] + dotGain[channel][ink]*inks[ink]*(1-inks[ink])
			for i := range 1 << ink {
				mix[i] += area * (mix[i+1<<ink] - mix[i])
			}
		}
		rgb[channel] = mix[0]
	}
	return rgb
}

// Both tables are a least-squares fit to SWOP coated paper, the default of most
// design programs, with black point compensation.
var (
	// overprints is indexed by a bit for each ink, cyan's lowest. Values past
	// 0 or 255 are colours that sRGB cannot show.
	overprints = [16][3]float64{
		{255, 255, 255}, {-121, 171, 234}, {230, 16, 139}, {44, 49, 143},
		{259, 240, 17}, {-45, 165, 76}, {232, 34, 38}, {51, 52, 53},
		{34, 30, 30}, {-52, 17, 35}, {35, -25, 1}, {-14, -34, 5},
		{27, 26, -13}, {-43, 20, -13}, {33, -22, -34}, {-19, -24, -21},
	}
	// dotGain bends each ink's mid-tones, for red, green and blue.
	dotGain = [3][4]float64{{-0.37, 0.37, 0.57, -0.15}, {0.40, -0.26, 1.35, -0.24}, {0.94, 0.14, -0.18, -0.29}}
)

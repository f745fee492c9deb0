package colour

// lattice is a function from three channels to sRGB, sampled on a regular
// grid. Its values are scaled by 255 << 8.
type lattice struct {
	points int
	values [][3]uint16
}

// newLattice samples the first three channels, with the fourth held fixed.
func newLattice(sample sampler, points int, fourth float64) lattice {
	l := lattice{points, make([][3]uint16, points*points*points)}
	last := float64(points - 1)
	for i := range l.values {
		device := [4]float64{float64(i/points/points) / last, float64(i/points%points) / last, float64(i%points) / last, fourth}
		for c, v := range sample(device) {
			l.values[i][c] = uint16(min(max(v, 0), 1)*(255<<8) + 0.5)
		}
	}
	return l
}

// locate returns the grid cell of a value, and how far into it it lies, in 255ths.
func locate(v byte, points int) (cell, fraction int) {
	scaled := int(v) * (points - 1)
	cell = min(scaled/255, points-2)
	return cell, scaled - cell*255
}

// at interpolates tetrahedrally: it walks from a cell's first corner to its
// last, one axis at a time, the axis with the largest fraction first.
func (l *lattice) at(x, y, z byte) (r, g, b int) {
	cx, f1 := locate(x, l.points)
	cy, f2 := locate(y, l.points)
	cz, f3 := locate(z, l.points)
	s1, s2, s3 := l.points*l.points, l.points, 1
	i := cx*s1 + cy*s2 + cz
	if f1 < f2 {
		f1, f2, s1, s2 = f2, f1, s2, s1
	}
	if f2 < f3 {
		f2, f3, s2, s3 = f3, f2, s3, s2
	}
	if f1 < f2 {
		f1, f2, s1, s2 = f2, f1, s2, s1
	}
	p0, p1, p2, p3 := &l.values[i], &l.values[i+s1], &l.values[i+s1+s2], &l.values[i+s1+s2+s3]
	mix := func(c int) int {
		return (int(p0[c])*(255-f1) + int(p1[c])*(f1-f2) + int(p2[c])*(f2-f3) + int(p3[c])*f3) / 255
	}
	return mix(0), mix(1), mix(2)
}

func latticeTransform(p profile) (func([]byte, int), error) {
	sample, err := p.sampler(3)
	if err != nil {
		return nil, err
	}
	l := newLattice(sample, 33, 0)
	return func(pix []byte, channels int) {
		for ; len(pix) >= channels; pix = pix[channels:] {
			r, g, b := l.at(pix[0], pix[1], pix[2])
			pix[0], pix[1], pix[2] = byte((r+128)>>8), byte((g+128)>>8), byte((b+128)>>8)
		}
	}, nil
}

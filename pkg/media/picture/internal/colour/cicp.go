package colour

import (
	"encoding/binary"
	"math"
)

// Profile returns an ICC profile for the colour primaries and the transfer
// characteristics that ITU-T H.273 numbers. It is nil for sRGB, which also
// stands in for numbers that are unspecified or unknown.
//
// High dynamic range is tone-mapped to that of an ordinary screen.
func Profile(primaries, transfer int) []byte {
	columns, wide := colourants(primaries)
	curve, other := toneCurve(transfer)
	if !wide && !other {
		return nil
	}
	const tags, columnSize, curvePoints = 6, 20, 256
	const firstColumn = profileHeaderSize + 4 + tags*tagEntrySize
	const curveAt, curveSize = firstColumn + 3*columnSize, 12 + 2*curvePoints
	be := binary.BigEndian

	p := make([]byte, profileHeaderSize, curveAt+curveSize)
	be.PutUint32(p, curveAt+curveSize)
	copy(p[8:], "\x04\x00\x00\x00mntrRGB XYZ ")
	copy(p[36:], "acsp")
	copy(p[68:], appendXYZ(nil, [3]float64{0.9642, 1, 0.8249}))

	p = be.AppendUint32(p, tags)
	for i, channel := range []string{"r", "g", "b"} {
		p = be.AppendUint32(be.AppendUint32(append(p, channel+"XYZ"...), uint32(firstColumn+i*columnSize)), columnSize)
		p = be.AppendUint32(be.AppendUint32(append(p, channel+"TRC"...), curveAt), curveSize)
	}
	for _, column := range columns {
		p = appendXYZ(append(p, "XYZ \x00\x00\x00\x00"...), column)
	}
	p = be.AppendUint32(append(p, "curv\x00\x00\x00\x00"...), curvePoints)
	for v := range curvePoints {
		p = be.AppendUint16(p, uint16(0xffff*min(curve(float64(v)/(curvePoints-1)), 1)+0.5))
	}
	return p
}

func appendXYZ(p []byte, xyz [3]float64) []byte {
	for _, v := range xyz {
		p = binary.BigEndian.AppendUint32(p, uint32(int32(math.Round(v*(1<<16)))))
	}
	return p
}

// colourants gives red, green and blue in XYZ, adapted to D50. The primaries of
// standard-definition television are close enough to sRGB's to count as those.
func colourants(primaries int) (columns [3][3]float64, wide bool) {
	switch primaries {
	case 9: // BT.2020
		return [3][3]float64{{0.67348, 0.27904, -0.00193}, {0.16566, 0.67534, 0.02998}, {0.12505, 0.04562, 0.79685}}, true
	case 11, 12: // DCI-P3 and Display P3
		return [3][3]float64{{0.51512, 0.24120, -0.00105}, {0.29198, 0.69225, 0.04189}, {0.15710, 0.06657, 0.78407}}, true
	}
	return [3][3]float64{{0.43604, 0.22248, 0.01392}, {0.38511, 0.71690, 0.09707}, {0.14305, 0.06061, 0.71391}}, false
}

// toneCurve maps a sample to linear light. Browsers show the curves of BT.709,
// BT.601 and BT.2020 as sRGB's, and so does this function.
func toneCurve(transfer int) (curve func(float64) float64, other bool) {
	gamma := func(g float64) func(float64) float64 {
		return func(v float64) float64 { return math.Pow(v, g) }
	}
	switch transfer {
	case 4:
		return gamma(2.2), true
	case 5:
		return gamma(2.8), true
	case 8:
		return gamma(1), true
	case 16:
		return func(v float64) float64 { return toneMap(pqNits(v)) }, true
	case 17:
		return gamma(2.6), true
	case 18:
		return func(v float64) float64 { return toneMap(hlgNits(v)) }, true
	}
	return srgbToLinear, false
}

// toneMap leaves what is below half of reference white (203 nits, by ITU-R
// BT.2408) as it is, and rolls the highlights off smoothly above that.
func toneMap(nits float64) float64 {
	const knee = 0.5
	light := nits / 203
	if light <= knee {
		return light
	}
	over := (light - knee) / (1 - knee)
	return knee + (1-knee)*over/(1+over)
}

// pqNits is the perceptual quantiser of ITU-R BT.2100.
func pqNits(v float64) float64 {
	const m1, m2, c1, c2, c3 = 0.1593017578125, 78.84375, 0.8359375, 18.8515625, 18.6875
	p := math.Pow(v, 1/m2)
	return 10000 * math.Pow(max(p-c1, 0)/(c2-c3*p), 1/m1)
}

// hlgNits is hybrid log-gamma, of the same standard, on a 1000-nit screen.
func hlgNits(v float64) float64 {
	const a, b, c = 0.17883277, 0.28466892, 0.55991073
	scene := v * v / 3
	if v > 0.5 {
		scene = (math.Exp((v-c)/a) + b) / 12
	}
	return 1000 * math.Pow(scene, 1.2)
}

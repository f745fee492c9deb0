package resize

import "math"

// Kernel is the curve by which source pixels are weighted.
type Kernel int

const (
	// CatmullRom keeps lettering sharp.
	CatmullRom Kernel = iota
	// Area averages the source pixels that a pixel of the result covers. It
	// reads a quarter as many, and is good enough for a thumbnail.
	Area
)

// Axis maps one direction of a source onto the result.
type Axis struct {
	// Source is the number of source pixels.
	Source int
	// From and To bound the part that is shown, in source pixels. It may stick
	// out of the source by less than a pixel of the result.
	From, To float64
	// Size is the number of pixels in the result.
	Size   int
	Kernel Kernel
}

// copies reports whether each pixel of the result is one of the source.
func (a Axis) copies() bool {
	return a.From == math.Floor(a.From) && a.To-a.From == float64(a.Size) && a.From >= 0 && a.To <= float64(a.Source)
}

func (a Axis) step() float64 { return (a.To - a.From) / float64(a.Size) }

// stretch widens the filter when shrinking, so that every source pixel counts.
func (a Axis) stretch() float64 { return max(a.step(), 1) }

// radius is the distance, in source pixels, at which weights fall to zero.
func (a Axis) radius() float64 {
	if a.Kernel == Area {
		return (a.stretch() + 1) / 2
	}
	return 2 * a.stretch()
}

// sampling is what an axis implies for every pixel of the result.
type sampling struct {
	from, step, radius float64
	source             int
}

func (a Axis) sampling() sampling { return sampling{a.From, a.step(), float64(a.radius()), a.Source} }

// reach locates a pixel of the result among the source's, and gives the source
// pixels that it is made from.
//
// The conversions to float64 in this file forbid fused multiplication, which
// would round differently from one processor to the next.
func (s sampling) reach(i int) (centre float64, from, to int) {
	centre = min(max(s.from+float64(s.step*(float64(i)+0.5)), 0), float64(s.source)) - 0.5
	return centre, max(int(math.Floor(centre-s.radius))+1, 0), min(int(math.Ceil(centre+s.radius)), s.source)
}

// weightBits is the precision of a weight. A pixel's weights sum to exactly
// 1<<weightBits, so that a flat area keeps its value.
const weightBits = 14

// filter makes each result pixel from the same number of neighbouring source
// pixels, which spares the kernel a branch.
type filter struct {
	// first and count are the source pixels that matter.
	first, count int
	// taps is even, so it may exceed count by one.
	taps int
	// starts holds each result pixel's first tap, counted from first. It never decreases.
	starts  []int32
	weights []int16
}

func newFilter(a Axis) filter {
	s := a.sampling()
	_, first, _ := s.reach(0)
	_, _, end := s.reach(a.Size - 1)
	taps := (min(int(math.Ceil(2*s.radius)), end-first) + 1) &^ 1
	f := filter{first, end - first, taps, make([]int32, a.Size), make([]int16, a.Size*taps)}

	squeeze := 1 / a.stretch()
	exact := make([]float64, 0, taps)
	for i := range a.Size {
		centre, from, to := s.reach(i)
		exact = exact[:0]
		for x := from; x < min(to, from+taps); x++ {
			if distance := math.Abs(float64(x) - centre); a.Kernel == Area {
				exact = append(exact, min(s.radius-distance, 1))
			} else {
				exact = append(exact, catmullRom(float64(distance*squeeze)))
			}
		}
		start := max(min(from, end-taps), first)
		f.starts[i] = int32(start - first)
		quantise(f.weights[i*taps+from-start:], exact)
	}
	return f
}

func catmullRom(x float64) float64 {
	if x < 1 {
		return float64((float64(1.5*x)-2.5)*x*x) + 1
	}
	return float64((float64((2.5-float64(0.5*x))*x)-4)*x) + 2
}

// quantise normalises weights. It rounds their running sum and not each one,
// so that the errors cannot add up.
func quantise(fixed []int16, exact []float64) {
	total := 0.0
	for _, w := range exact {
		total += w
	}
	sum, rounded, scale := 0.0, 0, (1<<weightBits)/total
	for i, w := range exact {
		sum += w
		next := int(math.Floor(float64(sum*scale) + 0.5))
		fixed[i], rounded = int16(next-rounded), next
	}
}

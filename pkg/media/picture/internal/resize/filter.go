package resize

import "math"

// Axis maps one direction of a source onto the result.
type Axis struct {
	// Source is the number of source pixels.
	Source int
	// From and To bound the part that is shown, in source pixels. It may stick
	// out of the source by less than a pixel of the result.
	From, To float64
	// Size is the number of pixels in the result.
	Size int
}

// copies reports whether each pixel of the result is one of the source.
func (a Axis) copies() bool {
	return a.From == math.Floor(a.From) && a.To-a.From == float64(a.Size) && a.From >= 0 && a.To <= float64(a.Source)
}

func (a Axis) step() float64 { return (a.To - a.From) / float64(a.Size) }

// stretch widens the filter when shrinking, so that every source pixel counts.
func (a Axis) stretch() float64 { return max(a.step(), 1) }

// centre locates a pixel of the result among the source's.
//
// The conversions to float64 in this file forbid fused multiplication, which
// would round differently from one processor to the next.
func (a Axis) centre(i int) float64 {
	at := a.From + float64(a.step()*(float64(i)+0.5))
	return min(max(at, 0), float64(a.Source)) - 0.5
}

// reach gives the source pixels that a pixel of the result is made from.
func (a Axis) reach(i int) (from, to int) {
	centre, radius := a.centre(i), float64(2*a.stretch())
	return max(int(math.Floor(centre-radius))+1, 0), min(int(math.Ceil(centre+radius)), a.Source)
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
	first, _ := a.reach(0)
	_, end := a.reach(a.Size - 1)
	taps := (min(int(math.Ceil(4*a.stretch())), end-first) + 1) &^ 1
	f := filter{first, end - first, taps, make([]int32, a.Size), make([]int16, a.Size*taps)}

	stretch := a.stretch()
	exact := make([]float64, 0, taps)
	for i := range a.Size {
		from, to := a.reach(i)
		exact = exact[:0]
		for x, c := from, a.centre(i); x < min(to, from+taps); x++ {
			exact = append(exact, catmullRom((float64(x)-c)/stretch))
		}
		start := max(min(from, end-taps), first)
		f.starts[i] = int32(start - first)
		quantise(f.weights[i*taps+from-start:], exact)
	}
	return f
}

func catmullRom(x float64) float64 {
	x = math.Abs(x)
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
	sum, rounded := 0.0, 0
	for i, w := range exact {
		sum += w
		next := int(math.Floor(float64(sum/total*(1<<weightBits)) + 0.5))
		fixed[i], rounded = int16(next-rounded), next
	}
}

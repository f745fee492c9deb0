package lettering

import "image"

// groundOf finds the background ("ground") behind the letters: paper, a dark panel or a
// button. A ground shows in long even runs above and below a line of text, so those are found
// first, and then joined up column by column. A run is long if it has length pixels, and even
// if they stay within tolerance.
func groundOf(img *image.Gray, length, tolerance int, usual uint8) *image.Gray {
	width, height := img.Rect.Dx(), img.Rect.Dy()
	ground, known := image.NewGray(image.Rect(0, 0, width, height)), make([]bool, width*height)
	for y := range height {
		findRuns(row(img, y), row(ground, y), known[y*width:][:width], min(length, width/2), tolerance)
	}
	var patches []patch
	for x := range width {
		patches = patches[:0]
		for y := range height {
			if at := y*width + x; known[at] {
				patches = extend(patches, y, int(ground.Pix[at]), tolerance)
			}
		}
		fillColumn(column{img, x}, column{ground, x}, withoutRules(patches, tolerance), tolerance, usual)
	}
	return ground
}

// findRuns marks the long even runs of a row, and writes their smoothed values.
func findRuns(pixels, ground []uint8, known []bool, length, tolerance int) {
	const weight = 8 // of the average so far, against a new pixel
	for x := 0; x < len(pixels); {
		start, lastSpeck, sum := x, x, weight*int(pixels[x])
		near := func(x int) bool { return x < len(pixels) && distance(int(pixels[x]), sum/weight) <= tolerance }
		for ; x < len(pixels); x++ {
			if near(x) {
				sum += int(pixels[x]) - sum/weight
			} else {
				// A lone speck does not end a run.
				if x-lastSpeck <= weight || !near(x+1) {
					break
				}
				lastSpeck = x
			}
			ground[x] = uint8(sum / weight)
		}
		for i := start; x-start >= length && i < x; i++ {
			known[i] = true
		}
	}
}

func distance(a, b int) int { return max(a-b, b-a) }

// patch is rows of one column in which one ground shows, with its values at the ends.
type patch struct{ top, bottom, first, last int }

// extend adds a row whose ground is known.
func extend(patches []patch, y, value, tolerance int) []patch {
	if n := len(patches) - 1; n >= 0 && patches[n].bottom == y-1 && distance(patches[n].last, value) <= tolerance {
		patches[n].bottom, patches[n].last = y, value
		return patches
	}
	return append(patches, patch{y, y, value, value})
}

// continues reports whether a lower patch is the same ground, in more or less light.
func (p patch) continues(below patch, tolerance int) bool {
	return distance(p.last, below.first) <= tolerance+(below.top-p.bottom)/4
}

// withoutRules leaves out the grounds that are too thin to hold text: underlines, and the
// strokes that join Arabic or Devanagari letters.
func withoutRules(patches []patch, tolerance int) []patch {
	const lowest = 12
	kept := patches[:0]
	for len(patches) > 0 {
		n := 1
		for n < len(patches) && patches[n-1].continues(patches[n], tolerance) {
			n++
		}
		resumes := len(kept) > 0 && kept[len(kept)-1].continues(patches[0], tolerance)
		if resumes || patches[n-1].bottom-patches[0].top >= lowest {
			kept = append(kept, patches[:n]...)
		}
		patches = patches[n:]
	}
	return kept
}

type column struct {
	*image.Gray
	x int
}

func (c column) at(y int) *uint8 { return &c.Pix[y*c.Stride+c.x] }

// fillColumn gives a ground to the rows between some patches.
func fillColumn(img, ground column, patches []patch, tolerance int, usual uint8) {
	const blurredEdge = 4
	height := ground.Rect.Dy()
	above, end := patch{bottom: -1, last: int(usual)}, patch{top: height, first: int(usual)}
	if len(patches) > 0 {
		above.last, end.first = patches[0].first, patches[len(patches)-1].last
	}
	for _, below := range append(patches, end) {
		gap, same := below.top-above.bottom, above.continues(below, tolerance)
		for y := above.bottom + 1; y < below.top; y++ {
			switch passed := y - above.bottom; {
			case same:
				*ground.at(y) = uint8(above.last + (below.first-above.last)*passed/gap)
			case gap <= blurredEdge:
				*ground.at(y) = *img.at(y)
			case distance(int(*img.at(y)), above.last) < distance(int(*img.at(y)), below.first):
				*ground.at(y) = uint8(above.last)
			default:
				*ground.at(y) = uint8(below.first)
			}
		}
		above = below
	}
}

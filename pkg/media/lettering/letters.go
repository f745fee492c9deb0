package lettering

import (
	"cmp"
	"image"
	"math"
	"slices"
)

// findLetters returns the boxes of the blots that are shaped like letters.
func findLetters(sheet *image.Gray) []image.Rectangle {
	const least, mostElongated = 5, 12
	return slices.DeleteFunc(findBlots(sheet), func(b image.Rectangle) bool {
		return size(b) < least || size(b) > mostElongated*min(b.Dx(), b.Dy())
	})
}

// Letters returns the boxes of a cleaned picture's blots that are of about a
// letter's height.
func Letters(sheet *image.Gray) []image.Rectangle {
	return slices.DeleteFunc(findLetters(sheet), func(b image.Rectangle) bool { return b.Dy() < wantedSize*2/3 || b.Dy() > 10*wantedSize })
}

// findBlots returns the bounding boxes of the blots: the connected components of dark pixels.
func findBlots(sheet *image.Gray) []image.Rectangle {
	const dark, mostRuns = 128, 2_000_000
	type run struct{ from, to, blot int }
	var boxes []image.Rectangle
	var parents []int
	root := func(i int) int {
		for ; parents[i] != i; i = parents[i] {
			parents[i] = parents[parents[i]]
		}
		return i
	}
	var above, runs []run
	for y := 0; y < sheet.Rect.Dy() && len(boxes) < mostRuns; y++ {
		pixels, touching := row(sheet, y), above
		for x := 0; x < len(pixels); x++ {
			if pixels[x] >= dark {
				continue
			}
			r := run{from: x, blot: len(boxes)}
			for x < len(pixels) && pixels[x] < dark {
				x++
			}
			r.to = x
			boxes, parents, runs = append(boxes, image.Rect(r.from, y, r.to, y+1)), append(parents, r.blot), append(runs, r)
			for len(touching) > 0 && touching[0].to < r.from {
				touching = touching[1:]
			}
			for i := 0; i < len(touching) && touching[i].from <= r.to; i++ {
				if other := root(touching[i].blot); other != r.blot {
					boxes[r.blot], boxes[other], parents[other] = boxes[r.blot].Union(boxes[other]), image.Rectangle{}, r.blot
				}
			}
		}
		above, runs = runs, above[:0]
	}
	return slices.DeleteFunc(boxes, image.Rectangle.Empty)
}

func size(b image.Rectangle) int { return max(b.Dx(), b.Dy()) }

// measure returns a quantile of the letters' sizes, or 0 if there are no letters. A letter
// counts by its size, so that specks count for little.
func measure(letters []image.Rectangle, of func(image.Rectangle) int, share float64) int {
	const heaviest = 100
	sizes, total := make([]int, len(letters)), 0
	for i, b := range letters {
		sizes[i] = of(b)
		total += min(sizes[i], heaviest)
	}
	slices.Sort(sizes)
	left := int(share * float64(total))
	for _, size := range sizes {
		if left -= min(size, heaviest); left < 0 {
			return size
		}
	}
	return 0
}

func usualSize(letters []image.Rectangle) int { return measure(letters, size, 0.4) }
func largeSize(letters []image.Rectangle) int { return measure(letters, size, 0.7) }

// usualHeight errs low, since small letters gain more from a scale than large ones lose.
func usualHeight(letters []image.Rectangle) int { return measure(letters, image.Rectangle.Dy, 0.4) }

// runsDown reports whether most letters have their nearest neighbour above or
// below them, as they do on a page that lies on its side.
func runsDown(letters []image.Rectangle) bool {
	cell := 2 * usualSize(letters)
	cellOf := func(p image.Point) image.Point { return p.Div(cell) }
	cells := map[image.Point][]image.Point{}
	for _, b := range letters {
		cells[cellOf(middle(b))] = append(cells[cellOf(middle(b))], middle(b))
	}
	down, across := 0, 0
	for _, b := range letters {
		at, nearest := middle(b), image.Pt(cell, cell)
		for i := range 9 {
			for _, other := range cells[cellOf(at).Add(image.Pt(i%3-1, i/3-1))] {
				if d := other.Sub(at); other != at && d.X*d.X+d.Y*d.Y < nearest.X*nearest.X+nearest.Y*nearest.Y {
					nearest = d
				}
			}
		}
		if order := cmp.Compare(nearest.Y*nearest.Y, nearest.X*nearest.X); order > 0 {
			down++
		} else if order < 0 {
			across++
		}
	}
	return down > 2*across+3
}

func middle(b image.Rectangle) image.Point { return b.Min.Add(b.Max).Div(2) }

// slant returns the angle, in radians, at which the letters line up best.
func slant(letters []image.Rectangle) float64 {
	const (
		degree   = math.Pi / 180
		steepest = 20 * degree
		// A smaller gain over a level picture is chance.
		leastGain, fewest = 1.1, 8
	)
	if len(letters) < fewest {
		return 0
	}
	var all image.Rectangle
	for _, b := range letters {
		all = all.Union(b)
	}
	band := max(float64(usualHeight(letters))/3, 1)
	bands := make([]float64, int(float64(2*all.Max.X+all.Max.Y)/band)+2)
	// alignment is highest when the letters' feet fall in few bands.
	alignment := func(angle float64) (sum float64) {
		clear(bands)
		sin, cos := math.Sincos(angle)
		for _, b := range letters {
			at, rest := math.Modf((float64(b.Max.Y)*cos - float64(middle(b).X)*sin + float64(all.Max.X)) / band)
			bands[int(at)] += 1 - rest
			bands[int(at)+1] += rest
		}
		for _, n := range bands {
			sum += n * n
		}
		return sum
	}
	best, most := 0.0, leastGain*alignment(0)
	search := func(from, to, step float64) {
		for angle := from; angle <= to; angle += step {
			if a := alignment(angle); a > most {
				best, most = angle, a
			}
		}
	}
	search(-steepest, steepest, degree/4)
	search(best-degree/4, best+degree/4, degree/40)
	return best
}

// Package scenes chooses the few frames that tell the most about a video.
//
// It watches small copies of the picture, cell by cell, for whatever appears and
// stays a moment. A message in a corner thus counts although the rest of the
// screen is still, and also although the rest is moving. It is pure.
package scenes

import (
	"cmp"
	"math"
	"slices"
)

// The size of the copies, whatever the video's shape.
const (
	Width  = 320
	Height = 180
)

const (
	// A cell is a little larger than a mouse pointer.
	cellSide      = 4
	columns, rows = Width / cellSide, Height / cellSide
	// noise is how far compression can move one colour of a pixel.
	noise = 20
	// shortestStay is the fewest samples for which something must show for a person to read it.
	shortestStay = 3
	// beat, in samples, is how long a word takes to type and a motion to show.
	beat = 4
)

// LongestNotice is the most samples for which something can show and still count as a brief
// notice, such as an error message. Notices get more weight, since frames are most likely to
// miss them.
const LongestNotice = 20

// Sight is something that shows from one sample to another, both included.
type Sight struct {
	First  int     `json:"first"`
	Last   int     `json:"last"`
	Weight float64 `json:"weight"`
}

type cell [cellSide * cellSide * 3]byte

// distance is the largest difference in one colour of one pixel.
func (c *cell) distance(other *cell) (most byte) {
	if *c == *other {
		return 0
	}
	for i := range c {
		most = max(most, max(c[i], other[i])-min(c[i], other[i]))
	}
	return most
}

func (c *cell) resembles(other *cell) bool { return c.distance(other) <= noise }

func (c *cell) hasRed() bool {
	for i := 0; i < len(c); i += 3 {
		if int(c[i])-int(max(c[i+1], c[i+2])) > 2*noise {
			return true
		}
	}
	return false
}

// stay is a time for which a cell does not change.
type stay struct {
	first, last int
	look        cell
	// drift is the furthest that the cell has strayed from look.
	drift byte
}

// isFixed tells what is drawn over a moving picture from a part of that picture
// which happens to look the same for a moment.
func (s *stay) isFixed() bool { return s.drift <= noise/2 && s.last-s.first >= shortestStay }

// Watcher follows a stretch of a video. Its zero value is ready for use.
type Watcher struct {
	// Samples counts the pictures that it has been shown.
	Samples int
	// stays has each cell's history. The last stay is the cell's present state.
	stays [rows * columns][]stay
	// moving says of each sample whether much has changed since the one before.
	moving []bool
}

// Show takes the next picture, as rows of red, green and blue.
func (w *Watcher) Show(pixels []byte) {
	changed := 0
	for i, stays := range w.stays {
		var look cell
		corner := (i/columns*Width + i%columns) * cellSide * 3
		for y := range cellSide {
			copy(look[y*cellSide*3:][:cellSide*3], pixels[corner+y*Width*3:])
		}
		if n := len(stays) - 1; n >= 0 {
			if drift := stays[n].look.distance(&look); drift <= noise {
				stays[n].last, stays[n].drift = w.Samples, max(stays[n].drift, drift)
				continue
			} else if w.Samples-stays[n].first < shortestStay {
				stays = stays[:n]
			}
		}
		w.stays[i], changed = append(stays, stay{first: w.Samples, last: w.Samples, look: look}), changed+1
	}
	w.moving, w.Samples = append(w.moving, changed > len(w.stays)/30), w.Samples+1
}

// Sights lists the weightiest sights that begin in the samples from first up to end. The
// samples before and after that range show what is new, and what soon disappears.
func (w *Watcher) Sights(first, end int) []Sight {
	const most = 200
	sights := slices.DeleteFunc(append(w.stills(), w.motions()...), func(s Sight) bool { return s.First < first || s.First >= end })
	slices.SortFunc(sights, func(a, b Sight) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), a.First-b.First, a.Last-b.Last)
	})
	return sights[:min(len(sights), most)]
}

// stills makes one sight of the cells that come and go together.
func (w *Watcher) stills() (sights []Sight) {
	type group struct{ cells, urgency float64 }
	groups := map[Sight]group{}
	for i, stays := range w.stays {
		for n, s := range stays {
			// A pointer and a caret are narrower than three cells.
			if x := i % columns; x > 0 && x < columns-1 && w.accompanies(i-1, s) && w.accompanies(i+1, s) {
				times := Sight{First: s.first, Last: s.last}
				groups[times] = group{groups[times].cells + 1, groups[times].urgency + w.urgency(stays, n)}
			}
		}
	}
	for s, g := range groups {
		// Size counts for little, since one line can be all that matters.
		s.Weight = math.Log2(1+g.cells) * g.urgency / g.cells
		sights = append(sights, s)
	}
	return sights
}

// accompanies reports whether a cell changes at about the start of a stay.
func (w *Watcher) accompanies(cell int, s stay) bool {
	stays := w.stays[cell]
	n, _ := slices.BinarySearchFunc(stays, max(s.first-beat, min(s.first, 1)), func(other stay, first int) int { return other.first - first })
	for ; n < len(stays) && stays[n].first <= s.first+beat; n++ {
		if stays[n].first <= s.last && s.first <= stays[n].last {
			return true
		}
	}
	return false
}

// urgency weighs the nth of a cell's stays.
func (w *Watcher) urgency(stays []stay, n int) float64 {
	const remembered = 8
	s, urgency := &stays[n], 1.0
	if slices.ContainsFunc(stays[max(n-remembered, 0):n], func(old stay) bool { return old.isFixed() && old.look.resembles(&s.look) }) {
		return 0.25
	}
	if s.first == 0 {
		return urgency
	}
	covers := n > 0 && n+1 < len(stays) && stays[n-1].look.resembles(&stays[n+1].look)
	amidMotion := w.moving[s.first] && w.moving[s.first-1] && w.moving[s.last]
	if amidMotion && !s.isFixed() {
		return 0.05
	}
	if s.last-s.first < LongestNotice && s.last < w.Samples-1 && (covers || amidMotion) {
		urgency *= 8
	}
	if s.look.hasRed() {
		urgency *= 4
	}
	return urgency
}

// motions gives a sight to each beat in which much of the picture keeps changing.
func (w *Watcher) motions() (sights []Sight) {
	for first := 0; first+beat <= w.Samples; first += beat {
		if !slices.Contains(w.moving[first+1:first+beat], false) {
			sights = append(sights, Sight{first, first + beat - 1, 3})
		}
	}
	return sights
}

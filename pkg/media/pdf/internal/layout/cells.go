package layout

import (
	"slices"
	"unicode"
)

// tightCellGap is the least space between two cells, in font sizes. Words may
// stand as far apart, so such a gap parts cells only where there is other evidence.
const tightCellGap = 0.4

// row is a line, seen as the cells that it would have in a table.
type row struct {
	*line
	fragments []fragment
	cells     []extent
	// spacesDrawn says that the page draws the spaces between its words.
	spacesDrawn bool
}

// fragment is text with no gap in it that could part two cells.
type fragment struct {
	run
	startsCell bool
}

func findCells(lines []*line) []row {
	drawn := drawsSpaces(lines)
	rows := make([]row, len(lines))
	for i, l := range lines {
		rows[i] = newRow(l, l.fragments(drawn))
		if l.loose {
			rows[i].cells = []extent{l.extent}
		}
		rows[i].spacesDrawn = drawn
	}
	return rows
}

func newRow(l *line, fragments []fragment) row {
	r := row{line: l, fragments: fragments}
	for i, f := range fragments {
		if f.startsCell || i == 0 {
			r.cells = append(r.cells, f.extent)
		} else {
			r.cells[len(r.cells)-1].include(f.extent)
		}
	}
	return r
}

// partFigures judges gaps anew for a line that is known to be in a table: two
// figures are two cells however close, and a sign stays with its figure however far.
func partFigures(fragments []fragment) []fragment {
	fragments = slices.Clone(fragments)
	fragments[0].startsCell = true
	for i := 1; i < len(fragments); i++ {
		before, f := &fragments[i-1], &fragments[i]
		switch gap := f.apart(before.extent); {
		case before.isSign() && !f.isSign(), len(f.glyphs) == 1 && f.initial() == '%' && before.isAmount():
			f.startsCell = false
		case gap > tightCellGap*f.size && (f.isNumber() || f.isSign()) && before.startsCell && before.isNumber() && !before.endsWith(",") && f.initial() != '(':
			f.startsCell = true
		}
	}
	return fragments
}

func (r run) endsWith(text string) bool { return r.glyphs[len(r.glyphs)-1].text == text }

func (r run) isSign() bool { return len(r.glyphs) == 1 && unicode.Is(unicode.Sc, r.initial()) }

// fragments splits a line. On a page that draws spaces, a gap with no space parts cells.
func (l *line) fragments(spacesDrawn bool) []fragment {
	var all []fragment
	for _, r := range l.runs {
		for rest := r.glyphs; len(rest) > 0; {
			f := fragment{run: firstFragment(rest), startsCell: true}
			if n := len(all); n > 0 {
				before, first := all[n-1], &f.glyphs[0]
				gap := separator(&before.glyphs[len(before.glyphs)-1], first, first.spaced)
				tight := spacesDrawn && !first.spaced && gap == " " && f.apart(before.extent) > tightCellGap*f.size
				f.startsCell = (gap == "\t" || tight && !before.isTick()) && !l.isListItem(before, f, n)
			}
			all, rest = append(all, f), rest[len(f.glyphs):]
		}
	}
	return all
}

// isListItem reports whether two fragments, the last of n, are a list's mark and
// its text, and are all that the line has.
func (l *line) isListItem(mark, text fragment, n int) bool {
	last := l.runs[len(l.runs)-1]
	return n == 1 && mark.isListMark() && (text.apart(mark.extent) < cellGap*text.size || last.left <= text.left && text.apart(mark.extent) < 4*text.size && text.hasWord())
}

func firstFragment(glyphs []glyph) run {
	n, all := 1, glyphs[0].extent()
	for ; n < len(glyphs) && glyphs[n].x-all.right <= tightCellGap*glyphs[n].size; n++ {
		all.include(glyphs[n].extent())
	}
	return run{extent: all, glyphs: glyphs[:n]}
}

func (f fragment) isTick() bool { return f.glyphs[0].text == Unticked || f.glyphs[0].text == Ticked }

// isListMark reports whether a run is a bullet, or a number such as "2." or "4.1.3".
func (r run) isListMark() bool {
	last, dots := r.glyphs[len(r.glyphs)-1].text, 0
	for _, g := range r.glyphs {
		if g.text == "." {
			dots++
		}
	}
	return len(r.glyphs) <= 4 && (last == "." || last == ")") && !r.hasWord() || len(r.glyphs) == 1 && isBullet(r.initial()) ||
		len(r.glyphs) <= 8 && dots > 0 && r.isNumber()
}

// drawsSpaces tells a page that draws the spaces between its words from one
// that only leaves room for them, as TeX does.
func drawsSpaces(lines []*line) bool {
	drawn, left := 0, 0
	for _, l := range lines {
		for _, r := range l.runs {
			for i := 1; i < len(r.glyphs); i++ {
				g := &r.glyphs[i]
				switch gap := g.x - r.glyphs[i-1].right(); {
				case gap <= wordGap*g.size || gap > tightCellGap*g.size:
				case g.spaced:
					drawn++
				default:
					left++
				}
			}
		}
	}
	return drawn > 4*left
}

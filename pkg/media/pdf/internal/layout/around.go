package layout

import (
	"math"
	"slices"
)

// Rules need not enclose a table. Its header may stand above the first rule, its
// total below the last rule, and its labels to the left of all the rules.

// hasLabelsOf reports whether a table's rows open with figures, and their labels
// stand outside its rules. The whole table is then found by how its cells line up.
func (f *tableFinder) hasLabelsOf(s sheet) bool {
	const sample = 8
	rows, labelled := s[max(len(s)-sample, 0):], 0
	for _, row := range rows {
		first := row[0][0]
		if !first.isAmount() {
			continue
		}
		left := f.linesIn(Box{MinX: first.left - 30*first.size, MaxX: first.left - first.size, MinY: first.y - first.size, MaxY: first.y + first.size/3})
		if len(left) > 0 && left[0].runs[len(left[0].runs)-1].hasWord() {
			labelled++
		}
	}
	return 4*labelled >= 3*len(rows)
}

// withRowsAround widens a ruled box to the rows that stand above and below it,
// unless they are in another grid.
func (f *tableFinder) withRowsAround(b Box, others []*lattice) Box {
	within := f.linesIn(b)
	if len(within) == 0 {
		return b
	}
	belongs := func(r row, neighbour float64) bool {
		const step = 2.2
		isOthers := slices.ContainsFunc(others, func(l *lattice) bool { return !l.holds(b) && l.Contains(r.middle(), r.y) })
		fits := r.left > b.MinX-r.size && r.right < b.MaxX+r.size && (len(r.cells) > 1 || r.right-r.left < 0.6*b.Width())
		return math.Abs(r.y-neighbour) < step*r.size && fits && !r.isCaption() && !isOthers
	}
	above := f.linesIn(Box{MinX: b.MinX, MaxX: b.MaxX, MinY: b.MinY - mostHeadLines*within[0].size, MaxY: math.Nextafter(b.MinY, math.Inf(-1))})
	below := f.linesIn(Box{MinX: b.MinX, MaxX: b.MaxX, MinY: math.Nextafter(b.MaxY, math.Inf(1)), MaxY: math.Inf(1)})
	if head := findCells(above); lacksHead(findCells(within[:min(len(within), 2)]), head) {
		b.MinY = topOfHead(head, b, belongs)
	}
	last := within[len(within)-1].y
	for _, l := range below {
		r := newRow(l, l.fragments(false))
		if !belongs(r, last) || r.y-b.MaxY > 5*r.size {
			break
		}
		if last = r.y; r.hasAmountBeyondLabel() {
			b.MaxY = r.y
		}
	}
	return b
}

// lacksHead reports whether a table opens on figures, or on cells like those
// just above it.
func lacksHead(opening, above []row) bool {
	i := slices.IndexFunc(opening, func(r row) bool { return len(r.cells) > 1 })
	if i < 0 || len(above) == 0 {
		return false
	}
	return opening[i].hasAmountBeyondLabel() || slices.EqualFunc(opening[i].cells, above[len(above)-1].cells, extent.isFlush)
}

// topOfHead goes up from a box as far as the lines are headings of its columns.
func topOfHead(above []row, b Box, belongs func(r row, neighbour float64) bool) float64 {
	top, below, isHeaded := b.MinY, b.MinY+above[len(above)-1].size/2, false
	for _, r := range slices.Backward(above) {
		isTitle := isHeaded && len(r.cells) == 1 && r.left < b.MinX+0.25*b.Width()
		if !belongs(r, below) || isTitle {
			break
		}
		if below, isHeaded = r.y, isHeaded || len(r.cells) > 1; isHeaded {
			top = r.y - r.size
		}
	}
	return top
}

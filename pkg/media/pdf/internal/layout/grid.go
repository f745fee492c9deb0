package layout

import (
	"math"
	"slices"
	"sort"
)

// grid is a table whose columns are ruled.
type grid struct {
	*lattice
	// xs and ys are where its columns and its bands start and end.
	xs, ys []float64
}

// readGrid returns nil if the glyphs inside a lattice are no table.
func readGrid(l *lattice, glyphs []glyph, shades strokes) sheet {
	g := grid{lattice: l, xs: l.down.places(l.MinX, l.MaxX)}
	if len(g.xs) < 3 || len(g.xs) > maxColumns {
		return nil
	}
	g.ys = slices.Concat(l.across, shades.spanning(l.Box)).joined(snap).places(l.MinY, l.MaxY)
	rows := findCells(levelLines(cutAt(findRuns(glyphs), l.down), nil))
	g.addUnruledColumns(rows)
	bands := make([][]tier, len(g.ys)-1)
	for _, r := range rows {
		g.place(r, bands)
	}
	g.raiseMergedCells(bands)
	if s := findRows(bands, nil); s.isTable() && g.isRegular(s) {
		return s
	}
	return nil
}

// cutAt splits runs where a rule passes between two words.
func cutAt(runs []run, down strokes) (cut []run) {
	for _, r := range runs {
		crossing, start := down.between(r.left, r.right), 0
		for i := 1; i < len(r.glyphs) && len(crossing) > 0; i++ {
			before, g := &r.glyphs[i-1], &r.glyphs[i]
			if (g.spaced || g.x-before.right() > wordGap*g.size) && crossing.part(before.x+before.width/2, g.x+g.width/2, g.y-g.size/3) {
				cut, start = append(cut, newRun(r.glyphs[start:i])), i
			}
		}
		cut = append(cut, newRun(r.glyphs[start:]))
	}
	return cut
}

// interval returns which of the stretches between some places holds a given place.
func interval(places []float64, at float64) int {
	return min(max(sort.SearchFloat64s(places, at)-1, 0), len(places)-2)
}

// addUnruledColumns splits a ruled column whose lines have cells of their own, as
// where only groups of columns are ruled.
func (g *grid) addUnruledColumns(rows []row) {
	inColumn := make([][]row, len(g.xs)-1)
	for _, r := range rows {
		for rest := r.fragments; len(rest) > 0; {
			n, column := 1, interval(g.xs, rest[0].middle())
			for n < len(rest) && interval(g.xs, rest[n].middle()) == column {
				n++
			}
			inColumn[column], rest = append(inColumn[column], newRow(r.line, partFigures(rest[:n]))), rest[n:]
		}
	}
	for _, rows := range inColumn {
		columns := findColumns(rows)
		for i := 1; i < len(columns); i++ {
			if x := (columns[i-1].right + columns[i].left) / 2; isGutter(x, rows) {
				g.xs = append(g.xs, x)
			}
		}
	}
	slices.Sort(g.xs)
}

// isGutter tells the space between two columns from gaps in justified text, which
// other lines cross, and from the space after a list's marks.
func isGutter(x float64, rows []row) bool {
	parted, figures, crossed := 0, 0, 0
	for _, r := range rows {
		switch i := slices.IndexFunc(r.fragments, func(f fragment) bool { return f.right > x }); {
		case i < 0:
		case r.fragments[i].left < x || i > 0 && !r.fragments[i].startsCell:
			crossed++
		case i > 0 && (i > 1 || !r.fragments[0].isListMark() || r.fragments[i].isNumber()):
			if parted++; r.fragments[i].isAmount() {
				figures++
			}
		}
	}
	return figures > 1 && figures > crossed || parted > 1 && 4*crossed < parted
}

// place adds a line's fragments to the band that they stand in.
func (g *grid) place(r row, bands [][]tier) {
	t := tier{extent: r.extent}
	for rest := r.fragments; len(rest) > 0; {
		first, last := g.span(rest[0].middle(), rest[0].y-rest[0].size/3)
		n := 1
		for n < len(rest) && interval(g.xs, rest[n].middle()) <= last {
			n++
		}
		g.placeInSpan(&t, newRow(r.line, g.partAtColumns(partFigures(rest[:n]))), first, last)
		rest = rest[n:]
	}
	band := interval(g.ys, r.y-r.size/3)
	bands[band] = append(bands[band], t)
}

// partAtColumns makes cells of fragments that each keep to a column of their own.
func (g *grid) partAtColumns(fragments []fragment) []fragment {
	for i := 1; i < len(fragments); i++ {
		before, f := fragments[i-1], &fragments[i]
		column := interval(g.xs, f.middle())
		isWide := f.apart(before.extent) > 0.65*f.size && !before.isSign()
		f.startsCell = f.startsCell || isWide && interval(g.xs, before.middle()) < column
	}
	return fragments
}

// placeInSpan places what stands in columns that no rule parts. That is one
// merged cell, unless it has gaps or is a figure in a column.
func (g *grid) placeInSpan(t *tier, r row, first, last int) {
	all := r.cells[0]
	crosses, isCentred, isText := interval(g.xs, all.left) < interval(g.xs, all.right), g.isCentred(all, first, last), !r.fragments[0].isNumber()
	isMerged := crosses && isCentred && isText
	if g.isRuledSomewhere(first, last) {
		isMerged = crosses || isCentred || isText
	}
	if len(r.cells) == 1 && isMerged {
		for _, f := range r.fragments {
			t.add(f.run, first, last)
		}
		t.entries[len(t.entries)-1].merged = true
		return
	}
	cell := -1
	for _, f := range r.fragments {
		if f.startsCell {
			cell++
		}
		c := r.cells[cell]
		slack := min(c.size, (c.right-c.left)/2)
		t.add(f.run, interval(g.xs, c.left+slack), interval(g.xs, c.right-slack))
	}
}

// isRuledSomewhere reports whether rules part some columns over much of the
// table's height, so that their absence means a merged cell.
func (g *grid) isRuledSomewhere(first, last int) bool {
	for _, x := range g.xs[first+1 : last+1] {
		length := 0.0
		for _, s := range g.down.between(x-snap, x+snap) {
			length += s.to - s.from
		}
		if length < 0.3*g.Height() {
			return false
		}
	}
	return true
}

// span returns the columns around a point that no rule parts there.
func (g *grid) span(x, y float64) (first, last int) {
	isRuled := func(i int) bool { return g.down.part(g.xs[i]-snap, g.xs[i]+snap, y) }
	first = interval(g.xs, x)
	for last = first; last < len(g.xs)-2 && !isRuled(last+1); {
		last++
	}
	for first > 0 && !isRuled(first) {
		first--
	}
	return first, last
}

func (g *grid) isCentred(e extent, first, last int) bool {
	return math.Abs(e.middle()-(g.xs[first]+g.xs[last+1])/2) < e.size
}

// maxCellLines is the most lines in a cell. A box with more lines is a frame around a column of the page.
const maxCellLines = 40

// isRegular tells a table from a form or a chart, whose rules line up with few
// others and enclose little.
func (g *grid) isRegular(s sheet) bool {
	columns := map[int]bool{}
	for _, c := range s.cells() {
		if columns[c[0].first] = true; len(c) > maxCellLines {
			return false
		}
	}
	fullest := len(slices.MaxFunc(s, func(a, b []cell) int { return len(a) - len(b) }))
	return 3*fullest >= 2*len(columns) && 2*len(columns) >= len(g.xs)-1 && 4*len(s) >= len(g.ys)-1
}

package layout

import "slices"

// maxTables bounds the tables that are tried on one page.
const maxTables = 200

// takeTables takes out of a page's glyphs the tables that its rules or its tags
// mark. It returns the tables as text, and the glyphs that are left.
func takeTables(glyphs []glyph, d view, figures []figure) (tables []*line, rest []glyph) {
	f, shades := tableFinder{glyphs: glyphs}, edges(d.Shapes)
	grids := slices.DeleteFunc(slices.Clone(d.lattices), func(l *lattice) bool {
		return l.Height() < 12 || len(l.down.places(l.MinX, l.MaxX)) < 3 || isPlot(l.Box, figures)
	})
	grids = grids[:min(len(grids), maxTables)]
	for i, l := range grids {
		box := f.withRowsAround(l.Box, grids[i+1:])
		f.try(inside(box), func(glyphs []glyph) sheet { return readGrid(&lattice{box, l.across, l.down}, glyphs, shades) })
	}
	for _, table := range taggedTables(f.glyphs) {
		f.try(func(g *glyph) bool { return g.table() == table }, readTagged)
	}
	across := slices.Concat(d.across, shades).joined(snap)
	for _, stack := range findStacks(across) {
		for _, box := range tabularRuns(stack, f.linesIn(stack[0].Union(stack[len(stack)-1]))) {
			if !isPlot(box, figures) && f.tries < maxTables {
				box = f.withRowsAround(box, nil)
				f.try(inside(box), func(glyphs []glyph) sheet { return readStack(box, glyphs, across) })
			}
		}
	}
	return f.tables, f.glyphs
}

type tableFinder struct {
	tables []*line
	tries  int
	// glyphs are those that are in no table yet. runs caches their runs.
	glyphs []glyph
	runs   []run
}

// try takes some glyphs for a table, if they read as one.
func (f *tableFinder) try(belongs func(*glyph) bool, read func([]glyph) sheet) {
	if f.tries++; f.tries > maxTables {
		return
	}
	if s := read(selected(f.glyphs, belongs)); s.isTable() && !s.joinsFigures() && !f.hasLabelsOf(s) {
		f.tables, f.glyphs, f.runs = append(f.tables, s.line()), without(f.glyphs, belongs), nil
	}
}

func inside(b Box) func(*glyph) bool {
	return func(g *glyph) bool { return b.Contains(g.centre()) }
}

// linesIn returns the runs that reach into a box, as lines from the top down.
func (f *tableFinder) linesIn(b Box) []*line {
	if f.runs == nil {
		f.runs = findRuns(f.glyphs)
	}
	var runs []run
	for _, r := range f.runs {
		if b.touches(Box{MinX: r.left, MaxX: r.right, MinY: r.y - r.size/3, MaxY: r.y - r.size/3}) {
			runs = append(runs, r)
		}
	}
	return levelLines(runs, nil)
}

func taggedTables(glyphs []glyph) (tables []*TaggedTable) {
	for i := range glyphs {
		if t := glyphs[i].table(); t != nil && len(tables) < maxTables && !slices.Contains(tables, t) {
			tables = append(tables, t)
		}
	}
	return tables
}

func selected(glyphs []glyph, belongs func(*glyph) bool) (chosen []glyph) {
	n := 0
	for i := range glyphs {
		if belongs(&glyphs[i]) {
			n++
		}
	}
	chosen = make([]glyph, 0, n)
	for i := 0; len(chosen) < n; i++ {
		if belongs(&glyphs[i]) {
			chosen = append(chosen, glyphs[i])
		}
	}
	return chosen
}

// without works in place.
func without(glyphs []glyph, belongs func(*glyph) bool) []glyph {
	kept := glyphs[:0]
	for i := range glyphs {
		if !belongs(&glyphs[i]) {
			kept = append(kept, glyphs[i])
		}
	}
	return kept
}

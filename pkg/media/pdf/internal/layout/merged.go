package layout

import "slices"

// raiseMergedCells moves the text of a cell that spans several bands to the
// first of those bands, and marks the cell as merged in the others.
func (g *grid) raiseMergedCells(bands [][]tier) {
	type place struct{ band, column int }
	type merged struct {
		place
		entries cell
		lowest  int
	}
	var all []*merged
	at := map[place]*merged{}
	for b, band := range bands {
		for _, t := range band {
			for _, e := range t.entries {
				p := place{band: b, column: e.first}
				for p.band > 0 && b-p.band < maxArranged && !g.isParted(p.band, e.middle()) {
					p.band--
				}
				if at[p] == nil {
					at[p] = &merged{place: p}
					all = append(all, at[p])
				}
				at[p].entries, at[p].lowest = append(at[p].entries, e), b
			}
		}
	}
	for _, m := range all {
		end := m.lowest + 1
		for end < len(bands) && !g.isParted(end, m.entries[0].middle()) {
			end++
		}
		spanned := slices.DeleteFunc(slices.Clone(bands[m.band:end]), func(band []tier) bool { return len(band) == 0 })
		isTaken := slices.ContainsFunc(spanned, m.entries.hasRival)
		if len(spanned) < 2 || isTaken || !m.entries.isOneText() {
			continue
		}
		text := m.entries[0]
		text.below = m.entries[1:]
		for _, band := range spanned {
			for i := range band {
				band[i].entries = slices.DeleteFunc(band[i].entries, m.entries.has)
			}
			if top := slices.IndexFunc(band, func(t tier) bool { return len(t.entries) > 0 }); top >= 0 || text.below != nil {
				band[max(top, 0)].insert(text)
				text = text.mergedUp()
			}
		}
	}
	for b := range bands {
		bands[b] = slices.DeleteFunc(bands[b], func(t tier) bool { return len(t.entries) == 0 })
	}
}

// isParted reports whether a band's top is ruled at a place, or is only a shade's edge.
func (g *grid) isParted(band int, x float64) bool {
	low, high := g.ys[band]-snap, g.ys[band]+snap
	return g.across.part(low, high, x) || len(g.across.between(low, high)) == 0
}

// hasRival reports whether a band has other text in the cell's columns.
func (c cell) hasRival(band []tier) bool {
	return slices.ContainsFunc(band, func(t tier) bool {
		return slices.ContainsFunc(t.entries, func(e entry) bool { return e.shares(c[0]) && !c.has(e) })
	})
}

func (c cell) has(e entry) bool {
	return slices.ContainsFunc(c, func(own entry) bool { return own.line == e.line })
}

// isOneText tells the lines of one cell from the cells of a column that has no
// rules across it.
func (c cell) isOneText() bool {
	const fewLines = 4
	midway := 0
	for i := 1; i < len(c); i++ {
		if c[i].y-c[i-1].y > 1.7*c[i].size || c[i].isAmount() && c[i-1].isAmount() {
			return false
		}
		if c[i].startsMidway() {
			midway++
		}
	}
	return len(c) <= fewLines || len(c) <= maxCellLines && 2*midway >= len(c)
}

package layout

import (
	"math"
	"slices"
)

// A PDF has nothing where a table has an empty cell. So that a credit does not
// read as a debit, each cell is given as many tabs as bring it to its column.

const (
	maxColumns = 64
	// maxWrapped is how many lines of one cell may stand between two rows.
	maxWrapped = 12
)

// band is the stretch of the page that a column's cells cover.
type band struct {
	extent
	latest      extent // its lowest cell so far
	first, last int    // the lines of the table that its cells are on
}

// table is lines that follow one another, and whose cells stand in columns.
type table struct {
	rows    []row
	columns []band
	filled  int // how many rows have set its columns
	fullest int // the most cells in a row
	// bottom is its lowest baseline, and leading the longest step down to one.
	bottom, leading float64
}

// alignTables sets the tabs of every line that is part of a table.
func alignTables(lines []*line) {
	if len(lines) > maxArranged {
		return
	}
	for rows := findCells(lines); len(rows) > 0; {
		t := tableAt(rows)
		t.joinHeads()
		// The labels of a chart or a map scatter over more columns than they fill.
		if len(t.rows) > 1 && len(t.columns) <= t.fullest+2 {
			leftwards := readsLeftwards(lines[len(lines)-len(rows):][:len(t.rows)])
			for _, r := range t.rows {
				t.align(r, leftwards)
			}
		}
		rows = rows[max(len(t.rows), 1):]
	}
}

// tableAt returns the table that starts at the first row, which may be empty.
func tableAt(rows []row) table {
	t := table{bottom: rows[0].y}
	for i, r := range rows {
		switch {
		case len(r.cells) > maxColumns, len(t.columns) > maxColumns, i > len(t.rows)+maxWrapped:
			return t
		case i == 0 && len(rows) > 1 && r.groups(rows[1]):
			if corner := r.cells[0]; corner.right < rows[1].left {
				t.columns = []band{{extent: corner, latest: corner}}
			}
			t.rows = rows[:1]
		case len(r.cells) > 1 && (t.filled == 0 || t.accepts(r, rows[i-1])):
			t.add(r, i)
			t.rows = rows[:i+1]
		case len(r.cells) > 1, i == 0, !t.isNear(r, rows[i-1]):
			return t
		case i == len(t.rows) && t.columnOf(r.extent) > 0 && len(t.under(r.extent)) <= 1:
			t.rows = rows[:i+1] // the rest of a cell that wraps, or a cell alone in its row
		}
		t.leading, t.bottom = max(t.leading, r.y-t.bottom), max(t.bottom, r.y)
	}
	return t
}

// isNear reports whether a row is just below the table, or back up beside a
// cell that wrapped.
func (t *table) isNear(r, before row) bool {
	drop := (r.y - t.bottom) / r.size
	return drop < 3.5 && drop > -1.5*maxWrapped && (r.y > before.y || r.left > before.right)
}

// accepts reports whether a row is of this table, rather than of the next. The
// further it stands from the last, the better it has to fit.
func (t *table) accepts(r, before row) bool {
	placed, flush, fits := t.fit(r)
	near, below := t.isNear(r, before), r.y > before.y
	setApart := t.filled > 1 && r.y-t.bottom > 1.5*max(t.leading, r.size)
	afterLabel := below && len(before.cells) == 1 && t.columnOf(before.extent) == 0
	switch {
	case !fits:
		return false
	case 2*flush > len(r.cells):
		return near || below
	case !near:
		return false
	case setApart, afterLabel:
		// The next table would open with headings, and under a caption.
		afterEmptyRow := afterLabel && before.isFlush(t.columns[0].latest) && len(t.under(before.extent)) == 1 && 2*flush == len(r.cells)
		return flush > 0 && r.hasAmount() || afterEmptyRow
	}
	underHead := t.filled == 1 && len(r.cells) <= t.fullest+1
	return 2*placed >= len(r.cells) || flush > 0 || underHead || !below
}

// fit counts a row's cells that are in a column, and that are flush with the
// cell above. A row does not fit if two are in one column.
func (t *table) fit(r row) (placed, flush int, fits bool) {
	previous := -1
	for _, cell := range r.cells {
		under := t.under(cell)
		if len(under) == 0 {
			continue
		}
		if under[0] == previous {
			return 0, 0, false
		}
		placed, previous = placed+1, under[0]
		if len(under) == 1 && cell.isFlush(t.columns[under[0]].latest) {
			flush++
		}
	}
	return placed, flush, true
}

// isFlush reports whether two cells share an edge or a centre.
func (e extent) isFlush(other extent) bool {
	left, right := e.left-other.left, e.right-other.right
	return min(math.Abs(left), math.Abs(right), math.Abs(left+right)/2) < 0.2*e.size
}

// add widens the columns to hold a row. A cell that spans several widens none.
func (t *table) add(r row, number int) {
	t.filled, t.fullest = t.filled+1, max(t.fullest, len(r.cells))
	for _, cell := range r.cells {
		switch under := t.under(cell); len(under) {
		case 0:
			t.columns = slices.Insert(t.columns, t.firstAfter(cell.left), band{extent: cell, latest: cell, first: number, last: number})
		case 1:
			c := &t.columns[under[0]]
			c.include(cell)
			c.latest, c.last = cell, number
		}
	}
}

// align puts tabs before each of a row's fragments that starts a column.
func (t *table) align(r row, leftwards bool) {
	first := t.columnOf(r.fragments[0].extent)
	at := first
	for _, p := range r.fragments[1:] {
		next := t.columnOf(p.extent)
		if p.startsCell || next > at && len(r.cells) > 1 && len(t.under(p.extent)) == 1 {
			tabs := max(next-at, 1)
			p.glyphs[0].tabs, at = uint8(tabs), at+tabs
		}
	}
	switch {
	case len(r.cells) == 1 && len(t.under(r.extent)) > 1: // a caption
	case leftwards:
		r.skipped, r.leftwards = len(t.columns)-1-at, true
	default:
		r.skipped = first
	}
}

// under returns the columns that some text overlaps.
func (t *table) under(e extent) (columns []int) {
	for i := t.firstAfter(e.left); i < len(t.columns) && t.columns[i].left < e.right; i++ {
		columns = append(columns, i)
	}
	return columns
}

// columnOf returns the first column that some text overlaps, or else the nearest.
func (t *table) columnOf(e extent) int {
	i := t.firstAfter(e.left)
	if i == len(t.columns) || i > 0 && e.left-t.columns[i-1].right < t.columns[i].left-e.right {
		return i - 1
	}
	return i
}

// firstAfter returns the first column that reaches beyond a place.
func (t *table) firstAfter(x float64) int {
	if i := slices.IndexFunc(t.columns, func(c band) bool { return c.right > x }); i >= 0 {
		return i
	}
	return len(t.columns)
}

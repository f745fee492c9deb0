package layout

import (
	"math"
	"slices"
)

// A table with no rules and no tags shows only by how its cells line up.

// maxWrapped is how many lines of one cell may stand between two rows.
const maxWrapped = 12

// table is lines that follow one another, and whose cells stand in columns.
type table struct {
	rows    []row
	columns bands
	filled  int // how many rows have set its columns
	fullest int // the most cells in a row
	// bottom is its lowest baseline, and leading the longest step down to one.
	bottom, leading float64
}

// writeTables replaces the lines of each table with one line that holds its text.
func writeTables(lines []*line, across strokes) (written []*line) {
	if len(lines) > maxArranged {
		return lines
	}
	rows := findCells(joinWrappedRows(fetchLabels(lines)))
	done := 0
	for at := 0; at < len(rows); {
		t := tableAt(rows[at:])
		start, end := at, at+len(t.rows)
		if at = max(end, at+1); len(t.rows) < 2 || len(t.columns) == 0 || t.isCode() {
			continue
		}
		for first := max(done, start-mostHeadLines); start > first && t.isHead(rows[start-1], rows[start]); {
			start--
		}
		for end < len(rows) && t.isTail(rows[end], rows[end-1]) {
			end++
		}
		if s := readUnruled(rows[start:end], across); s.isTable() {
			written, done, at = append(appendPlain(written, rows[done:start]), s.line()), end, end
		}
	}
	return appendPlain(written, rows[done:])
}

func appendPlain(lines []*line, rows []row) []*line {
	for _, r := range rows {
		lines = append(lines, r.line)
	}
	return lines
}

func readUnruled(rows []row, across strokes) sheet {
	var runs []run
	continued := map[float64]bool{}
	for _, r := range rows {
		runs, continued[r.y] = append(runs, r.runs...), r.continued
	}
	level := make([]row, 0, len(rows))
	for _, l := range levelLines(runs, continued) {
		level = append(level, newRow(l, partFigures(l.fragments(rows[0].spacesDrawn))))
	}
	columns := findColumns(level)
	if !columns.fit(level) {
		return nil
	}
	return readColumns(level, columns, across)
}

// isCode reports whether the rows are typewritten and hold no figures. Their
// lines and indents then matter as they are.
func (t *table) isCode() bool {
	return !slices.ContainsFunc(t.rows, func(r row) bool { return r.pitch() == 0 || r.hasAmount() })
}

// isHead reports whether a line before the table's first row heads some of its columns.
func (t *table) isHead(r, next row) bool {
	drop := (t.rows[0].y - r.y) / r.size
	return !r.hasAmount() && math.Abs(next.y-r.y) < 1.6*r.size && drop > -2 && !r.prose && !r.loose &&
		r.left > t.columns[0].right && r.right < t.columns[len(t.columns)-1].right+2*r.size && r.size < 1.15*next.size
}

// isTail reports whether a line after the table's last row is the rest of its label.
func (t *table) isTail(r, before row) bool {
	drop := (r.y - before.y) / r.size
	return len(r.cells) == 1 && drop > 0 && drop < 1.4 && t.columns.count(r.extent) == 1 && r.startsMidway()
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
				t.columns = bands{{extent: corner, latest: corner}}
			}
			t.rows = rows[:1]
		case len(r.cells) > 1 && (t.filled == 0 || t.accepts(r, rows[i-1])):
			t.columns, t.filled, t.fullest = t.columns.add(r, i), t.filled+1, max(t.fullest, len(r.cells))
			t.rows = rows[:i+1]
		case len(r.cells) > 1, i == 0, r.loose, r.isCaption(), !t.isNear(r, rows[i-1]), t.isProse(r):
			return t
		case i == len(t.rows) && (r.continued || t.columns.of(r.extent) > 0 && t.columns.count(r.extent) <= 1):
			t.rows = rows[:i+1] // the rest of a cell that wraps, or a cell alone in its row
		}
		t.leading, t.bottom = max(t.leading, r.y-t.bottom), max(t.bottom, r.y)
	}
	return t
}

// isProse reports whether a line is of a paragraph that runs across the columns.
func (t *table) isProse(r row) bool { return r.prose && t.columns.count(r.extent) > 1 }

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
	afterLabel := below && len(before.cells) == 1 && t.columns.of(before.extent) == 0
	switch {
	case !fits:
		return false
	case 2*flush > len(r.cells):
		return near || below
	case !near:
		return false
	case setApart, afterLabel:
		// The next table would open with headings, and under a caption.
		afterEmptyRow := afterLabel && before.isFlush(t.columns[0].latest) && t.columns.count(before.extent) == 1 && 2*flush == len(r.cells)
		return flush > 0 && r.hasAmount() || afterEmptyRow
	}
	underHead := t.filled == 1 && len(r.cells) <= t.fullest+1
	return 2*placed >= len(r.cells) || flush > 0 || underHead || !below
}

// fit counts a row's cells that are in a column, and that are flush with the
// cell above. A row does not fit if two of its cells are in one column.
func (t *table) fit(r row) (placed, flush int, fits bool) {
	previous := -1
	for _, cell := range r.cells {
		first, last := t.columns.under(cell)
		if last < first {
			continue
		}
		if first == previous {
			return 0, 0, false
		}
		placed, previous = placed+1, first
		if last == first && cell.isFlush(t.columns[first].latest) {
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

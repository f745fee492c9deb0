package table

import (
	"slices"
	"strings"
)

// split gives each of the tables that stand below or beside one another a grid
// of its own. Tables are parted only by empty rows or columns, and only where a
// new header follows, since people also leave gaps inside one table.
func (g *grid) split() (parts []*grid) {
	for _, band := range g.splitDown() {
		for _, side := range band.splitAcross() {
			parts = append(parts, side.splitDown()...)
		}
	}
	return parts
}

// splitDown parts tables that stand below one another.
func (g *grid) splitDown() []*grid {
	const mostTables, mostTitleRows = 50, 3
	var starts []int
	var header, data []string // the first two rows of the table above
	for start := 0; start < len(g.numbers) && g.header == nil; start++ {
		if start > 0 && g.follows(start) {
			continue
		}
		at := start
		for at < min(start+mostTitleRows, len(g.numbers)-1) && countFilled(g.row(int32(at))) == 1 {
			at++
		}
		if !g.follows(at + 1) {
			continue
		}
		names, next := g.row(int32(at)), g.row(int32(at+1))
		switch {
		case !isWords(names) || slices.Equal(names, header):
			continue
		case header == nil:
			// Details such as a title and a date, above a wider table, are no table.
			if !g.follows(at+2) || isDetail(names) && countFilled(names) < len(g.columns) {
				continue
			}
		case (namesValues(names, next) || isUnlike(names, next, header, data)) && !g.recurs(at, header):
			starts = append(starts, start)
		default:
			continue
		}
		header, data, start = names, next, at
	}
	if len(starts) >= mostTables {
		g.note("There seem to be %d tables below one another, which is too many to keep apart, so a sum or a count mixes them.", len(starts)+1)
	}
	if len(starts) == 0 || len(starts) >= mostTables {
		return []*grid{g}
	}
	var parts []*grid
	from := 0
	for _, to := range append(starts, len(g.numbers)) {
		parts, from = append(parts, g.part(from, to, 0, len(g.columns))), to
	}
	return parts
}

// follows reports whether there is a row i, with no empty row above it.
func (g *grid) follows(i int) bool { return i < len(g.numbers) && g.gap(i-1, i) == 0 }

// isWords reports whether a row could name several columns. Years name columns
// too, if they count up.
func isWords(record []string) bool {
	var years []string
	for _, text := range record {
		if isYear(text) {
			years = append(years, text)
		} else if isValue(text) || isPlaceholder(text) {
			return false
		}
	}
	for i := 1; i < len(years); i++ {
		year, _ := parseNumber(years[i])
		if before, _ := parseNumber(years[i-1]); year.value != before.value+1 {
			return false
		}
	}
	return len(years) != 1 && countFilled(record) > 1
}

// isUnlike reports whether two rows cannot go on with a table, given its header
// and its first row of data: both fill a column that the table does not have, or
// have a word or a year where it has other values.
func isUnlike(names, next, header, data []string) bool {
	for i, name := range names {
		if name == "" || next[i] == "" {
			continue
		}
		if header[i] == "" && data[i] == "" || isValue(data[i]) && (!isValue(next[i]) || isYear(name) && !isYear(data[i])) {
			return true
		}
	}
	return false
}

// recurs reports whether a cell of a row is also in a row nearby, as "pending"
// is in a column of amounts. The row is then data. A name may repeat in the
// header above, and in a row that comes after a gap or a title.
func (g *grid) recurs(at int, header []string) bool {
	for j, column := range g.columns {
		name := column.at(at)
		for i := max(at-sampleRows, 1); i < min(at+sampleRows, len(g.numbers)) && name != "" && name != header[j]; i++ {
			if i != at && column.at(i) == name && g.follows(i) && countFilled(g.row(int32(i-1))) > 1 {
				return true
			}
		}
	}
	return false
}

// splitAcross parts tables that stand side by side.
func (g *grid) splitAcross() []*grid {
	var sides []*grid
	var starts []int
	last := -1
	for i, column := range g.columns {
		if column.text.Len() == 0 {
			continue
		}
		if last < 0 || g.placeOf(i) > g.placeOf(last)+1 {
			starts = append(starts, i)
		}
		last = i
	}
	if len(starts) < 2 || g.header != nil {
		return []*grid{g}
	}
	starts = append(starts, len(g.columns))
	from, left := 0, g.part(0, len(g.numbers), 0, starts[1])
	for i := 1; i+1 < len(starts); i++ {
		if right := g.part(0, len(g.numbers), starts[i], starts[i+1]); right.standsApartFrom(left) {
			sides, from, left = append(sides, g.part(0, len(g.numbers), from, starts[i])), starts[i], right
		}
	}
	if len(sides) == 0 {
		return []*grid{g}
	}
	return append(sides, g.part(0, len(g.numbers), from, len(g.columns)))
}

// standsApartFrom reports whether a grid is a table whose rows do not go on from
// those to its left: its header is on another row, or it has labels of its own
// and ends on another row.
func (g *grid) standsApartFrom(left *grid) bool {
	if len(g.columns) < 2 || len(left.columns) < 2 || len(g.numbers) < 3 || len(left.numbers) < 3 {
		return false
	}
	at, leftAt := g.findHeader(), left.findHeader()
	if !g.follows(int(at)+1) || !g.follows(int(at)+2) {
		return false
	}
	names, next := g.row(at), g.row(at+1)
	if !isWords(names) || !namesValues(names, next) {
		return false
	}
	// A header of two rows can put the names of one side a row lower.
	if step := g.numbers[at] - left.numbers[leftAt]; step > 1 || step < -1 {
		return true
	}
	last := len(g.numbers) - 1
	hasGaps := int(g.numbers[last]-g.numbers[at]) > last-int(at)
	step := g.numbers[last] - left.numbers[len(left.numbers)-1]
	return next[0] != "" && !isValue(next[0]) && !hasGaps && (step > 1 || step < -1)
}

// placeOf gives a column's number in its sheet or file.
func (g *grid) placeOf(column int) int32 {
	if g.columnNumbers == nil {
		return int32(column + 1)
	}
	return g.columnNumbers[column]
}

// part copies some rows and columns, without those that are empty there.
func (g *grid) part(top, bottom, left, right int) *grid {
	p := &grid{rowWord: g.rowWord, lineBreaks: g.lineBreaks, decimalComma: g.decimalComma, notes: slices.Clone(g.notes)}
	var rows []int
	for i := top; i < bottom; i++ {
		if slices.ContainsFunc(g.columns[left:right], func(c *cells) bool { return c.at(i) != "" }) {
			rows, p.numbers = append(rows, i), append(p.numbers, g.numbers[i])
		}
	}
	for j := left; j < right; j++ {
		column := &cells{}
		for _, i := range rows {
			column.add(g.columns[j].at(i))
		}
		if column.text.Len() > 0 {
			p.columns, p.columnNumbers = append(p.columns, column), append(p.columnNumbers, g.placeOf(j))
		}
	}
	// Rows that keep all their columns can still be checked for missing cells.
	if g.widths != nil && len(p.columns) == len(g.columns) {
		p.widths = g.widths[top:bottom]
	}
	return p
}

// tablesOfParts reads all the tables of a grid. The longest gets the name, and
// the others get it with a number.
func (g *grid) tablesOfParts(name string, taken names) (tables []*Table) {
	const mostNamed = 6
	parts := g.split()
	if len(parts) == 1 {
		return g.tables(name, taken)
	}
	longest := slices.MaxFunc(parts, func(a, b *grid) int { return len(a.numbers) - len(b.numbers) })
	own, listed := make([]string, len(parts)), []string{}
	for i, p := range parts {
		if own[i] = name; p != longest {
			own[i] = taken.add(name)
		}
		if i < mostNamed {
			listed = append(listed, Quote(own[i])+" from "+p.places([]int32{0}))
		} else if i == mostNamed {
			listed = append(listed, "and more")
		}
	}
	for i, p := range parts {
		p.note("There seem to be %d tables, which are kept apart: %s.", len(parts), strings.Join(listed, ", "))
		tables = append(tables, p.tables(own[i], taken)...)
	}
	return tables
}

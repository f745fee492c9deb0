package table

import (
	"fmt"
	"slices"
	"strings"
)

// layOut tells the header and the rows of data from what stands around them.
func (g *grid) layOut() (header []string, rows []int32) {
	rows = make([]int32, len(g.numbers))
	for i := range rows {
		rows[i] = int32(i)
	}
	if g.header != nil {
		return asNames(g.header), rows
	}

	at := g.findHeader()
	if at > 0 {
		g.note("Text above the table is left out: %s, from %s.", g.places(rows[:at]), Quote(firstFilled(g.row(0))))
	}
	header, rows = g.row(at), rows[at:]
	if len(rows) > 1 && isData(header, g.row(at+1)) {
		g.note("The table seems to have no header, so its columns are numbered, and %s counts as data.", g.places(rows[:1]))
		return make([]string, len(header)), g.withoutFooter(rows)
	}
	if rows = rows[1:]; len(rows) > 1 && isUnits(g.row(rows[0]), g.row(rows[1])) {
		g.note("The units under the header are left out: %s, with %s.", g.places(rows[:1]), Quote(strings.Join(strings.Fields(strings.Join(g.row(rows[0]), " ")), " ")))
		rows = rows[1:]
	}
	rows = g.withoutFooter(g.withoutRepeats(header, rows))
	g.checkWidths(at, rows)
	return asNames(header), rows
}

func asNames(header []string) []string {
	const mostChars = 200
	for i, name := range header {
		header[i] = fmt.Sprintf("%.*s", mostChars, strings.Join(strings.Fields(clean(name)), " "))
	}
	return header
}

// sampleRows is how many rows are looked at for the header.
const sampleRows = 60

// findHeader passes over titles, details of an export, and names of groups of columns.
func (g *grid) findHeader() int32 {
	var sample [][]string
	var filled []int
	for i := range min(len(g.numbers), sampleRows) {
		sample = append(sample, g.row(int32(i)))
		filled = append(filled, countFilled(sample[i]))
	}
	later := slices.Sorted(slices.Values(filled[len(filled)/2:]))
	usual := later[len(later)/2]
	// A header may lack the name of a first column that labels the rows.
	lacksCorner := func(i int) bool { return sample[i][0] == "" && filled[i] == len(g.columns)-1 }

	best := 0
	for 5*filled[best] < 3*usual && !lacksCorner(best) {
		best++
	}
	// Until the data starts, a fuller row of words is a better header.
	for i := best + 1; i+1 < len(sample) && !lacksCorner(best); i++ {
		if slices.ContainsFunc(sample[i], isValue) {
			if filled[i] >= usual {
				break
			}
			continue
		}
		setApart := g.gap(i-1, i) > g.gap(i, i+1) || isDetail(sample[best])
		if fuller := filled[i] - filled[best]; fuller >= filled[best] || namesValues(sample[i], sample[i+1]) && (fuller > 0 || fuller == 0 && setApart) {
			best = i
		}
	}
	return int32(best)
}

// isDetail is true of a row such as "Exported, 2025-03-04", "Source:, Shop" or a comment.
func isDetail(record []string) bool {
	first := firstFilled(record)
	return countFilled(record) == 2 && slices.ContainsFunc(record, isValue) || strings.HasSuffix(first, ":") || strings.HasPrefix(first, "# ")
}

// kindOf gives Real for any number, Date, or else Text.
func kindOf(text string) Type {
	if _, ok := parseNumber(text); ok {
		return Real
	}
	if _, ok := parseDate(text); ok {
		return Date
	}
	return Text
}

func isValue(text string) bool { return kindOf(text) != Text }

// namesValues reports whether a row has a word where the next has a number or a date.
func namesValues(record, next []string) bool {
	for i, text := range record {
		if text != "" && !isValue(text) && !isPlaceholder(text) && isValue(next[i]) {
			return true
		}
	}
	return false
}

// isData reports whether a first row is like the next. Years name columns too.
func isData(first, next []string) bool {
	if first[0] == "" && next[0] != "" || namesValues(first, next) {
		return false
	}
	for i, text := range first {
		if isValue(text) && !isYear(text) && kindOf(text) == kindOf(next[i]) {
			return true
		}
	}
	return false
}

func isYear(text string) bool { return len(text) == 4 && "1900" <= text && text <= "2100" }

// isUnits reports whether a row only gives the units of the numbers in the next.
func isUnits(record, next []string) (found bool) {
	for i, text := range record {
		switch bare := strings.Trim(text, "()[]"); {
		case text == "" || text == "-":
		case isValue(text) || !isValue(next[i]):
			return false
		case bare != text || isUnit(bare):
			found = true
		}
	}
	return found
}

// withoutRepeats drops the headers of exports that were joined.
func (g *grid) withoutRepeats(header []string, rows []int32) []int32 {
	var repeats []int32
	rows = slices.DeleteFunc(rows, func(row int32) bool {
		for i, column := range g.columns {
			if column.at(int(row)) != header[i] {
				return false
			}
		}
		repeats = append(repeats, row)
		return true
	})
	if len(repeats) > 0 {
		g.note("Repeats of the header are left out: %s.", g.places(repeats))
	}
	return rows
}

// withoutFooter drops remarks such as "Source: …", which have one cell of words
// and are set apart from the table: by an empty row, or by having no other fields.
func (g *grid) withoutFooter(rows []int32) []int32 {
	const mostRows = 20
	end := len(rows)
	for i := end - 1; i > 0 && i >= len(rows)-mostRows && len(g.columns) > 1; i-- {
		record := g.row(rows[i])
		if countFilled(record) > 1 || isValue(firstFilled(record)) {
			break
		}
		afterGap := g.gap(int(rows[i-1]), int(rows[i])) > 0
		if countFilled(g.row(rows[0])) > 1 && (afterGap || g.widths != nil && g.widths[rows[i]] == 1) {
			end = i
		}
	}
	if end < len(rows) {
		g.note("Text below the table is left out: %s, from %s.", g.places(rows[end:]), Quote(firstFilled(g.row(rows[end]))))
	}
	return rows[:end]
}

// checkWidths points out rows whose cells may stand under the wrong names.
func (g *grid) checkWidths(header int32, rows []int32) {
	if g.widths == nil {
		return
	}
	named := int32(len(g.columns))
	for g.columns[named-1].at(int(header)) == "" {
		named--
	}
	var uneven []int32
	for _, row := range rows {
		if width := g.widths[row]; width < named || width > g.widths[header] && countFilled(g.row(row)[named:]) > 0 {
			uneven = append(uneven, row)
		}
	}
	if len(uneven) > 0 {
		g.note("Some rows have more or fewer cells than the header, so their values may be in the wrong columns: %s.", g.places(uneven))
	}
}

package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// reading is a column whose type is being found. Its Text gives the cells as
// they are written.
type reading struct {
	*Column
	grid *grid
	// place has the number of each row.
	place []int32

	filled, placeholders, booleans int
	isoDates                       int
	marks                          [unsureComma + 1]cellCount
	orders                         [unsureOrder + 1]cellCount
	numeric, dated                 cellCount
	codes, words                   cellCount
	// doubtful says that the cells as written are worth a column of their own.
	doubtful bool
}

// cellCount counts cells of one sort, such as numbers, and keeps the first's row.
type cellCount struct{ count, first int }

func (s *cellCount) add(row int) {
	if s.count++; s.count == 1 {
		s.first = row
	}
}

// survey counts the sorts of cell.
func (r *reading) survey() {
	for i := range r.place {
		text := r.Text(i)
		if text == "" {
			continue
		}
		r.filled++
		// The first two cases are short cuts for the commonest cells.
		if isISODate(text) {
			r.dated.add(i)
			r.isoDates++
		} else if isOneWord(text) {
			r.countWord(i, text)
		} else if n, ok := parseNumber(text); ok {
			r.numeric.add(i)
			if r.marks[n.mark].add(i); n.code {
				r.codes.add(i)
			}
		} else if d, ok := parseDate(text); ok {
			r.dated.add(i)
			r.orders[d.order].add(i)
		} else {
			r.countWord(i, text)
		}
	}
}

// countWord counts a cell that is neither a number nor a date.
func (r *reading) countWord(row int, text string) {
	if isPlaceholder(text) {
		r.placeholders++
	} else if r.words.add(row); isBoolean(text) {
		r.booleans++
	} else if isDigit(rune(text[0])) {
		r.Figures = true
	}
}

// isOneWord is true of a text that has only ASCII letters.
func isOneWord(text string) bool {
	for i := range len(text) {
		if (text[i]|0x20)-'a' > 'z'-'a' {
			return false
		}
	}
	return true
}

func isBoolean(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// learnCountry takes the decimal mark from the columns whose numbers show it, for
// use in those whose numbers are ambiguous.
func (g *grid) learnCountry(readings []*reading) {
	points, commas := 0, 0
	for _, r := range readings {
		if r.most(r.numeric) {
			points, commas = points+r.marks[pointMark].count, commas+r.marks[commaMark].count
		}
	}
	if points != commas {
		g.decimalComma = commas > points
	}
}

func (r *reading) most(s cellCount) bool { return s.count > 0 && 2*s.count >= r.filled-r.placeholders }

// settle gives the column its type and its values. Where that loses or guesses
// anything, a second column has the cells as they are written.
func (r *reading) settle(taken names) []*Column {
	written := &Column{Type: Text, Figures: true, cells: r.cells, rows: r.rows}
	switch {
	case r.most(r.numeric) && r.codes.count == 0:
		r.settleNumbers()
	case r.most(r.dated):
		r.settleDates()
	case r.booleans > 0 && r.booleans == r.filled:
		r.settleBooleans()
	default:
		r.settleTexts()
	}
	if !r.doubtful {
		return []*Column{r.Column}
	}
	written.Name = taken.add(r.Name + "_text")
	r.note("%s has each cell as it is written.", Quote(written.Name))
	return []*Column{r.Column, written}
}

func (r *reading) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func (r *reading) noteForQuery(format string, args ...any) {
	r.QueryNotes = append(r.QueryNotes, fmt.Sprintf(format, args...))
}

// doubt notes something that is lost or guessed, after the column's name.
func (r *reading) doubt(format string, args ...any) {
	r.doubtful = true
	r.note("In %s, %s.", Quote(r.Name), fmt.Sprintf(format, args...))
}

// example quotes the first cell of a sort, with its place.
func (r *reading) example(s cellCount) string {
	return fmt.Sprintf("%s in %s %d", Quote(r.Text(s.first)), r.grid.rowWord, r.place[s.first])
}

func (r *reading) noteOthers(others cellCount, what string) {
	if others.count > 0 {
		r.doubt("cells that are not %s are NULL, so sums and comparisons leave them out: %d of %d, such as %s", what, others.count, r.filled, r.example(others))
	}
}

func (r *reading) settleNumbers() {
	decimalComma := r.settleMark()
	r.Type, r.numbers = Integer, make([]float64, len(r.place))
	var others, empty cellCount
	var units []string
	for i := range r.numbers {
		text := r.Text(i)
		n, ok := parseNumber(text)
		if !ok {
			if r.numbers[i] = math.NaN(); text == "" {
				empty.add(i)
			} else {
				others.add(i)
			}
			continue
		}
		var decimals bool
		if r.numbers[i], decimals = n.in(decimalComma); decimals {
			r.Type = Real
		}
		if !slices.Contains(units, n.unit) {
			units = append(units, n.unit)
		}
	}
	if r.noteOthers(others, "numbers"); empty.count > 0 {
		r.noteForQuery("In %s, empty cells are NULL, so sums and averages leave them out: %d of %d.", Quote(r.Name), empty.count, len(r.place))
	}
	r.noteUnits(units)
	r.noteSerials()
}

// settleMark reports whether a comma stands before the decimals.
func (r *reading) settleMark() (decimalComma bool) {
	points, commas := r.marks[pointMark], r.marks[commaMark]
	if decimalComma = r.grid.decimalComma; points.count != commas.count {
		decimalComma = commas.count > points.count
	}
	if points.count > 0 && commas.count > 0 {
		r.doubt("some numbers have a decimal point and some a decimal comma, such as %s and %s", r.example(points), r.example(commas))
	} else if points.count+commas.count > 0 {
		return decimalComma
	}
	for _, unsure := range r.marks[unsurePoint:] {
		if unsure.count > 0 {
			n, _ := parseNumber(r.Text(unsure.first))
			value, _ := n.in(decimalComma)
			other, _ := n.in(!decimalComma)
			r.doubt("numbers such as %s are ambiguous: it is read as %v, but could be %v", r.example(unsure), value, other)
		}
	}
	return decimalComma
}

func (r *reading) noteUnits(units []string) {
	bare := slices.Contains(units, "")
	switch units = slices.DeleteFunc(units, func(unit string) bool { return unit == "" }); {
	case len(units) > 1:
		r.doubt("the numbers have different units, such as %s and %s, which are not converted, so a sum mixes them", Quote(units[0]), Quote(units[1]))
	case len(units) == 0:
	case units[0] == "%" && bare:
		r.doubt("only some numbers have a percent sign, and those are read as fractions: 5%% is 0.05")
	case units[0] == "%":
		r.note("In %s, percentages are fractions: 5%% is 0.05.", Quote(r.Name))
	default:
		r.note("In %s, the unit is %s.", Quote(r.Name), Quote(units[0]))
	}
}

// noteSerials tells how to read a column that is named for dates and holds counts
// of days or seconds.
func (r *reading) noteSerials() {
	name := strings.ToLower(r.Name)
	if !slices.ContainsFunc([]string{"date", "datum", "fecha", "day", "time", "_at", "日"}, func(word string) bool { return strings.Contains(name, word) }) {
		return
	}
	for _, s := range []struct {
		least, most float64
		unit, call  string
	}{
		{20_000, 70_000, "a spreadsheet's days", "date(x + 2415018.5)"},
		{5e8, 4e9, "Unix seconds", "datetime(x, 'unixepoch')"},
		{5e11, 4e12, "Unix milliseconds", "datetime(x / 1000, 'unixepoch')"},
	} {
		if !slices.ContainsFunc(r.numbers, func(value float64) bool { return value < s.least || value > s.most }) {
			r.note("In %s, the numbers may be dates, counted in %s. To convert them, use %s.", Quote(r.Name), s.unit, s.call)
		}
	}
}

func (r *reading) settleDates() {
	if r.Type = Date; r.isoDates == r.filled {
		return
	}
	o := r.settleOrder()
	dates := &cells{ends: make([]uint32, 0, len(r.place))}
	var others, shortYears, offsets cellCount
	for i := range r.place {
		d, ok := parseDate(r.Text(i))
		if !ok {
			if dates.add(""); r.Text(i) != "" {
				others.add(i)
			}
			continue
		}
		if dates.add(d.in(o)); d.shortYear {
			shortYears.add(i)
		}
		if strings.ContainsAny(d.clock, "+-") {
			offsets.add(i)
		}
	}
	if r.noteOthers(others, "dates"); shortYears.count > 0 {
		r.doubt("a year of two digits, such as %s, is taken to come last, and to be from %d to %d", r.example(shortYears), firstShortYear, firstShortYear+99)
	}
	if offsets.count > 0 {
		r.note("In %s, times have offsets, such as %s: date functions give UTC, but comparisons go by the local time.", Quote(r.Name), r.example(offsets))
	}
	r.cells, r.rows = dates, nil
}

func (r *reading) settleOrder() order {
	days, months, unsure := r.orders[dayFirst], r.orders[monthFirst], r.orders[unsureOrder]
	o, name := monthFirst, "month"
	if days.count > months.count || days.count == months.count && r.grid.decimalComma {
		o, name = dayFirst, "day"
	}
	if days.count > 0 && months.count > 0 {
		r.doubt("some dates have the day first and some the month, such as %s and %s; where either fits, the %s is taken to come first", r.example(days), r.example(months), name)
	} else if days.count+months.count == 0 && unsure.count > 0 {
		r.doubt("dates such as %s are ambiguous: the %s is taken to come first, but nothing in the column shows that", r.example(unsure), name)
	}
	return o
}

func (r *reading) settleBooleans() {
	r.Type, r.numbers = Boolean, make([]float64, len(r.place))
	for i := range r.numbers {
		if text := r.Text(i); text == "" {
			r.numbers[i] = math.NaN()
		} else if strings.EqualFold(text, "true") {
			r.numbers[i] = 1
		}
	}
	r.note("In %s, true is 1 and false is 0.", Quote(r.Name))
}

package table

import (
	"math"
	"strings"
)

// mostAfterTotal is how many rows below a total may hold such things as an
// average or a tax.
const mostAfterTotal = 5

// splitTotals takes out the rows that are surely totals, and points out those
// that may be. t is the table of all the rows.
func (g *grid) splitTotals(t *Table, rows []int32) (data, totals []int32) {
	var numeric []*Column
	for _, c := range t.Columns {
		if c.Type == Integer || c.Type == Real {
			numeric = append(numeric, c)
		}
	}
	if len(numeric) == 0 || len(rows) < 2 {
		return rows, nil
	}
	// A subtotal adds up its section, which starts after the last total.
	all, section := newTally(numeric), newTally(numeric)
	var doubtful []int32
	data = make([]int32, 0, len(rows))
	for i, row := range rows {
		label, words := labelOf(t, i)
		named, last := isTotalLabel(label), i == len(rows)-1
		statistic := i >= len(rows)-mostAfterTotal && isOneOf(strings.TrimRight(label, ": "), statistics[:])
		switch {
		case statistic && len(totals) > 0 && section.rows == 0,
			named && (all.matches(i) || section.matches(i) || last && words == 1 && isTotalWord(strings.TrimRight(label, ": "))),
			last && words == 0 && all.rows > 2 && all.matches(i) && countFilled(g.row(row)) < countFilled(g.row(rows[0])):
			totals, section = append(totals, row), newTally(numeric)
			continue
		case named, statistic && words == 1, last && all.rows > 2 && all.matches(i):
			doubtful = append(doubtful, row)
		}
		data = append(data, row)
		all.add(i)
		section.add(i)
	}
	if len(totals) > 0 && 0 < section.rows && section.rows <= mostAfterTotal {
		after := data[len(data)-section.rows:]
		g.note("Rows after the last total are in the table, but may not be data: %s, from %s.", g.places(after), Quote(firstFilled(g.row(after[0]))))
	}
	if len(doubtful) > 0 {
		g.note("Some rows may be totals, but are in the table like any other: %s, from %s. If they are, leave them out of a sum by their rowid, which is that number.",
			g.places(doubtful), Quote(firstFilled(g.row(doubtful[0]))))
	}
	return data, totals
}

// labelOf gives the text in a row that is likeliest to call it a total, and
// counts the row's texts.
func labelOf(t *Table, i int) (label string, words int) {
	for _, c := range t.Columns {
		if c.Type != Text {
			continue
		}
		if text := c.Text(i); text != "" && (!c.Figures || isTotalLabel(text)) {
			if words++; words == 1 || words == 2 && isTotalWord(text) {
				label = text
			}
		}
	}
	return label, words
}

// isTotalLabel is true of "Total", "Total sales:" and "North total".
func isTotalLabel(text string) bool {
	text = strings.TrimRight(text, ":*) ")
	first, _, several := strings.Cut(text, " ")
	return isTotalWord(first) || several && isTotalWord(text[strings.LastIndexByte(text, ' ')+1:])
}

var totalWords = [...]string{
	"total", "totals", "subtotal", "sub-total", "grand total", "sum", "summe", "gesamt", "gesamtsumme", "zwischensumme", "insgesamt",
	"ergebnis", "gesamtergebnis", "totaal", "totale", "totales", "totaux", "sous-total", "totalt", "summa", "suma", "soma", "razem", "celkem",
	"toplam", "yhteensä", "összesen", "итого", "итог", "всего", "разом", "σύνολο", "المجموع", "الإجمالي", "कुल",
	"合計", "合计", "総計", "总计", "總計", "小計", "小计", "합계", "총계", "소계",
}

var statistics = [...]string{"average", "avg", "mean", "median", "minimum", "maximum", "count", "mittelwert", "durchschnitt", "moyenne", "promedio", "平均"}

func isTotalWord(text string) bool { return isOneOf(text, totalWords[:]) }

// tally adds up some rows of the numeric columns.
type tally struct {
	columns []*Column
	sums    []float64
	rows    int
}

func newTally(columns []*Column) *tally {
	return &tally{columns: columns, sums: make([]float64, len(columns))}
}

func (t *tally) add(i int) {
	t.rows++
	for j, c := range t.columns {
		if value, ok := c.Number(i); ok {
			t.sums[j] += value
		}
	}
}

// matches reports whether half the numbers in a row are the sums. The others may
// be averages, or a year.
func (t *tally) matches(i int) bool {
	const rounding = 0.0005
	equal, others := 0, 0
	for j, c := range t.columns {
		switch value, ok := c.Number(i); {
		case !ok || value == 0:
		case math.Abs(value-t.sums[j]) <= rounding*math.Abs(value):
			equal++
		default:
			others++
		}
	}
	return equal > 0 && equal >= others && (t.rows > 1 || others == 0)
}

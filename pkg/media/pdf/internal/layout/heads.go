package layout

import (
	"bytes"
	"slices"
	"strconv"
	"unicode"
)

// headLines is how many lines a table's head may take.
const headLines = 3

// groups reports whether a row's headings each stand over several in the next,
// and so mark no columns of their own.
func (r row) groups(next row) bool {
	return len(r.cells) > 1 && len(next.cells) > len(r.cells) && len(next.cells) <= maxColumns &&
		next.y > r.y && next.y < r.y+3*r.size && !next.hasAmount()
}

// joinHeads gives each heading to the cells below it, where the two do not
// overlap because one is centred and the other is not. It makes as many pairs
// as it can, and then the closest.
func (t *table) joinHeads() {
	const pair = 1e6 // more than any distance on a page
	// best[n] is the highest score among the first n columns.
	best := make([]float64, len(t.columns)+1)
	for n := 2; n < len(best); n++ {
		best[n] = best[n-1]
		if a, b := t.columns[n-2], t.columns[n-1]; t.heads(a, b) || t.heads(b, a) {
			best[n] = max(best[n], best[n-2]+pair-a.apart(b.extent))
		}
	}
	for n := len(best) - 1; n >= 2; n-- {
		if best[n] > best[n-1] {
			t.columns[n-2].include(t.columns[n-1].extent)
			t.columns = slices.Delete(t.columns, n-1, n)
			n--
		}
	}
}

// heads reports whether one column holds only a heading, and the other lacks one.
func (t *table) heads(head, body band) bool {
	// A page may open in the middle of a table, on a row of figures.
	return head.last < min(headLines, body.first) && !t.rows[head.last].hasAmount()
}

func (r row) hasAmount() bool { return slices.ContainsFunc(r.fragments, fragment.isAmount) }

// isAmount reports whether a fragment starts a cell with a number that is not a year.
func (f fragment) isAmount() bool {
	var text []byte
	for _, g := range f.glyphs {
		if isLetter(g) {
			return false
		}
		text = append(text, g.text...)
	}
	year, err := strconv.Atoi(string(text))
	isYear := err == nil && 1900 <= year && year <= 2100
	return f.startsCell && bytes.ContainsFunc(text, unicode.IsDigit) && !isYear
}

func isLetter(g glyph) bool { return unicode.IsLetter(firstRune(g.text)) }

package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// mostHeadLines is how many lines a table's head may take.
const mostHeadLines = 8

// groups reports whether a row's headings each stand over several cells of the next row,
// and so mark no columns of their own.
func (r row) groups(next row) bool {
	return len(r.cells) > 1 && len(next.cells) > len(r.cells) && len(next.cells) <= maxColumns &&
		next.y > r.y && next.y < r.y+3*r.size && !next.hasAmount()
}

// joinHeads gives each heading to the cells below it, where the two do not
// overlap because one is centred and the other is not. It makes as many pairs
// as it can, and then the closest.
func (columns bands) joinHeads(rows []row) bands {
	const pair = 1e6 // more than any distance on a page
	// A page may open in the middle of a table, on a row of figures.
	heads := func(head, body band) bool {
		return head.last < min(mostHeadLines, body.first) && !slices.ContainsFunc(rows[:head.last+1], row.hasAmount)
	}
	// best[n] is the highest score among the first n columns.
	best := make([]float64, len(columns)+1)
	for n := 2; n < len(best); n++ {
		best[n] = best[n-1]
		if a, b := columns[n-2], columns[n-1]; heads(a, b) || heads(b, a) {
			best[n] = max(best[n], best[n-2]+pair-a.apart(b.extent))
		}
	}
	for n := len(best) - 1; n >= 2; n-- {
		if best[n] > best[n-1] {
			columns[n-2].include(columns[n-1].extent)
			columns = slices.Delete(columns, n-1, n)
			n--
		}
	}
	return columns
}

// spreadHeads gives headings the columns that they are centred over, where the
// line below has more.
func (columns bands) spreadHeads(heads, below []entry) {
	if heads[0].first == 0 {
		heads = heads[1:]
	}
	if len(heads) == 0 || len(below) <= len(heads) || slices.ContainsFunc(heads, func(e entry) bool { return e.merged }) {
		return
	}
	offset := func(e entry, first, last int) float64 {
		return math.Abs(e.middle()-(columns[first].left+columns[last].right)/2) / e.size
	}
	// Groups are most often of one size, and take all columns but the labels'.
	each, even := (len(columns)-1)/len(heads), (len(columns)-1)%len(heads) == 0
	for i, e := range heads {
		even = even && each > 1 && offset(e, 1+i*each, (i+1)*each) < 1.5
	}
	for i := range heads {
		e := &heads[i]
		if even {
			e.first, e.last, e.merged = 1+i*each, (i+1)*each, true
			continue
		}
		if slices.ContainsFunc(below, func(other entry) bool { return other.isFlush(e.extent) }) {
			continue
		}
		if e.first > 1 && (i == 0 || heads[i-1].last < e.first-1) && offset(*e, e.first-1, e.last) < offset(*e, e.first, e.last) {
			e.first--
		}
		if next := e.last + 1; next < len(columns) && (i+1 == len(heads) || next < heads[i+1].first) && offset(*e, e.first, next) < offset(*e, e.first, e.last) {
			e.last++
		}
	}
}

func (r row) hasAmount() bool {
	return slices.ContainsFunc(r.fragments, func(f fragment) bool { return f.startsCell && f.isAmount() })
}

func (r row) hasAmountBeyondLabel() bool { return row{fragments: r.fragments[1:]}.hasAmount() }

// isNumber reports whether a run has digits, and no letter but a footnote's or a unit's.
func (r run) isNumber() bool {
	return !isLetter(r.glyphs[0]) && !r.hasWord() && slices.ContainsFunc(r.glyphs, func(g glyph) bool { return unicode.IsDigit(firstRune(g.text)) })
}

// isAmount reports whether a run is a number that is not a year.
func (r run) isAmount() bool {
	if !r.isNumber() {
		return false
	}
	g := r.glyphs
	isYear := len(g) >= 4 && (g[0].text == "1" && g[1].text == "9" || g[0].text == "2" && g[1].text == "0") &&
		unicode.IsDigit(firstRune(g[2].text)) && unicode.IsDigit(firstRune(g[3].text)) && (len(g) == 4 || strings.ContainsAny(g[4].text, "-–/"))
	return !isYear
}

// hasWord reports whether a run has two letters in a row.
func (r run) hasWord() bool {
	for i, g := range r.glyphs {
		if isLetter(g) && (i > 0 && isLetter(r.glyphs[i-1]) || len(g.text) > 2) {
			return true
		}
	}
	return false
}

func isLetter(g glyph) bool { return unicode.IsLetter(firstRune(g.text)) }

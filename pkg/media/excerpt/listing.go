package excerpt

import (
	"bytes"
	"slices"
	"strconv"
	"unicode/utf8"
)

// listing is the answer of a find as it is being written.
type listing struct {
	text []byte
	rows []row
	cursor
}

// cursor is how far a listing has got in a document.
type cursor struct {
	doc document
	// line and column, from 0, are those of offset.
	offset, line, column int
	// section, table and listed, a line's number, are those of the last row.
	section section
	table   *table
	listed  int
}

// row says what one line of a listing shows. It is zero for a heading or a header.
type row struct {
	line int
	// partial says that the line goes on, and searched is then the offset up to
	// which its matches are shown.
	partial  bool
	searched int
}

// matchMark starts a line that holds a match.
const matchMark = "> "

// addAll lists matches in a span until the listing has most bytes.
func (l *listing) addAll(d document, s span, matches []stretch, most int) {
	l.cursor = cursor{doc: d, offset: s.start, line: s.lines.First, column: columnAt(d.text, s.start)}
	for p := range d.surroundings(s, matches, most) {
		if l.add(p); len(l.text) >= most {
			return
		}
	}
}

func (l *listing) add(p piece) {
	text, at := l.doc.text, p.start
	l.moveTo(at)
	if l.table == nil || l.table != l.doc.tableAt(at) {
		l.write(row{}, "")
	}
	r, matches := row{line: l.line}, p.matches
	for shown := range bytes.Lines(text[p.start:p.end]) {
		lead, tail := strconv.Itoa(r.line)+": ", ""
		if r.line == l.line && l.column > 0 {
			lead = strconv.Itoa(r.line) + ":" + strconv.Itoa(l.column+1) + ": …"
		}
		for len(matches) > 0 && matches[0].end <= at {
			matches = matches[1:]
		}
		if len(matches) > 0 && matches[0].start < at+len(shown) {
			lead = matchMark + lead
		}
		if r.partial = endsMidLine(shown) && p.end < len(text) && text[p.end] != '\n'; r.partial {
			r.searched, tail = max(p.matches[len(p.matches)-1].end, at), "…"
		}
		if words := bytes.TrimRight(shown, "\r\n"); len(words) > 0 {
			l.addRow(r, at, lead+string(words)+tail)
		}
		r.line, at = r.line+1, at+len(shown)
	}
}

// moveTo goes back too, as the context of a row may start before that of the last.
func (c *cursor) moveTo(offset int) {
	text := c.doc.text
	if offset < c.offset {
		c.line, c.offset, c.column = c.line-bytes.Count(text[offset:c.offset], []byte{'\n'}), offset, columnAt(text, offset)
	}
	passed := text[c.offset:offset]
	if lineEnds := bytes.Count(passed, []byte{'\n'}); lineEnds > 0 {
		c.line, c.column, passed = c.line+lineEnds, 0, passed[lineStart(passed, len(passed)):]
	}
	c.offset, c.column = offset, c.column+utf8.RuneCount(passed)
}

// addRow first adds the heading and the header that a row stands under.
func (l *listing) addRow(r row, offset int, words string) {
	s := l.doc.sectionAt(r.line)
	if s != l.section {
		l.section = s
		l.write(row{}, string(bytes.TrimRight(l.doc.text[s.start:skipLines(l.doc.text, s.start, 1)], "\r\n")))
	}
	if t := l.doc.tableAt(offset); t != nil && t != l.table {
		l.table = t
		for _, h := range t.header {
			if h.lines.First > l.listed {
				l.write(row{}, l.doc.listedHeader(h))
			}
		}
	}
	if l.listed = r.line; r.line != s.lines.First {
		l.write(r, words)
	}
}

func (d document) listedHeader(h span) string {
	return strconv.Itoa(h.lines.First) + " (header): " + d.headerRow(h)
}

func (l *listing) write(r row, words string) {
	l.text = append(append(l.text, words...), '\n')
	l.rows = append(l.rows, r)
}

// rowsIn returns the rows that are complete in the first bytes of the listing.
func (l *listing) rowsIn(start []byte) []row {
	return slices.DeleteFunc(l.rows[:bytes.Count(start, []byte{'\n'})], func(r row) bool { return r.line == 0 })
}

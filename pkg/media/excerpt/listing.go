package excerpt

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/attache/attache/pkg/media"
)

// listing is a search's answer as it is being written.
type listing struct {
	doc     document
	source  []byte
	offset  int // in source, up to which line is counted
	line    int
	section section // of the last row
	text    []byte
	rows    []int // the line that each row of text shows, or 0
}

func (l *listing) add(p piece) {
	l.line += bytes.Count(l.source[l.offset:p.start], []byte{'\n'})
	l.offset = p.start
	l.write(0, "")
	number, lead := l.line, ""
	if endsMidLine(l.source[:p.start]) {
		lead = "…"
	}
	for row := range bytes.Lines(l.source[p.start:p.end]) {
		tail := ""
		if endsMidLine(row) && p.end < len(l.source) && l.source[p.end] != '\n' {
			tail = "…"
		}
		l.addRow(number, lead+string(bytes.TrimRight(row, "\r\n"))+tail)
		number, lead = number+1, ""
	}
}

func (l *listing) addRow(number int, row string) {
	if row == "" {
		return
	}
	s := l.doc.sectionAt(number)
	if s != l.section {
		l.section = s
		l.write(0, string(bytes.TrimRight(l.doc.text[s.start:skipLines(l.doc.text, s.start, 1)], "\r\n")))
	}
	if number != s.lines.First {
		l.write(number, fmt.Sprintf("%d: %s", number, row))
	}
}

func (l *listing) write(number int, row string) {
	l.text = append(append(l.text, row...), '\n')
	l.rows = append(l.rows, number)
}

// linesIn returns the lines of the whole text that the first rows show.
func (l *listing) linesIn(rows int) media.Range {
	shown := slices.DeleteFunc(slices.Clone(l.rows[:rows]), func(line int) bool { return line == 0 })
	if len(shown) == 0 {
		return media.Range{}
	}
	return media.Range{First: shown[0], Last: shown[len(shown)-1]}
}

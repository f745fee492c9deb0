package excerpt

import (
	"bytes"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/excerpt/internal/fold"
)

// runningSpans finds the headers and footers of the pages that a rendition asks
// for, if they stand before the span that it selects.
func (d document) runningSpans(s span, r media.Rendition) (found []span) {
	if r.Pages == (media.Range{}) {
		return nil
	}
	pages, start, number := d.pagesOf(s.lines), 0, d.all.lines.First
	for line := range bytes.Lines(d.text[:lineStart(d.text, s.start)]) {
		if media.RunsOver(line, pages) {
			found = append(found, span{start, start + len(line), media.Range{First: number, Last: number}})
		}
		start, number = start+len(line), number+1
	}
	return found
}

// runningLines is the text of runningSpans. A find gets only the lines that match.
func (d document) runningLines(s span, r media.Rendition) (lines []byte) {
	phrase := fold.NewPhrase(r.Find)
	for _, running := range d.runningSpans(s, r) {
		line := d.text[running.start:running.end]
		isWanted := r.Find == ""
		for range phrase.Matches(line) {
			isWanted = true
		}
		if isWanted {
			lines = append(lines, line...)
		}
	}
	if len(lines) > 0 && r.Find != "" {
		lines = append(lines, "That is a match in the margin of these pages. Apart from it:\n"...)
	}
	if _, fits := budgetOf(r).lessLines(lines); !fits && len(lines) > 0 {
		return []byte("[Headers and footers that these pages share with earlier pages are left out here.]\n")
	}
	return lines
}

// lessLines takes some lines out of a budget, and room to escape a tag that they
// may form with the text after them.
func (b budget) lessLines(lines []byte) (_ budget, fits bool) {
	return b.less(measure(append(escape(lines), escapedOpener...)))
}

// after puts some lines before a passage, which gets the rest of the budget. It
// reports false if they are left out for want of room.
func (d document) after(lines []byte, limit budget, cut func(budget) (media.Passage, []byte)) (media.Passage, []byte, bool) {
	if len(lines) == 0 {
		p, data := cut(limit)
		return p, data, true
	}
	rest, fits := limit.lessLines(lines)
	p, data := cut(rest)
	if !fits || len(data) == 0 {
		return p, data, false
	}
	data = escape(append(lines, data...))
	whole := d.describe(data, p.Lines)
	p.Object, p.JSONSize, p.Tokens = whole.Object, whole.JSONSize, whole.Tokens
	return p, data, true
}

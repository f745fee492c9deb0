// Package excerpt makes the passages of a file's text that go to a model:
// measured, kept within limits, and escaped so that they cannot close the tag
// around them. It is pure, and links no decoder.
package excerpt

import (
	"bytes"

	"github.com/attache/attache/pkg/media"
)

// MIME is the type of a text and of its passages.
const MIME = "text/plain; charset=utf-8"

// Describe measures a text, and returns the two passages that are kept ready
// to send. Paged says that the text has page, slide or sheet headings. A
// passage that needs no escaping shares its bytes with text.
func Describe(text []byte, paged bool) (t media.Text, sent, preview []byte) {
	doc := newDocument(text, paged)
	t.Sent, sent = doc.passage(doc.all, budget{})
	if t.Whole, t.Lines = t.Sent.Object, doc.all.lines.Len(); !bytes.Equal(sent, text) {
		t.Whole = media.NewObject(text, MIME)
	}
	t.Preview, preview = doc.passage(doc.all, budget{lines: media.PreviewLines, bytes: media.PreviewBytes})
	return t, sent, preview
}

// Objects describes a text, with the outline of a long one, and returns all that
// the description names by its SHA-256.
func Objects(text []byte, paged bool) (media.Text, map[string][]byte) {
	t, sent, preview := Describe(text, paged)
	objects := map[string][]byte{t.Whole.SHA256: text, t.Sent.SHA256: sent, t.Preview.SHA256: preview}
	if t.IsLong() {
		d := newDocument(text, paged)
		if p, data := Outline(d.entries(d.all), media.Rendition{MaxTokens: media.OutlineTokens}); p.Matches > 0 {
			t.Outline, objects[p.SHA256] = &p, data
		}
	}
	return t, objects
}

// Cut returns the passage that a FormExcerpt rendition asks for. Pages, Sheet and
// Lines each narrow what the one before left. The passage has that text, the
// matches of Find in it, or its Outline, and ends where a cap would be passed. A
// collection takes only Find.
//
// The error is a *media.Refusal, whose cause tells a model what to ask for
// instead.
func Cut(text []byte, paged bool, r media.Rendition) (passage media.Passage, data []byte, err error) {
	if r.Of.MIME == media.CollectionMIME {
		passage, data = findInMembers(text, r.Find, budgetOf(r))
	} else if passage, data, err = readDocument(text, paged, r.Of.MIME).cut(r); err != nil {
		return media.Passage{}, nil, err
	}
	if len(data) == 0 {
		return media.Passage{}, nil, media.Refuse(media.TooLarge, "there is no room left for any of its text")
	}
	return passage, data, nil
}

func (d document) cut(r media.Rendition) (passage media.Passage, data []byte, err error) {
	selected, err := d.narrow(r)
	switch {
	case err != nil:
	case r.Outline:
		passage, data = Outline(d.entries(selected), r)
	default:
		passage, data, _ = d.after(d.runningLines(selected, r), budgetOf(r), func(limit budget) (media.Passage, []byte) {
			if r.Find != "" {
				return d.find(selected, r.Find, limit)
			}
			return d.underHeader(selected, limit)
		})
	}
	return passage, data, err
}

// underHeader is passage, after the header of a table that the span starts in.
func (d document) underHeader(s span, limit budget) (media.Passage, []byte) {
	t := d.tableAt(s.start)
	if t == nil {
		return d.passage(s, limit)
	}
	var header []byte
	for _, h := range t.header {
		header = append(append(header, d.headerRow(h)...), '\n')
	}
	p, data, isShown := d.after(header, limit, func(rest budget) (media.Passage, []byte) { return d.passage(s, rest) })
	if isShown {
		p.HeaderLines = len(t.header)
	}
	return p, data
}

// passage returns as much of a span as fits.
func (d document) passage(s span, limit budget) (media.Passage, []byte) {
	data, counted, cut := limit.fitAndCount(d.text[s.start:s.end])
	lines := media.Range{First: s.lines.First, Last: s.lines.First + countLines(data) - 1}
	if cut && lines.Len() > 1 && d.sectionAt(lines.Last).lines.First == lines.Last {
		// A heading with nothing under it would pass for an empty page.
		data = data[:lineStart(data, len(data)-1)]
		lines.Last--
	}
	midLine, stop := cut && endsMidLine(data), s.start
	if midLine {
		n, leftOver := unescapedLen(d.text[s.start:], data)
		stop, data = stop+n, data[:len(data)-leftOver]
	}
	if isBlank(data) {
		data, counted, _ = limit.fitAndCount([]byte(blankNote))
	}
	if counted.bytes > len(data) {
		counted = size{}
	}
	p := d.describeSized(data, counted.plus(data, len(data)), lines)
	if p.Cut = cut; midLine {
		d.cutAt(&p, stop)
	}
	if before := columnAt(d.text, s.start); before > 0 {
		p.Column = before + 1
	}
	return p, data
}

// blankNote stands in for white space, since providers refuse a blank text.
const blankNote = "[This part of the text is blank.]"

// describe measures a passage that shows the given lines.
func (d document) describe(data []byte, lines media.Range) media.Passage {
	return d.describeSized(data, measure(data), lines)
}

func (d document) describeSized(data []byte, s size, lines media.Range) media.Passage {
	p := media.Passage{Object: media.NewObject(data, MIME), JSONSize: int64(s.json), Tokens: s.tokens()}
	if lines.Len() > 0 {
		p.Lines, p.Pages = lines, d.pagesOf(lines)
	}
	return p
}

package policy

import (
	"cmp"
	"strconv"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

const (
	// With the read tool, a text above either of these goes as a preview.
	longBytes, longLines = 50 << 10, 2000
	// readTokens is the most that one read returns.
	readTokens = 16_000
	// leastTokens is the shortest excerpt that is worth making.
	leastTokens = 250

	whySent = "no more than 300,000 characters of a file are sent"
	whyRead = "one read returns no more"
)

// offerText offers a file's text. For a PDF, pdf says what that leaves out.
func (l *ladder) offerText(pdf *pdfText) {
	t := l.Facts.Text
	switch {
	case t == nil:
		l.ruleOut("it has no readable text")
	case l.read.narrows() || l.reading && l.long():
		l.offerRead(pdf)
	case l.previews():
		l.offer(l.passage(wire.AsPreview, t.Preview, whyLong, pdf))
	default:
		f := l.passage(wire.AsText, t.Sent, whySent, pdf)
		f.whole = true
		l.offerStarts(l.offer(f), pdf)
	}
}

func (m *mention) long() bool {
	return m.Facts.Text.Whole.Size > longBytes || m.Facts.Text.Lines > longLines
}

func (m *mention) previews() bool { return m.readTool && m.long() }

// offerStarts offers ever shorter beginnings of a text, the preview among them.
func (l *ladder) offerStarts(wholeFits bool, pdf *pdfText) {
	t := l.Facts.Text
	offer := func(f form) {
		f.stopgap = !wholeFits && !l.reading
		l.offer(f)
	}
	// The share of the text that the request could hold, were it alone.
	room := int(min(l.most[tokens], min(l.most[requestBytes], l.most[textBytes], 1<<30)*int64(t.Sent.Tokens)/max(t.Sent.JSONSize, 1)))
	previewed := t.Preview.Size == t.Sent.Size
	for _, most := range halvings(room*3/4, leastTokens) {
		if !previewed && most < t.Preview.Tokens*2 {
			offer(l.passage(wire.AsPreview, t.Preview, "", pdf))
			previewed = true
		}
		// Below a preview that fits, an excerpt would only put off the note.
		if last := len(l.forms) - 1; last >= 0 && l.forms[last].as == wire.AsPreview {
			return
		}
		if most < t.Sent.Tokens*3/4 || !wholeFits && most < t.Sent.Tokens {
			size := t.Sent.JSONSize * int64(most) / int64(t.Sent.Tokens)
			f := l.excerpt(media.Rendition{MaxTokens: most, MaxBytes: size + size/4}, "", pdf)
			f.fresh = true
			offer(f)
		}
	}
	if !previewed {
		offer(l.passage(wire.AsPreview, t.Preview, "", pdf))
	}
}

// offerRead offers what a read asks for. It is counted at its cap, so the cap
// is a generous estimate of it and not simply the most that a read returns.
func (l *ladder) offerRead(pdf *pdfText) {
	t, asked := l.Facts.Text, l.read
	size := t.Whole.Size
	if asked.pages != (media.Range{}) {
		size = min(size, 3*t.Whole.Size*int64(asked.pages.Len())/int64(l.Facts.Pages))
	}
	if asked.lines != (media.Range{}) {
		size = min(size, 3*t.Whole.Size*int64(asked.lines.Len())/int64(t.Lines))
	}
	if asked.find != "" {
		size = min(2*size, longBytes/3)
	}
	size += 4 << 10
	sent := max(t.Sent.Size, 1)
	most := int(min(size*max(int64(t.Sent.Tokens), sent/3)/sent, readTokens, max(l.most[tokens]/2, leastTokens)))
	size = min(size*max(t.Sent.JSONSize, sent)/sent, int64(most)*6)
	for i, share := range []int{1, 4, 16} {
		if i > 0 && most/share < leastTokens {
			break
		}
		f := l.excerpt(media.Rendition{
			Pages: asked.pages, Lines: asked.lines, Sheet: asked.sheet, Find: asked.find,
			MaxTokens: most / share, MaxBytes: size / int64(share),
		}, whyRead, pdf)
		f.fresh, f.whole = i > 0, i == 0
		l.offer(f)
	}
}

// passage is the form for a stored passage. cutWhy is the cause of its cut,
// where that is not the form's own.
func (m *mention) passage(as wire.As, p media.Passage, cutWhy string, pdf *pdfText) form {
	return form{as: as, compose: func(why string, _ *Supplies) (v view) {
		m.addPassage(&v, p, cmp.Or(cutWhy, why), pdf.because(why))
		return v
	}}
}

// excerpt is the form for a passage that is cut on demand.
func (m *mention) excerpt(r media.Rendition, cutWhy string, pdf *pdfText) form {
	r.Form = media.FormExcerpt
	return form{as: wire.AsText, needs: []Need{m.need(r)}, compose: func(why string, s *Supplies) (v view) {
		// The stand-in has the longest wording, and room for longer numbers.
		const numbers = 48
		lines := media.Range{First: 1, Last: m.Facts.Text.Lines}
		p := media.Passage{JSONSize: r.MaxBytes, Tokens: r.MaxTokens, Lines: lines, Cut: true, MidLine: true}
		if s == nil {
			p.JSONSize, p.Tokens = p.JSONSize+numbers, p.Tokens+numbers
			p.Pages = media.Range{First: 1, Last: m.Facts.Pages}
		} else {
			p = *s.Rendered[m.need(r)].Passage
		}
		m.addPassage(&v, p, cmp.Or(cutWhy, why), pdf.because(why))
		if s == nil && !m.reading {
			// A record's delivery is told before the cut is made.
			v.coverage = "the first " + count(r.MaxTokens, "token") + " at most"
			v.losses[len(v.losses)-1] = "This is only its start, because " + why + "."
		}
		return v
	}}
}

func (t *pdfText) because(why string) *pdfText {
	if t == nil || t.why != "" {
		return t
	}
	return &pdfText{why: cmp.Or(why, whyNoRoom), unseen: t.unseen}
}

// addPassage adds a passage inside its tag, with what it leaves out.
func (m *mention) addPassage(v *view, p media.Passage, cutWhy string, pdf *pdfText) {
	tag := "document"
	if m.Facts.Kind == media.KindText {
		tag = "file"
	}
	head := "<" + tag + " name=" + m.quoted
	if m.Facts.Pages > 0 {
		head += " " + m.pageNoun() + `s="` + strconv.Itoa(m.Facts.Pages) + `"`
	}
	if m.readTool {
		head += ` id="` + m.ID + `"`
	}
	head += ">\n"
	if caveats := m.caveats(v, pdf); caveats != "" {
		head += remark(caveats) + "\n"
	}

	v.coverage = m.textCoverage(p)
	tail := "\n"
	switch {
	case p.Cut:
		tail += remark(m.cutLoss(v, p, cutWhy), m.readOn(p)) + "\n"
	case m.read.narrows():
		tail += remark(v.loseBecause("This is only "+v.coverage, whyAsked)) + "\n"
	}
	v.addText(Piece{FileID: m.ID, Text: head, Suffix: tail + "</" + tag + ">"}, p)
}

// caveats tells what a file holds that its text does not.
func (m *mention) caveats(v *view, pdf *pdfText) string {
	if pdf == nil {
		return v.warn(m.Facts.Warnings)
	}
	const extracted = "This is text extracted from a PDF, without its figures or layout"
	var sentences string
	if pdf.why == whyTextOnly {
		sentences = v.disclose(extracted + ", because " + pdf.why + ".")
	} else {
		sentences = v.loseBecause(extracted, pdf.why)
	}
	if len(pdf.unseen) > 0 {
		sentences = join(sentences, v.lose("It has no readable text on "+pageList(pdf.unseen)+", so whatever is there is not included."))
	}
	return join(sentences, v.warn(m.Facts.Warnings, media.WarnPagesWithoutText, media.WarnFiguresLeftOut))
}

func (m *mention) textCoverage(p media.Passage) string {
	if m.read.find != "" {
		return "the result of a search"
	}
	lines := span("line", p.Lines, m.Facts.Text.Lines)
	if p.Pages.Len() <= 0 || m.Facts.Pages == 0 {
		return lines
	}
	paged := span(m.pageNoun(), p.Pages, m.Facts.Pages)
	if p.Cut || m.read.lines != (media.Range{}) {
		return lines + ", in " + paged
	}
	return paged
}

func (m *mention) cutLoss(v *view, p media.Passage, why string) string {
	what := "The text is cut here: this is only " + v.coverage
	switch {
	case m.read.find != "":
		what = "Later matches are left out"
	case p.MidLine:
		what += ", with the last line cut short"
	}
	return v.loseBecause(what, why)
}

// readOn names the call that continues after a cut.
func (m *mention) readOn(p media.Passage) string {
	if !m.readTool && !m.reading {
		return ""
	}
	next := m.read
	next.lines = media.Range{First: p.Lines.Last + 1, Last: cmp.Or(m.read.lines.Last, m.Facts.Text.Lines)}
	if p.MidLine && p.Lines.Len() > 1 {
		next.lines.First = min(p.Lines.Last, next.lines.Last)
	}
	search := `To search it, pass "find".`
	if len(m.Facts.Sheets) > 1 && m.read.sheet == "" {
		search += ` Or pass "sheet": it has the ` + m.sheets() + "."
	}
	if next.lines.Len() <= 0 {
		return search
	}
	if next.find != "" {
		return m.nextCall(next)
	}
	return join(m.nextCall(next), search)
}

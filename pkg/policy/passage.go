package policy

import (
	"cmp"
	"strconv"

	"github.com/attache/attache/pkg/media"
)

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
	case m.read.find != "", m.read.narrows() && p.Lines.Len() < m.Facts.Text.Lines:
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
	// A line that is cut is read again, unless a read had room for nothing else.
	if p.MidLine && (p.Lines.Len() > 1 || !m.reading) {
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

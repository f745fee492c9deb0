package offer

import (
	"cmp"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/policy/wording"
)

// addTagged adds a passage inside its tags, which show id unless it is empty.
// Remarks stand outside them, where no file can put its own words.
func (d *draft) addTagged(ref *Reference, id string, p media.Passage, before, after string) {
	head, tail := wording.Tags(ref.Name, id, &ref.Facts)
	if before != "" {
		head = wording.Remark(before) + "\n" + head
	}
	if after != "" {
		tail += "\n" + wording.Remark(after)
	}
	d.addText(dialect.Piece{FileID: ref.ID, Text: head, Suffix: tail}, p)
}

// addPassage adds a passage of the file's text, and tells what it leaves out.
func (d *draft) addPassage(ref *Reference, p media.Passage, whyCut wording.Reason, pdf *pdfText) {
	d.addDescription(ref)
	caveats := wording.Join(d.caveats(ref, pdf), wording.UnderHeader(p.HeaderLines))
	read := ref.Read
	if d.Coverage = wording.Matches; read.find == "" {
		d.Coverage = wording.TextCoverage(&ref.Facts, p, read.lines != media.Range{})
	}
	var leftOut string
	switch {
	case p.Cut && read.find != "":
		leftOut = wording.Join(d.lose(wording.MatchesLeftOut(whyCut)), readPast(ref, p))
	case p.Cut:
		leftOut = wording.Join(d.lose(wording.Cut(d.Coverage, whyCut)), readPast(ref, p))
		if !read.narrows() {
			leftOut = wording.Join(leftOut, wording.HasSheets(&ref.Facts, int(ref.Most[fit.Tokens]/100)))
		}
	case read.find != "", p.Column > 0, read.narrows() && p.Lines.Len() < ref.Facts.Text.Lines:
		leftOut = d.lose(wording.Only(d.Coverage, wording.AsAsked))
	}
	d.addTagged(ref, ref.shownID(), p, caveats, leftOut)
	if p.Cut && !read.narrows() && (ref.member == "" || ref.Reading) {
		d.addOutlineOfAll(ref)
	}
}

// caveats tells what a file holds that its text does not.
func (d *draft) caveats(ref *Reference, pdf *pdfText) (sentences string) {
	var told []string
	if pdf != nil {
		sentences, told = d.lose(wording.Extracted(cmp.Or(pdf.why, d.why, wording.NoRoom))), []string{media.WarnFiguresLeftOut}
		if pdf.why == wording.LongFile {
			sentences = wording.Join(sentences, wording.ToSeePages)
		}
		// A list that is full may lack some, and then only the warning has them all.
		if len(ref.Facts.PagesWithoutText) < media.MostListedPages {
			told = append(told, media.WarnPagesWithoutText)
		}
		if len(pdf.unseen) > 0 {
			sentences = wording.Join(sentences, d.lose(wording.Undrawn(pdf.unseen)))
		}
	}
	sentences = wording.Join(sentences, d.loseAll(ref.origin), ref.originAdvice, d.warn(ref.Facts.Warnings, told...))
	if pdf != nil && pdf.why == wording.LongFile {
		d.acceptGapsInText() // the model can read any page as a PDF
	}
	return sentences
}

// readPast tells the model how to go on after a cut, if it can.
func readPast(ref *Reference, p media.Passage) string {
	next := ref.Read
	next.lines, next.column = media.Range{First: p.Lines.Last + 1, Last: cmp.Or(next.lines.Last, ref.Facts.Text.Lines)}, 0
	if p.MidLine {
		next.lines.First, next.column = min(p.Lines.Last, next.lines.Last), p.Stop+1
	}
	search := ref.ifItCanRead(wording.ToSearch(&ref.Facts))
	switch {
	case next.lines.Len() <= 0:
		return search
	case next.find != "":
		return ref.readOn(next)
	}
	return wording.Join(ref.readOn(next), search)
}

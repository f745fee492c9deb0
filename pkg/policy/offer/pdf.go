package offer

import (
	"cmp"
	"slices"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/policy/profile"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

const (
	// unreadPageTokens is assumed of a page whose text could not be extracted.
	unreadPageTokens = 1500
	// longPDFTokens is the most that a PDF may cost as it is, if the model could read
	// single pages instead. Most providers charge an image for each page, beside its text.
	longPDFTokens = 32_000
	// sparsePageBytes is about a title and a caption. Pages with less text say most
	// of what they say in pictures.
	sparsePageBytes = 200
)

// pdfText is what must be said of a PDF that goes as text.
type pdfText struct {
	// why the PDF itself is not sent, unless that is for want of room.
	why wording.Reason
	// unseen are the pages that have no text, and go as no image either.
	unseen []int
}

func offerPDF(l *list) {
	asked := cmp.Or(l.Read.pages, media.Range{First: 1, Last: l.Facts.Pages})
	blank := pagesWithoutText(&l.Facts, asked)
	mostlyScanned := len(blank)*2 > asked.Len()
	overLimit := false
	switch {
	case l.Read.wantsText():
		l.ruleOut(wording.AsAsked)
	case l.Read.as == asImage:
		offerPages(l, asked)
	default:
		overLimit = offerDocument(l, asked, mostlyScanned)
	}

	whyNoImages, noImages := l.refusesImages()
	if noImages && len(l.forms) == 0 {
		if l.recognise(l.Read.pages); l.pending {
			l.offer(pendingForm(l.Reference))
			return
		}
		blank = pagesWithoutText(&l.Facts, asked)
	}
	text := pdfText{unseen: blank}
	if len(l.forms) == 0 {
		text.why = l.why
	}
	// A book that is over a limit goes as text, and its blank pages are not drawn.
	drawn := len(blank) > 0 && (mostlyScanned || !overLimit)
	if drawn && l.Read.as == "" && !l.Read.searches() && !noImages {
		if l.Read.pages == (media.Range{}) {
			offerScan(l, text)
		} else {
			offerPages(l, asked)
		}
	}
	switch {
	case len(blank) < asked.Len() || l.Facts.Pages == 0 || len(within(l.Facts.PagesWithComments, asked)) > 0:
		offerText(l, &text)
	case noImages:
		l.ruleOut(wording.Both(wording.Unseen(whyNoImages), l.recognition.why))
	case l.Read.wantsText():
		l.ruleOut(wording.Both(l.recognition.why, wording.OnlyAsImage))
	}
}

// isLongPDF reports whether a model that takes PDFs gets this one as text, and
// reads the pages that it wants to see.
func (ref *Reference) isLongPDF() bool {
	t, pages := ref.Facts.Text, int64(ref.Facts.Pages)
	return ref.ReadTool && ref.Read.pages == media.Range{} &&
		t != nil && t.Whole.Size >= sparsePageBytes*pages && pageTokens(ref, pages) > longPDFTokens
}

// pagesWithoutText lists, in order, the pages of a range that have no text.
func pagesWithoutText(facts *media.Facts, r media.Range) []int {
	if facts.Text != nil {
		return within(facts.PagesWithoutText, r)
	}
	numbers := make([]int, r.Len())
	for i := range numbers {
		numbers[i] = r.First + i
	}
	return numbers
}

// tellOfUnlistedScans warns of the pages that follow a full list of pages without
// text, if they are among those asked for. Which of them are scans is not known.
func (ref *Reference) tellOfUnlistedScans(asked media.Range) {
	listed := ref.Facts.PagesWithoutText
	if ref.Facts.Text == nil || len(listed) < media.MostListedPages {
		return
	}
	rest := media.Range{First: listed[len(listed)-1] + 1, Last: ref.Facts.Pages}
	if rest.First <= cmp.Or(asked.Last, rest.Last) {
		ref.origin = append(ref.origin, wording.UnlistedScans(rest))
	}
}

// within returns the numbers of a sorted list that are in a range.
func within(numbers []int, r media.Range) []int {
	from, _ := slices.BinarySearch(numbers, r.First)
	to, _ := slices.BinarySearch(numbers, r.Last+1)
	return numbers[from:max(from, to)]
}

// offerDocument offers some pages as a PDF. It reports whether only limits
// stand between the model and the PDF.
func offerDocument(l *list, asked media.Range, mostlyScanned bool) bool {
	f := &l.Facts
	whole := asked.Len() == f.Pages
	switch why, refused := l.refusesPDFs(); {
	case refused:
		l.ruleOut(why)
	case f.Pages == 0:
		l.ruleOut(wording.UncountedPages)
	case f.CMYK && l.Abilities.RefusesCMYK:
		l.ruleOut(l.model.TakesNo("PDFs with CMYK colour"))
	case f.Encrypted && whole:
		l.ruleOut(wording.Encrypted)
	case whole && l.sendable().Size > l.Quotas.DocumentBytes:
		l.ruleOut(wording.TooManyBytes(l.Quotas.DocumentBytes, "PDF"))
		return true
	case !mostlyScanned && l.isLongPDF():
		l.ruleOut(wording.LongFile)
	default:
		l.offer(documentForm(l.Reference, asked))
		return true
	}
	return false
}

// documentForm is the form for some pages: the file itself if it is whole and
// sound, and otherwise a copy.
func documentForm(ref *Reference, shown media.Range) Form {
	facts, f := &ref.Facts, Form{As: wire.AsNative, Whole: true}
	n := int64(shown.Len())
	if shown.Len() < facts.Pages || facts.Malformed {
		// A copy may need all the fonts, and more than its share of the pictures.
		share := ref.Original.Size * n / int64(facts.Pages)
		most := min(1_000_000+3*share, ref.Original.Size*5/4+100_000, ref.Quotas.DocumentBytes, ref.Most[fit.RequestBytes]*2/3)
		f.work = []work{ref.work(media.Rendition{Form: media.FormPDF, Pages: shown, MaxBytes: most}, media.Rendered{Objects: []media.Object{{Size: most}}})}
	}
	f.write = func(d *draft) {
		p := dialect.Piece{Block: dialect.PDF, Object: ref.sendable(), Type: "application/pdf", Name: wording.FileName(ref.Name), Cited: ref.Abilities.Citations}
		if f.work != nil {
			p.Object = d.result(f.work[0]).Objects[0]
		}
		d.Coverage = wording.Span("page", shown, facts.Pages)
		label := wording.Label("PDF", ref.Title, wording.Count(facts.Pages, "page"))
		if shown.Len() < facts.Pages {
			label = wording.Join(label, d.lose(wording.Only(d.Coverage, wording.AsAsked)))
		}
		d.addLabelled(ref, wording.Join(label, d.warnOfPages(facts.Warnings)), p, fit.Cost{
			fit.Documents: 1, fit.ImagesAndDocuments: 1, fit.Pages: n, fit.ImagesAndPages: n,
			fit.DocumentBytes: p.Object.Size, fit.Tokens: pageTokens(ref, n),
		})
	}
	return f
}

// textWarnings are about a PDF's text alone, and not about its pages.
var textWarnings = [...]string{media.WarnPagesWithoutText, media.WarnFiguresLeftOut, media.WarnTextUnreadable, media.WarnTextIncomplete}

// warnOfPages gives the warnings that hold when the model sees the pages.
func (d *draft) warnOfPages(warnings []media.Warning) string {
	return d.warn(warnings, textWarnings[:]...)
}

// acceptGapsInText lets a strict request allow what a PDF's text lacks.
func (d *draft) acceptGapsInText() {
	for i, loss := range d.Losses {
		d.Losses[i].Accepted = loss.Accepted || slices.Contains(textWarnings[:], string(loss.Code))
	}
}

func pageTokens(ref *Reference, n int64) int64 {
	text := unreadPageTokens * n
	if t := ref.Facts.Text; t != nil {
		whole := int64(t.Sent.Tokens) * max(t.Whole.Size, t.Sent.Size) / max(t.Sent.Size, 1)
		text = ceilDiv(whole*n, int64(ref.Facts.Pages))
	}
	return ref.Dearest(func(r *profile.Rates) int64 {
		if r.FreePDFText {
			return r.PageTokens * n
		}
		return r.PageTokens*n + text
	})
}

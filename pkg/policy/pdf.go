package policy

import (
	"cmp"
	"slices"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// unreadPageTokens is assumed of a page whose text could not be extracted.
const unreadPageTokens = 1500

// pdfText is what must be said of a PDF that goes as text.
type pdfText struct {
	// why the PDF itself is not sent, unless that is for want of room.
	why string
	// unseen are the pages that have no text, and go as no image either.
	unseen []int
}

func (l *ladder) offerPDF() {
	asked := cmp.Or(l.read.pages, media.Range{First: 1, Last: l.Facts.Pages})
	blank := l.pagesWithoutText(asked)
	mostlyScanned := len(blank)*2 > asked.Len()
	overLimit := false
	switch {
	case l.read.wantsText():
		l.ruleOut(whyAsked)
	case l.read.as == asImage:
		l.offerPages(asked)
	default:
		overLimit = l.offerDocument(asked)
	}

	text := pdfText{unseen: blank}
	if len(l.forms) == 0 {
		text.why = l.why
	}
	// A book that is over a limit goes as text, and its blank pages are not drawn.
	drawn := len(blank) > 0 && (mostlyScanned || !overLimit)
	if drawn && l.read.as == "" && !l.read.searches() && l.whyNoImages() == "" {
		if l.read.pages == (media.Range{}) {
			l.offerScan(text)
		} else {
			l.offerPages(asked)
		}
	}
	switch {
	case len(blank) < asked.Len() || l.Facts.Pages == 0:
		l.offerText(&text)
	case l.read.wantsText() && l.whyNoImages() == "":
		l.ruleOut(`there is no text there; ask for its pages with "as":"image"`)
	case l.whyNoImages() != "":
		l.ruleOut("it has no readable text, and " + l.whyNoImages())
	}
}

// pagesWithoutText lists those of some pages that have none, in order.
func (m *mention) pagesWithoutText(r media.Range) []int {
	if m.Facts.Text != nil {
		all := m.Facts.PagesWithoutText
		from, _ := slices.BinarySearch(all, r.First)
		to, _ := slices.BinarySearch(all, r.Last+1)
		return all[from:max(from, to)]
	}
	numbers := make([]int, r.Len())
	for i := range numbers {
		numbers[i] = r.First + i
	}
	return numbers
}

// offerDocument offers some pages as a PDF. It reports whether only limits
// stand between the model and the PDF.
func (l *ladder) offerDocument(asked media.Range) bool {
	f := &l.Facts
	whole := asked.Len() == f.Pages
	switch why := l.whyNoPDFs(); {
	case why != "":
		l.ruleOut(why)
	case f.Pages == 0:
		l.ruleOut("its pages could not be counted")
	case f.CMYK && l.abilities.RefusesCMYK:
		l.ruleOut(l.whyNotTaken("PDFs with CMYK colour"))
	case f.Encrypted && whole:
		l.ruleOut("it is encrypted, which providers refuse")
	case whole && l.Original.Size > l.quotas.DocumentBytes:
		l.ruleOut("it is over the limit of " + media.FormatSize(l.quotas.DocumentBytes) + " for one PDF")
		return true
	case whole && !f.Malformed:
		l.offer(l.document(asked, media.Rendition{}))
		return true
	default:
		l.offer(l.document(asked, media.Rendition{Form: media.FormPDF, Pages: asked, MaxBytes: l.copyBytes(asked)}))
		return true
	}
	return false
}

// copyBytes caps a copy of some pages, which may need all the fonts and more
// than their share of the pictures.
func (m *mention) copyBytes(asked media.Range) int64 {
	share := m.Original.Size * int64(asked.Len()) / int64(m.Facts.Pages)
	return min(1_000_000+3*share, m.Original.Size*5/4+100_000, m.quotas.DocumentBytes, m.most[requestBytes]*2/3)
}

// document is the form for a rendition of a PDF or, if r is zero, the original.
func (m *mention) document(shown media.Range, r media.Rendition) form {
	f := form{as: wire.AsNative, whole: true}
	if r.Form != "" {
		f.needs = []Need{m.need(r)}
	}
	f.compose = func(_ string, s *Supplies) (v view) {
		object := m.Original
		switch {
		case r.Form != "" && s == nil:
			object = media.Object{Size: r.MaxBytes}
		case r.Form != "":
			object = s.Rendered[m.need(r)].Objects[0]
		}
		v.coverage = span("page", shown, m.Facts.Pages)
		label := "PDF " + m.title + ", " + count(m.Facts.Pages, "page") + "."
		if shown.Len() < m.Facts.Pages {
			label = join(label, v.loseBecause("This is only "+v.coverage, whyAsked))
		}
		n := int64(shown.Len())
		m.labelled(&v, join(label, m.warnOfPages(&v)),
			Piece{Kind: media.KindPDF, Object: object, Type: "application/pdf", Name: line(m.Name, nameChars)},
			load{documents: 1, imagesAndDocuments: 1, pages: n, imagesAndPages: n, documentBytes: object.Size, tokens: m.pageTokens(n)})
		return v
	}
	return f
}

// warnOfPages gives the warnings that hold when the model sees the pages.
func (m *mention) warnOfPages(v *view) string {
	return v.warn(m.Facts.Warnings,
		media.WarnPagesWithoutText, media.WarnFiguresLeftOut, media.WarnTextUnreadable, media.WarnTextIncomplete)
}

func (m *mention) pageTokens(n int64) int64 {
	text := unreadPageTokens * n
	if t := m.Facts.Text; t != nil {
		whole := int64(t.Sent.Tokens) * max(t.Whole.Size, t.Sent.Size) / max(t.Sent.Size, 1)
		text = ceilDiv(whole*n, int64(m.Facts.Pages))
	}
	return m.dearest(func(r *rates) int64 {
		if r.FreePDFText {
			return r.PageTokens * n
		}
		return r.PageTokens*n + text
	})
}

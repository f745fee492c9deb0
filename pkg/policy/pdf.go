package policy

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

const (
	// pagesPerJob is the most page images that one rendition yields.
	pagesPerJob = 20
	// maxPageImages is the most that one mention of a scan sends.
	maxPageImages = 2 * pagesPerJob
	// unreadPageTokens is assumed of a page whose text could not be extracted.
	unreadPageTokens = 1500
)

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
	if len(blank) > 0 && l.read.as == "" && !l.read.wantsText() && l.whyNoImages() == "" && (mostlyScanned || !overLimit) {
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
	case l.whyNoImages() != "" || l.read.wantsText():
		l.ruleOut("it has no readable text, and " + cmp.Or(l.whyNoImages(), l.why))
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
	switch {
	case l.textOnly:
		l.ruleOut(whyTextOnly)
	case !l.takesPDF():
		l.ruleOut(l.whyNotTaken("PDFs"))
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
		media.WarnPagesWithoutText, media.WarnFiguresLeftOut, media.WarnTextIncomplete, media.WarnTextUnreadable)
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

// imageCounts lists how many of some pages to offer as images, most first.
func (s *scope) imageCounts(wanted int) []int {
	return halvings(int(min(int64(wanted), s.most[images], s.most[imagesAndDocuments], s.most[imagesAndPages])), 1)
}

// offerPages offers the pages that a read asks for as images.
func (l *ladder) offerPages(asked media.Range) {
	if why := l.whyNoImages(); why != "" {
		l.ruleOut(why)
		return
	}
	for i, n := range l.imageCounts(min(asked.Len(), pagesPerJob)) {
		shown := media.Range{First: asked.First, Last: asked.First + n - 1}
		needs := l.pageNeeds([]media.Range{shown})
		l.offer(form{as: wire.AsPageImages, needs: needs, whole: shown == asked, fresh: len(l.forms) > 0, compose: func(why string, s *Supplies) (v view) {
			v.coverage = span("page", shown, l.Facts.Pages)
			var loss, next string
			switch {
			case shown != asked && i == 0:
				why = "no more images fit in one read"
				fallthrough
			case shown != asked:
				loss = v.loseBecause("This is only "+v.coverage, why)
				next = l.nextCall(read{pages: media.Range{First: shown.Last + 1, Last: asked.Last}, as: asImage})
			case shown.Len() < l.Facts.Pages:
				loss = v.loseBecause("This is only "+v.coverage, whyAsked)
			}
			v.say(remark("PDF "+l.title+", as page images.", loss, l.warnOfPages(&v), next))
			l.addPages(&v, needs, s)
			return v
		}})
	}
}

// offerScan offers a PDF's text, if it has any, with images of its other pages.
func (l *ladder) offerScan(text pdfText) {
	blank := text.unseen
	hasText := len(blank) < l.Facts.Pages
	if hasText && l.previews() {
		return
	}
	for i, n := range l.imageCounts(min(len(blank), maxPageImages)) {
		shown, unseen := blank[:n], blank[n:]
		needs := l.pageNeeds(runs(shown, pagesPerJob))
		f := form{as: wire.AsPageImages, needs: needs, fresh: len(l.forms) > 0, whole: len(unseen) == 0}
		f.stopgap = len(unseen) > 0 && !l.reading
		f.compose = func(why string, s *Supplies) (v view) {
			if hasText {
				l.addPassage(&v, l.Facts.Text.Sent, whySent, &pdfText{why: cmp.Or(text.why, why)})
				v.coverage += ", with images of " + pageList(shown)
			} else {
				v.coverage = pageList(shown) + " of " + strconv.Itoa(l.Facts.Pages)
			}
			label := "PDF " + l.title + ": " + v.disclose("Images stand for "+pageList(shown)+", where it has no readable text.")
			if len(unseen) > 0 {
				if i == 0 {
					why = "no more page images fit"
				}
				next := read{pages: media.Range{First: unseen[0], Last: min(unseen[0]+n-1, l.Facts.Pages)}, as: asImage}
				label = join(label, v.loseBecause("Nothing of "+pageList(unseen)+" is included", why), l.nextCall(next))
			}
			if !hasText {
				label = join(label, l.warnOfPages(&v))
			}
			v.say(remark(label))
			l.addPages(&v, needs, s)
			return v
		}
		l.offer(f)
	}
}

func (m *mention) pageNeeds(ranges []media.Range) []Need {
	needs := make([]Need, len(ranges))
	for i, r := range ranges {
		needs[i] = m.need(media.Rendition{Form: media.FormPageImages, Pages: r, MaxDimension: m.smallEdge(), MaxBytes: m.smallBytes()})
	}
	return needs
}

func (m *mention) addPages(v *view, needs []Need, s *Supplies) {
	for _, need := range needs {
		r := need.Rendition
		for i := range r.Pages.Len() {
			image := media.Object{Size: r.MaxBytes, Width: r.MaxDimension, Height: r.MaxDimension}
			if s != nil {
				image = s.Rendered[need].Objects[i]
			}
			v.say("[Page " + strconv.Itoa(r.Pages.First+i) + "]")
			m.addImage(v, image, s == nil)
		}
	}
}

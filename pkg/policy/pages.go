package policy

import (
	"cmp"
	"strconv"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

const (
	// pagesPerJob is the most page images that one rendition yields.
	pagesPerJob = 20
	// maxPageImages is the most that one mention of a scan sends.
	maxPageImages = 2 * pagesPerJob

	whyFewImages = "no more page images can be sent at once"
)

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
		f := l.pageImages(media.Range{First: asked.First, Last: asked.First + n - 1}, asked, i == 0)
		f.fresh = len(l.forms) > 0
		l.offer(f)
	}
}

// pageImages is the form that shows the first of the pages asked for. atCap
// says that there could be no more of them, whatever room the request has.
func (m *mention) pageImages(shown, asked media.Range, atCap bool) form {
	needs := m.pageNeeds([]media.Range{shown})
	return form{as: wire.AsPageImages, needs: needs, whole: shown == asked, compose: func(why string, s *Supplies) (v view) {
		if atCap {
			why = whyFewImages
		}
		v.coverage = span("page", shown, m.Facts.Pages)
		label := "PDF " + m.title + ", as page images."
		switch {
		case shown != asked:
			rest := read{pages: media.Range{First: shown.Last + 1, Last: asked.Last}, as: asImage}
			label = join(label, v.loseBecause("This is only "+v.coverage, why), m.nextCall(rest))
		case shown.Len() < m.Facts.Pages:
			label = join(label, v.loseBecause("This is only "+v.coverage, whyAsked))
		}
		v.say(remark(label, m.warnOfPages(&v)))
		m.addPages(&v, needs, s)
		return v
	}}
}

// offerScan offers a PDF's text, if it has any, with images of its other pages.
func (l *ladder) offerScan(text pdfText) {
	if len(text.unseen) < l.Facts.Pages && l.previews() {
		return
	}
	for i, n := range l.imageCounts(min(len(text.unseen), maxPageImages)) {
		f := l.scan(text, n, i == 0)
		f.fresh, f.stopgap = len(l.forms) > 0, !f.whole && !l.reading
		l.offer(f)
	}
}

// scan is the form that draws the first n of the pages without text.
func (m *mention) scan(text pdfText, n int, atCap bool) form {
	shown, unseen := text.unseen[:n], text.unseen[n:]
	needs, drawn := m.pageNeeds(runs(shown, pagesPerJob)), pageList(shown)
	return form{as: wire.AsPageImages, needs: needs, whole: len(unseen) == 0, compose: func(why string, s *Supplies) (v view) {
		var warnings string
		if len(text.unseen) < m.Facts.Pages {
			m.addPassage(&v, m.Facts.Text.Sent, whySent, &pdfText{why: cmp.Or(text.why, why)})
			v.coverage += ", with images of " + drawn
		} else {
			v.coverage, warnings = drawn+" of "+strconv.Itoa(m.Facts.Pages), m.warnOfPages(&v)
		}
		label := join("PDF "+m.title+".", v.disclose("It has no readable text on "+drawn+", so images are sent instead."))
		if atCap {
			why = whyFewImages
		}
		if len(unseen) > 0 {
			next := read{pages: media.Range{First: unseen[0], Last: min(unseen[0]+min(n, pagesPerJob)-1, m.Facts.Pages)}, as: asImage}
			label = join(label, v.loseBecause("Nothing of "+pageList(unseen)+" is included", why), m.nextCall(next))
		}
		v.say(remark(label, warnings))
		m.addPages(&v, needs, s)
		return v
	}}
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

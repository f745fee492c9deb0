package offer

import (
	"cmp"
	"slices"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

const (
	// pagesPerTask is the most page images that one task yields.
	pagesPerTask = 20
	// maxPageImages is the most that one reference to a scan sends.
	maxPageImages = 2 * pagesPerTask
)

// mostImages is how many of some images the request could hold.
func (r *Request) mostImages(wanted int) int {
	return int(min(int64(wanted), r.Most[fit.Images], r.Most[fit.ImagesAndDocuments], r.Most[fit.ImagesAndPages]))
}

// offerPages offers the pages that a read asks for as images, or the first of them.
func offerPages(l *list, asked media.Range) {
	if why, refused := l.refusesImages(); refused {
		l.ruleOut(why)
		return
	}
	most := l.mostImages(min(asked.Len(), pagesPerTask))
	l.offerShrinking(most, 1, func(n int) Form {
		shown := media.Range{First: asked.First, Last: asked.First + n - 1}
		f := Form{As: wire.AsPageImages, work: pageWork(l.Reference, shown), Whole: shown == asked, NewestOnly: len(l.forms) > 0}
		f.write = func(d *draft) {
			d.Coverage = wording.Span("page", shown, l.Facts.Pages)
			label := wording.Label("PDF", l.Title, "as page images")
			switch {
			case shown != asked:
				rest := Read{pages: media.Range{First: shown.Last + 1, Last: asked.Last}, as: asImage}
				label = wording.Join(label, d.lose(wording.Only(d.Coverage, whyFewer(d, n == most))), l.readOn(rest))
			case shown.Len() < l.Facts.Pages:
				label = wording.Join(label, d.lose(wording.Only(d.Coverage, wording.AsAsked)))
			}
			d.remark(label, d.warnOfPages(l.Facts.Warnings), d.warnOfComments(l.Reference, shown))
			d.addPages(l.Reference, f.work)
		}
		return f
	})
}

// warnOfComments is for pages that go as images, without their text.
func (d *draft) warnOfComments(ref *Reference, shown media.Range) string {
	pages := within(ref.Facts.PagesWithComments, shown)
	if len(pages) == 0 {
		return ""
	}
	text := Read{pages: media.Range{First: pages[0], Last: pages[len(pages)-1]}, as: asText}
	return wording.Join(d.lose(wording.CommentsUnseen(pages, ref.Reading)), ref.readOn(text))
}

// whyFewer says why a form has no more page images. atCap says that there could
// be no more, whatever room the request had.
func whyFewer(d *draft, atCap bool) wording.Reason {
	if atCap {
		return wording.FewPageImages
	}
	return d.why
}

// offerScan offers a PDF's text, if it has any, with images of its other pages.
func offerScan(l *list, text pdfText) {
	hasText := len(text.unseen) < l.Facts.Pages
	if hasText && l.previews() {
		return
	}
	// A file of nothing but scans can have comments, which its images do not show.
	if t := l.Facts.Text; t != nil && !t.IsLong() && int64(t.Sent.Tokens) <= l.Most[fit.Tokens]/8 {
		hasText = true
	}
	var whyCut wording.Reason
	if hasText {
		whyCut = l.settleCut()
	}
	most := l.mostImages(min(len(text.unseen), maxPageImages))
	l.offerShrinking(most, 1, func(n int) Form {
		shown, unseen := text.unseen[:n], text.unseen[n:]
		f := Form{As: wire.AsPageImages, work: pageWork(l.Reference, media.Runs(shown, pagesPerTask)...), Whole: len(unseen) == 0}
		f.NewestOnly, f.Partial = len(l.forms) > 0, !f.Whole && !l.Reading
		f.write = func(d *draft) {
			var warnings, rest string
			if hasText {
				d.addPassage(l.Reference, l.Facts.Text.Sent, whyCut, &pdfText{why: cmp.Or(text.why, d.why)})
			} else {
				warnings = wording.Join(d.warnOfPages(l.Facts.Warnings), d.warnOfComments(l.Reference, media.Range{First: 1, Last: l.Facts.Pages}))
			}
			d.Coverage = wording.ScanCoverage(d.Coverage, shown, l.Facts.Pages)
			drawn := d.lose(wording.Drawn(shown))
			if len(unseen) > 0 {
				next := Read{pages: media.Range{First: unseen[0], Last: min(unseen[0]+min(n, pagesPerTask)-1, l.Facts.Pages)}, as: asImage}
				rest = wording.Join(d.lose(wording.PagesLeftOut(unseen, whyFewer(d, n == most))), l.readOn(next))
			}
			d.remark(wording.Label("PDF", l.Title, ""), drawn, rest, warnings)
			d.addPages(l.Reference, f.work)
		}
		return f
	})
}

func pageWork(ref *Reference, ranges ...media.Range) []work {
	edge, size := ref.smallEdge(), ref.smallBytes()
	all := make([]work, len(ranges))
	for i, pages := range ranges {
		largest := slices.Repeat([]media.Object{{Size: size, Width: edge, Height: edge}}, pages.Len())
		all[i] = ref.work(media.Rendition{Form: media.FormPageImages, Pages: pages, MinDimension: ref.leastEdge(), MaxDimension: edge, MaxBytes: size}, media.Rendered{Objects: largest})
	}
	return all
}

func (d *draft) addPages(ref *Reference, all []work) {
	for _, w := range all {
		for i, image := range d.result(w).Objects {
			d.say(wording.PageLabel(w.Rendition.Pages.First + i))
			d.addImage(ref, image)
		}
	}
}

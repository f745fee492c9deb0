package offer

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/wording"
)

// pictureAllowance counts how many more pages and pictures the engines may work on for
// one reference, including the files inside it.
type pictureAllowance struct {
	recognised, described int
	// recordings counts those that have needed engines so far.
	recordings int
	// deferred says that the file is not sent until it is read.
	deferred bool
}

// recognition is how far engines have got with a file's own pictures.
type recognition struct {
	tried, pending, hasWords bool
	// why OCR gives no words, if it does not.
	why         wording.Reason
	description *media.Text
	// undescribed says why a description that was asked for is missing.
	undescribed wording.Reason
}

// await gives the outcome of an engine's task, or else why there is none. Both
// are zero while it is pending.
func (ref *Reference) await(r media.Rendition) (*media.Facts, wording.Reason) {
	// Facts from before recipes could not name the source of a task on this text.
	ref.Facts.Recipe = max(ref.Facts.Recipe, 1)
	task := ref.Task(r)
	if ref.allowance.deferred {
		ref.pending = true
		return nil, wording.Reason{}
	}
	ref.Needs = append(ref.Needs, task)
	made, ended := ref.Outcomes[task]
	if why, failed := ref.Outcomes.Failure(task); made.Overdue {
		return nil, wording.EngineBusy
	} else if failed {
		return nil, why
	}
	ref.pending = ref.pending || !ended
	return made.Facts, wording.Reason{}
}

// recognise makes the OCR result the file's text, once that task has ended. It reads the
// first pages that have no text, unless later pages are asked for.
func (ref *Reference) recognise(asked media.Range) {
	if ref.tried || !ref.isPDF() && (!ref.isImage() || ref.Facts.Model == nil) {
		return
	}
	ref.tried = true
	ref.tellOfUnlistedScans(asked)
	all, isPaged := media.Range{First: 1, Last: ref.Facts.Pages}, ref.isPDF() || ref.Facts.Pages > 1
	var scanned, wanted, chosen []int
	if isPaged {
		scanned, wanted = pagesWithoutText(&ref.Facts, all), pagesWithoutText(&ref.Facts, cmp.Or(asked, all))
		// A model that sees images has been given the lines of the file's own text.
		if _, blind := ref.refusesImages(); len(scanned) == 0 || len(wanted) == 0 && !blind {
			return
		}
		chosen = scanned[:min(len(scanned), ref.allowance.recognised)]
	}
	isApart := len(wanted) > 0 && len(chosen) > 0 && asked != media.Range{} && (ref.asDrawn || slices.Max(wanted) > slices.Max(chosen))
	if isApart {
		chosen = wanted[:min(len(wanted), len(chosen))]
	}

	var found *media.Facts
	switch {
	case !ref.env.Does(media.FormOCR):
		ref.why = wording.NoOCR
	case ref.allowance.recognised == 0:
		ref.why = wording.FewRecognised(ref.env.OCRPages)
	default:
		ref.allowance.recognised -= max(len(chosen), 1)
		found, ref.why = ref.await(ref.ocr(chosen))
	}
	switch {
	case found != nil:
		ref.adopt(found, chosen, without(wanted, chosen), isApart)
	case len(wanted) > 0 && !ref.pending:
		ref.origin = append(ref.origin, wording.Unrecognised(wanted, ref.why))
	}
}

// ocr is the task for some pages or, given none, for an image.
func (ref *Reference) ocr(pages []int) media.Rendition {
	r := media.Rendition{Form: media.FormOCR, Languages: ref.env.OCRLanguages}
	if pages != nil {
		list, _ := json.Marshal(pages) // numbers only
		r.PageList, r.Pages = string(list), media.Range{First: 1, Last: ref.Facts.Pages}
		if ref.Facts.Text != nil {
			r.Text = ref.Facts.Text.Whole.SHA256
		}
	}
	return r
}

// adopt makes the OCR result for some pages the file's own text.
func (ref *Reference) adopt(found *media.Facts, pages, unread []int, isApart bool) {
	withWords := without(pages, found.PagesWithoutText)
	if ref.hasWords = found.Text != nil && (pages == nil || len(withWords) > 0); ref.hasWords {
		ref.origin = append(ref.origin, wording.Recognised(withWords))
	} else {
		ref.why = wording.NoWords(pages)
	}
	if found.Text == nil {
		return
	}
	ref.Facts.Text, ref.Facts.PagesWithoutText = found.Text, found.PagesWithoutText
	ref.Facts.Warnings = slices.DeleteFunc(slices.Clone(ref.Facts.Warnings), func(w media.Warning) bool {
		return w.Code == media.WarnTextUnreadable || w.Code == media.WarnPagesLeftOut && pages != nil
	})
	if len(unread) > 0 {
		next := Read{pages: media.Range{First: unread[0], Last: unread[min(len(unread), ref.env.OCRPages)-1]}}
		if ref.asDrawn {
			next.as = asImage
		}
		ref.origin = append(ref.origin, wording.Unrecognised(unread, wording.FewRecognised(ref.env.OCRPages)))
		ref.originAdvice = ref.readOn(next)
	}
	if isApart {
		ref.originAdvice = wording.Join(ref.originAdvice, wording.LinesApart)
	}
}

// without removes some numbers from a list. Both lists are in order.
func without(numbers, some []int) []int {
	return slices.DeleteFunc(slices.Clone(numbers), func(n int) bool {
		_, found := slices.BinarySearch(some, n)
		return found
	})
}

// recogniseFor gives a file its recognised text if a read is about its text,
// whatever the model can see. It also does so if a model that takes no images asks
// for a PDF's pages as images.
func (ref *Reference) recogniseFor(args map[string]any) {
	as := word(args["as"])
	wantsText := as == asText || !unset(args["lines"]) || !unset(args["find"]) || ref.isImage() && ref.Facts.Pages > 1 && !unset(args["pages"])
	_, blind := ref.refusesImages()
	if as == asImage {
		wantsText = blind && ref.isPDF() && ref.Facts.Pages > 0
	}
	if !wantsText || !ref.env.Does(media.FormOCR) || !ref.isImage() && !ref.isPDF() {
		return
	}
	var pages media.Range
	if p := (readParser{}); !unset(args["pages"]) && ref.Facts.Pages > 0 {
		if pages = p.parseRange("pages", scalar(args["pages"]), ref.Facts.Pages); p.mistake.Code != "" {
			ref.mistake = p.mistake
			return
		}
	}
	if as == asImage {
		ref.recogniseAsDrawn(pages)
	} else {
		ref.recognise(pages)
	}
	if ref.pending || ref.Facts.Text == nil {
		ref.mistake = cmp.Or(ref.why, wording.NoText)
	}
}

// recogniseAsDrawn reads a PDF's pages like a scan, which also gives the words in
// their pictures. If OCR yields nothing, the PDF keeps its own text.
func (ref *Reference) recogniseAsDrawn(pages media.Range) {
	own := ref.Facts.Text
	ref.asDrawn, ref.Facts.Text = true, nil
	if ref.recognise(pages); ref.Facts.Text == nil {
		ref.asDrawn, ref.Facts.Text = false, own
	}
}

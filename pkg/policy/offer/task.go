package offer

import (
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/wording"
)

// Task is slow work on a file, which must end before a form can be sent.
type Task struct {
	FileID    string
	Rendition media.Rendition
}

// Outcomes holds how tasks ended.
type Outcomes map[Task]media.Rendered

// Failure says why one of some tasks yields nothing, if one has ended so.
func (o Outcomes) Failure(tasks ...Task) (why wording.Reason, failed bool) {
	for _, t := range tasks {
		switch made, ended := o[t]; {
		case made.Refusal != nil:
			return wording.Failed(made.Refusal), true
		case made.PutOff:
			return wording.DailyLimit, true
		case made.Overdue:
			return wording.Overdue, true
		case ended && !complete(t.Rendition, made):
			return wording.NotPrepared, true
		}
	}
	return why, false
}

// complete reports whether an outcome holds all that its rendition yields.
func complete(r media.Rendition, made media.Rendered) bool {
	switch r.Form {
	case media.FormExcerpt, media.FormBookmarks:
		return made.Passage != nil
	case media.FormTables, media.FormSQL:
		return made.Passage != nil && made.Answer != nil
	case media.FormSearch:
		return made.Ranking != nil
	case media.FormCollection:
		return made.Collection != nil
	case media.FormFacts, media.FormOCR, media.FormDescription:
		return made.Facts != nil
	case media.FormTranscript, media.FormSound, media.FormScreenText, media.FormTimeline:
		return made.Facts != nil
	case media.FormFrames:
		return made.Footage != nil
	case media.FormInner:
		return made.Inner != nil
	case media.FormUpload:
		return made.URI != ""
	case media.FormPageImages:
		return len(made.Objects) == r.Pages.Len()
	}
	return len(made.Objects) == max(r.Tiles, 1)
}

// need requires a task to end before any form is chosen, so that forms may depend on its
// outcome. It returns the outcome, or the reason why there is none. Both are zero until
// the task has ended.
func (ref *Reference) need(task Task) (media.Rendered, wording.Reason) {
	ref.Needs = append(ref.Needs, task)
	if why, failed := ref.Outcomes.Failure(task); failed {
		return media.Rendered{}, why
	}
	return ref.Outcomes[task], wording.Reason{}
}

// work is a task, with the largest outcome that its caps allow. The objects of
// that outcome have sizes but no hashes.
type work struct {
	Task
	largest media.Rendered
}

func (ref *Reference) work(r media.Rendition, largest media.Rendered) work {
	return work{ref.Task(r), largest}
}

// Task names what a rendition is made from, unless the facts are from before
// recipes: the keys of their stored renditions have no source.
func (f *File) Task(r media.Rendition) Task {
	if r.Recipe = f.Facts.Recipe; r.Recipe == 0 {
		return Task{f.ID, r}
	}
	r.Of = media.Source{SHA256: f.Original.SHA256, MIME: f.Facts.MIME}
	switch r.Form {
	case media.FormExcerpt, media.FormSearch:
		r.Of.SHA256, r.Of.Paged = f.Facts.Text.Whole.SHA256, f.Facts.Paged()
	case media.FormDescription:
		r.Of = media.Source{SHA256: f.Facts.Model.SHA256, MIME: f.Facts.Model.MIME}
	case media.FormTables, media.FormSQL:
		// A workbook's text has only the display of its values.
		if r.Of.Paged = f.Facts.Paged(); !r.Of.Paged {
			r.Of.SHA256 = f.Facts.Text.Whole.SHA256
		}
	case media.FormTimeline:
		r.Of = media.Source{SHA256: f.Facts.Text.Whole.SHA256}
	case media.FormSound, media.FormFrames, media.FormScreenText:
		r.Of.Seconds = f.Facts.Seconds
	case media.FormTranscript:
		r.Of.Seconds = f.Facts.Seconds
		fallthrough
	case media.FormUpload:
		if r.Of.SHA256 = f.sendable().SHA256; f.Facts.Patches != nil {
			r.Patches = f.Facts.Patches.SHA256
		}
	}
	return Task{f.ID, r}
}

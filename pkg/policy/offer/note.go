package offer

import (
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

// note is the form that only describes a file, and says why. usable says that the file
// has a better form that the model could take.
func (ref *Reference) note(usable bool) Form {
	return Form{As: wire.AsNote, write: func(d *draft) {
		if ref.mistake.Code != "" || ref.among != nil {
			d.remark(d.lose(wording.NothingRead(d.why)))
			return
		}
		summary, loss := wording.Label("Attachment", ref.Title, ""), d.lose(wording.NotIncluded(d.why))
		if ref.Name == "" {
			summary = wording.Nameless
		} else if ref.Absence.Code == "" {
			summary = wording.Summary(ref.Title, &ref.Facts, ref.Original.Size)
		}
		if ref.isOpaque() {
			loss = wording.Join(loss, d.warn(ref.Facts.Warnings))
		}
		d.remark(summary, loss, advice(ref, d.why.Code, usable))
	}}
}

// advice tells a model what to do about a file that it did not get.
func advice(ref *Reference, why wire.ReasonCode, usable bool) string {
	switch {
	case ref.Reading && why == wire.ReasonNoRoom:
		return wording.ReadLess
	case ref.Reading && (usable || why == wire.ReasonBadRead):
		return wording.TryAgain
	case usable && ref.ReadTool:
		return wording.ToSee(ref.call(Read{}))
	case why == wire.ReasonNoRoom:
		return wording.AskAgain
	}
	return wording.DoNotGuess
}

func placeholder() Form {
	return Form{As: wire.AsNote, write: func(d *draft) {
		d.lose(wording.LeftOut(d.why))
		d.say(wording.Placeholder)
	}}
}

// PointBack stands for content that an earlier reference sends under some title.
func (ref *Reference) PointBack(earlier string) Written {
	return ref.Write(&Form{write: func(d *draft) {
		d.remark(wording.Label("Attachment", ref.Title, ""), d.lose(wording.Repeated(ref.Title, earlier, ref.Read != Read{})))
	}}, wording.Reason{})
}

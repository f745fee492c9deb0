package offer

import (
	"slices"

	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/policy/profile"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

// PriceBest prices the best of the forms by what its tasks yielded instead of by their
// caps, and drops the forms that a failed task rules out. It also returns the tasks that
// its answer depends on.
//
// The start of a long file needs no new price, since it fills its cap. Nor does an
// upload, whose cost is known.
func (ref *Reference) PriceBest(forms []Form) (_ []Form, needed []Task) {
	for len(forms[0].work) > 0 && !forms[0].Partial && forms[0].As != wire.AsProviderFile {
		tasks := forms[0].Tasks()
		needed = append(needed, tasks...)
		why, failed := ref.Outcomes.Failure(tasks...)
		if !failed {
			forms[0].Cost = ref.Write(&forms[0], forms[0].Why).Cost
			break
		}
		// A smaller task of the same sort would only fail again.
		forms = slices.DeleteFunc(forms, func(f Form) bool { return len(f.work) > 0 && f.work[0].Rendition.Form == tasks[0].Rendition.Form })
		forms[0] = ref.priced(forms[0], why)
	}
	return forms, needed
}

// Substitute writes the best of the forms that needs no task, and fits in the room that
// was kept for the form that failed. The last form always qualifies.
func (ref *Reference) Substitute(forms []Form, why wording.Reason, kept *fit.Cost) (*Form, Written) {
	for i := 0; ; i++ {
		if f := &forms[i]; len(f.work) == 0 {
			if w := ref.Write(f, why); i == len(forms)-1 || ref.takesNoMore(&w.Cost, kept) {
				return f, w
			}
		}
	}
}

func (r *Request) takesNoMore(cost, kept *fit.Cost) bool {
	for i, amount := range cost {
		if amount > kept[i] && (r.Most[i] < profile.Unlimited || fit.Resource(i) == fit.LargeImages) {
			return false
		}
	}
	return true
}

// keepRoomForNote raises the cost of each form that has tasks to at least the cost of
// the note that would be sent if a task failed.
func keepRoomForNote(forms []Form, note fit.Cost) {
	const causeTokens, causeBytes = 100, 600
	note.Add(&fit.Cost{fit.Tokens: causeTokens, fit.RequestBytes: causeBytes, fit.TextBytes: causeBytes})
	for i := range forms {
		if len(forms[i].work) > 0 {
			forms[i].Cost.RaiseTo(&note)
		}
	}
}

package offer

import (
	"cmp"
	"slices"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

// Form is one way to send a reference.
type Form struct {
	// Option has the most that the form can cost, whatever its tasks yield.
	fit.Option
	As wire.As
	// Why says why the file is not in a better form.
	Why wording.Reason
	// Whole says that a later reference to the same content can point back to it.
	Whole bool

	// lines are those of the text that it is known to send.
	lines media.Range
	work  []work
	write func(*draft)
}

// Tasks lists what must end before the form can be sent.
func (f *Form) Tasks() []Task {
	tasks := make([]Task, len(f.work))
	for i, w := range f.work {
		tasks[i] = w.Task
	}
	return tasks
}

// list collects the forms that could each be sent alone, best first.
type list struct {
	*Reference
	forms []Form
	// why is the reason of the next form.
	why wording.Reason
	// unconverted says that why already tells what keeps engines from a recording.
	unconverted bool
}

// Forms lists a reference's forms. The last two are always a note and a
// placeholder, which is all that is left of a file when even notes do not fit.
func (ref *Reference) Forms() []Form {
	l := &list{Reference: ref, forms: make([]Form, 0, 4), why: cmp.Or(ref.Absence, ref.mistake)}
	switch {
	case l.why.Code != "":
	case ref.Read.search != "":
		offerSearch(l)
	case ref.Read.outline:
		offerOutline(l)
	default:
		builderFor(ref.Facts.Kind)(l)
		for i := range l.forms {
			l.forms[i].AllWords = l.forms[i].Whole
		}
		offerInside(l)
	}
	usable := len(l.forms) > 0
	l.why = cmp.Or(l.why, wording.NoRoom)
	if usable && ref.onDemand && !ref.Reading && ref.member == "" {
		l.forms, l.why = l.forms[:0], wording.OnDemand
	}
	note := l.priced(ref.note(usable), l.why)
	keepRoomForNote(l.forms, note.Cost)
	return append(l.forms, note, l.priced(placeholder(), l.why))
}

// ruleOut records why the best forms are not available.
func (l *list) ruleOut(why wording.Reason) {
	if len(l.forms) == 0 {
		l.why = why
	}
}

// offer adds a form, unless it would break a limit all by itself.
func (l *list) offer(f Form) bool {
	f = l.priced(f, l.why)
	if r, exceeded := l.ExceededBy(&f.Cost); exceeded {
		l.ruleOut(wording.OverLimit(&l.Room, r))
		return false
	}
	l.forms, l.why = append(l.forms, f), wording.NoRoom
	return true
}

// offerShrinking offers forms of most, and then about half as many each time,
// down to least.
func (l *list) offerShrinking(most, least int, form func(n int) Form) {
	for n := most; n >= least; n /= 2 {
		l.offer(form(n))
	}
}

// priced gives a form its reason, and the most that it can then cost.
func (ref *Reference) priced(f Form, why wording.Reason) Form {
	f.Why, f.Cost = why, ref.write(&f, why, Outcomes{}).Cost
	return f
}

// Write writes a form out. A task that has not ended stands at its largest.
func (ref *Reference) Write(f *Form, why wording.Reason) Written {
	return ref.write(f, why, ref.Outcomes)
}

func (ref *Reference) write(f *Form, why wording.Reason, outcomes Outcomes) Written {
	d := draft{why: why, outcomes: outcomes}
	f.write(&d)
	if ref.Abilities.ControlTokens {
		d.keepRoomToDefuse()
	}
	if slices.ContainsFunc(d.Pieces, func(p dialect.Piece) bool { return !ref.canStand(p.Block) }) {
		d.move()
		if ref.canStand(dialect.Text) {
			d.say(wording.Moved(ref.Title))
		}
	}
	return d.Written
}

package policy

import (
	"cmp"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// form is one way to send a file: a rung of its ladder.
type form struct {
	as    wire.As
	needs []Need
	// compose writes the form. With nil supplies it stands each need's caps in
	// for what will be made, so that what is sent never costs more than planned.
	compose func(why string, s *Supplies) view
	// why is the clause that says why the file is not in a better form.
	why  string
	cost load

	// whole says that a later mention can point back to this form.
	whole bool
	// stopgap marks a part of a file that is too large to send whole. It is
	// sent if there is room, but makes none.
	stopgap bool
	// fresh forms are open only to the newest turn. An older file that steps
	// down passes them by, since each would cost a rendition and free little.
	fresh bool
	// bulky marks an image that the next form sends in fewer bytes.
	bulky bool
}

// ladder collects the forms that could each be sent alone, best first.
type ladder struct {
	*mention
	forms []form
	why   string
}

// ladder lists the forms of a mention. The last two are always the note and the
// stub, which is all that is left of a file when even notes do not fit.
func (m *mention) ladder() []form {
	l := ladder{mention: m, forms: make([]form, 0, 4)}
	switch kind := m.Facts.Kind; {
	case m.Absence != "":
		l.ruleOut(clause(m.Absence))
	case m.mistake != "":
		l.ruleOut(m.mistake)
	case kind == media.KindImage:
		l.offerImage()
	case kind == media.KindPDF:
		l.offerPDF()
	case kind == media.KindOffice, kind == media.KindText:
		l.offerText(nil)
	case kind == media.KindAudio, kind == media.KindVideo:
		l.offerRecording()
	default:
		l.ruleOut("files of this type cannot be read")
	}
	usable := len(l.forms) > 0
	l.why = cmp.Or(l.why, whyNoRoom)
	if usable && m.onDemand && !m.reading {
		l.forms, l.why = l.forms[:0], whyUnread
	}
	l.add(m.note(usable))
	l.add(m.stub())
	l.reserveNotes()
	return l.forms
}

// reserveNotes keeps room, in each form that has needs, for the note that would
// say why one was not met.
func (l *ladder) reserveNotes() {
	const causeTokens, causeBytes = 100, 600
	room := l.forms[len(l.forms)-2].cost
	room.add(&load{tokens: causeTokens, requestBytes: causeBytes, textBytes: causeBytes})
	for i := range l.forms {
		if f := &l.forms[i]; len(f.needs) > 0 {
			f.cost.raiseTo(&room)
		}
	}
}

// ruleOut records why the best forms cannot be had.
func (l *ladder) ruleOut(why string) {
	if len(l.forms) == 0 {
		l.why = why
	}
}

// offer adds a form unless it would break a limit all by itself.
func (l *ladder) offer(f form) bool {
	l.add(f)
	last := len(l.forms) - 1
	if r, exceeded := l.exceededBy(&l.forms[last].cost); exceeded {
		l.forms = l.forms[:last]
		l.ruleOut("it is over this request's limit of " + l.describe(r))
		return false
	}
	l.why = whyNoRoom
	return true
}

func (l *ladder) add(f form) {
	f.why = l.why
	f.cost = l.write(&f, f.why, nil).cost
	l.forms = append(l.forms, f)
}

// halvings gives most, and then about half as many each time, down to least.
func halvings(most, least int) []int {
	var sizes []int
	for n := most; n >= least; n /= 2 {
		sizes = append(sizes, n)
	}
	return sizes
}

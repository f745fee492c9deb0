package policy

import (
	"slices"

	"github.com/attache/attache/pkg/wire"
)

// outcome is the form that a reference is sent in, written out.
type outcome struct {
	view
	as  wire.As
	why string
	// whole is that of the form, and stub says that the form is the stub.
	whole, stub bool
}

func (m *mention) written(f *form, why string, s *Supplies) outcome {
	return outcome{view: m.write(f, why, s), as: f.as, why: why, whole: f.whole}
}

func (e *entry) outcome(supplies *Supplies) outcome {
	planned := &e.forms[e.at]
	if supplies != nil {
		if why := supplies.lacks(planned.needs); why != "" {
			return e.substitute(e.forms[e.at+1:], why, &planned.cost)
		}
	}
	o := e.written(planned, planned.why, supplies)
	o.stub = e.at == e.stub()
	if e.forced && planned.why == whyNoRoom && len(o.losses) > 0 {
		o.disclose("The limit is " + e.describe(e.forcedBy) + ".")
	}
	return o
}

// substitute writes the best of some forms that needs nothing, and fits in the
// room that was planned for another. The last one always does.
func (m *mention) substitute(forms []form, why string, room *load) (o outcome) {
	for i := range forms {
		if len(forms[i].needs) > 0 {
			continue
		}
		if o = m.written(&forms[i], why, nil); m.canReplace(room, &o.cost) {
			break
		}
	}
	return o
}

// echo is a mention of content that an earlier one sends.
type echo struct {
	*mention
	pointer form
	// lesser are its note and stub, for when the content is no longer sent in full.
	lesser []form
	stub   *form
	cost   load
}

func newEcho(m *mention, forms []form, original string) *echo {
	same := "It is the same as " + original + ", which is already in this conversation, so it is not repeated."
	switch {
	case m.read != read{}:
		same = "The same read of it is already in this conversation, so it is not repeated."
	case original == m.title:
		same = "It is already in this conversation, above, so it is not repeated."
	}
	e := &echo{mention: m, lesser: forms[len(forms)-2:], stub: &forms[len(forms)-1]}
	e.pointer.compose = func(string, *Supplies) (v view) {
		v.say(remark("Attachment "+m.title+".", v.disclose(same)))
		return v
	}
	e.cost = m.write(&e.pointer, "", nil).cost
	e.cost.raiseTo(&e.lesser[0].cost)
	return e
}

func (e *echo) outcome(first outcome) outcome {
	switch {
	case first.stub:
		return e.written(e.stub, first.why, nil)
	case !first.whole:
		return e.substitute(e.lesser, first.why, &e.cost)
	}
	o := e.written(&e.pointer, "", nil)
	o.as, o.coverage, o.losses = first.as, first.coverage, slices.Concat(o.losses, first.losses)
	return o
}

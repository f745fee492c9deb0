package policy

import (
	"slices"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/policy/offer"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

// slot is a reference's place in the plan.
type slot struct {
	id    string
	turn  int
	ref   *offer.Reference
	forms []offer.Form
	// first is the slot that sends the content: this slot, unless it is a repeat.
	first *slot
	// entry is set only in a slot that sends content. So is the number that tells the file
	// apart from others of the same name, counted from 1.
	entry    *fit.Entry
	namesake int
	// pointer is what a repeat says while the content is sent whole.
	pointer offer.Written
}

// chosen is the form in which a slot's content is sent.
func (s *slot) chosen() *offer.Form { return &s.first.forms[s.first.entry.Choice()] }

// repeatCost is the room that a repeat keeps, for its pointer or for a note.
func (s *slot) repeatCost() *fit.Cost {
	cost := s.pointer.Cost
	cost.RaiseTo(&s.forms[0].Cost)
	return &cost
}

// history resolves references turn by turn, and has their forms chosen.
type history struct {
	*offer.Request
	chooser fit.Chooser
	files   map[string]offer.File
	// attached holds the ids that were referred to without a read. A model writes the id
	// of a read, and may read only these files.
	attached map[string]bool
	// earlier holds their files, in order.
	earlier []offer.File
	// latest is the last slot that sends each content, and names counts slots by name.
	latest map[offer.Content]*slot
	names  map[string]int
	// needed lists the tasks that the choice depends on.
	needed []offer.Task
}

// choose gives each reference a form. The choice stands once the tasks that it
// returns have ended.
func choose(request *offer.Request, refs []wire.Ref, files map[string]offer.File) ([]slot, []offer.Task) {
	h := &history{
		Request: request, chooser: fit.Chooser{Room: &request.Room}, files: files,
		attached: map[string]bool{}, latest: map[offer.Content]*slot{}, names: map[string]int{},
	}
	slots := make([]slot, len(refs))
	var previous []wire.Ref
	for start, end := 0, 0; start < len(refs); start = end {
		for end < len(refs) && refs[end].Turn == refs[start].Turn {
			end++
		}
		nearResults := hasResults(refs[start:end]) || h.mergesWithResults(previous, refs[start].Turn)
		for i := start; i < end; i++ {
			id := wire.ParseRef(refs[i].ID)
			ref := h.resolve(id, refs[i].Read)
			ref.InToolResult, ref.BesideToolResult = refs[i].In == wire.InToolResult, nearResults || refs[i].In == wire.AfterToolResult
			slots[i] = slot{id: id, turn: refs[i].Turn, ref: ref, forms: ref.Forms()}
			h.needed = append(h.needed, ref.Needs...)
		}
		h.priceFinished(slots[start:end])
		for i := start; i < end; i++ {
			h.place(&slots[i])
		}
		h.chooser.EndTurn(slices.ContainsFunc(refs[start:end], func(ref wire.Ref) bool { return ref.Read == nil }))
		previous = refs[start:end]
	}
	return slots, h.needed
}

// priceFinished counts the best form of each of a turn's references at its true
// cost. Its tasks must then end before any choice stands, even if the form is not
// sent: a plan that depended on which outcomes happen to exist would not be stable.
//
// To avoid tasks whose result is not sent, attachments are counted at their caps in a
// turn that is over a limit by itself.
func (h *history) priceFinished(turn []slot) {
	var total fit.Cost
	for i := range turn {
		total.Add(&turn[i].forms[0].Cost)
	}
	for i := range turn {
		if s := &turn[i]; s.ref.Reading || h.Holds(&total) {
			forms, needed := s.ref.PriceBest(s.forms)
			s.forms, h.needed = forms, append(h.needed, needed...)
		}
	}
}

func hasResults(refs []wire.Ref) bool {
	return slices.ContainsFunc(refs, func(ref wire.Ref) bool { return ref.In == wire.InToolResult })
}

// mergesWithResults reports whether a turn comes straight after tool results, so that
// Converse would merge the two into one message. If the model takes not even text beside
// tool results, the caller must already have put a reply between them.
func (h *history) mergesWithResults(previous []wire.Ref, turn int) bool {
	return hasResults(previous) && previous[0].Turn == turn-1 && slices.Contains(h.Abilities.BesideToolResult, dialect.Text)
}

func (h *history) resolve(id string, args map[string]any) *offer.Reference {
	file, found := h.files[id]
	if file.ID = id; !found {
		file.Absence = wording.Missing
	}
	switch {
	case args == nil:
		if !h.attached[id] {
			h.attached[id], h.earlier = true, append(h.earlier, file)
		}
		return h.Attach(file)
	case h.attached[id]:
		return h.ReadFile(file, args)
	// A model that searches everything may well name no file.
	case id == wire.AllFiles, id == "" && args["search"] != nil:
		return h.SearchAll(h.earlier, args)
	}
	return h.ReadUnknown()
}

// place makes a slot a repeat if its content is still sent whole. Otherwise the slot
// sends the content.
func (h *history) place(s *slot) {
	key := s.ref.Content()
	sendsWhole := s.ref.Original.SHA256 != "" && slices.ContainsFunc(s.forms, func(f offer.Form) bool { return f.Whole })
	if first := h.latest[key]; sendsWhole && first != nil && first.serves(s.ref) {
		s.first, s.forms, s.pointer = first, s.forms[len(s.forms)-2:], s.ref.PointBack(h.titleOf(first))
		h.chooser.Repeat(first.entry, s.repeatCost(), &s.forms[1].Cost)
		return
	}
	if !s.ref.Reading {
		h.names[s.ref.Name]++
	}
	if sendsWhole {
		h.latest[key] = s
	}
	options := make([]fit.Option, len(s.forms))
	for i := range s.forms {
		options[i] = s.forms[i].Option
	}
	s.first, s.entry, s.namesake = s, h.chooser.Add(options), h.names[s.ref.Name]
}

// serves reports whether a slot still sends all that a new reference to its
// content would.
func (s *slot) serves(ref *offer.Reference) bool {
	f := s.chosen()
	// A read of a long text stops sooner than an attachment does.
	shorter := s.ref.Reading && !ref.Reading && f.As == wire.AsText && len(f.Tasks()) > 0
	return f.Whole && !s.entry.SteppedDown() && !shorter
}

// titleOf names a slot's file so that it cannot be taken for another.
func (h *history) titleOf(s *slot) string {
	if h.names[s.ref.Name] > 1 && !h.ReadTool {
		return wording.Namesake(s.namesake, s.ref.Title)
	}
	return s.ref.Title
}

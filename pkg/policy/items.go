package policy

import (
	"slices"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/policy/offer"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

// Item is what the model gets for one reference.
type Item struct {
	ID   string
	Turn int
	Kind media.Kind
	wire.Delivery
	// Bytes bounds what the item adds to the request's body.
	Bytes int64
	// Pieces and Moved are those of an [offer.Written].
	Pieces, Moved []dialect.Piece

	degraded bool
}

// sent is a slot written out, with its form and the reason for that.
type sent struct {
	offer.Written
	form *offer.Form
	why  wording.Reason
}

func writeItems(slots []slot) []Item {
	items, firsts := make([]Item, len(slots)), make(map[*slot]sent, len(slots))
	for i := range slots {
		if s := &slots[i]; s.first == s {
			firsts[s] = s.writeFirst()
			items[i] = s.item(firsts[s])
		} else {
			items[i] = s.item(s.writeRepeat(firsts[s.first]))
		}
	}
	return items
}

// writeFirst writes the chosen form. If its task failed, a lesser form takes its
// room, so that no other file's choice depends on the failure.
func (s *slot) writeFirst() sent {
	f := s.chosen()
	if why, failed := s.ref.Outcomes.Failure(f.Tasks()...); failed {
		lesser, w := s.ref.Substitute(s.forms[s.entry.Choice()+1:], why, &f.Cost)
		return sent{w, lesser, why}
	}
	w := s.ref.Write(f, f.Why)
	if r, forced := s.entry.ForcedBy(); forced && f.Why.Code == wire.ReasonNoRoom && len(w.Losses) > 0 {
		w.Losses = append(w.Losses, wording.TheLimit(&s.ref.Room, r))
	}
	return sent{w, f, f.Why}
}

func (s *slot) writeRepeat(first sent) sent {
	lesser := s.forms
	switch {
	case first.form.Whole:
		w := s.pointer
		w.Coverage, w.Losses = first.Coverage, slices.Concat(w.Losses, first.Losses)
		return sent{w, first.form, first.why}
	case s.first.entry.Choice() == len(s.first.forms)-1:
		lesser = lesser[1:]
	}
	f, w := s.ref.Substitute(lesser, first.why, s.repeatCost())
	return sent{w, f, first.why}
}

func (s *slot) item(w sent) Item {
	item := Item{
		ID: s.id, Turn: s.turn, Kind: s.first.ref.Kind(),
		As: w.form.As, Tokens: int(w.Cost[fit.Tokens]), Coverage: w.Coverage,
		Bytes: w.Cost[fit.RequestBytes], Pieces: w.Pieces, Moved: w.Moved,
	}
	for _, loss := range w.Losses {
		item.Reason = wording.Join(item.Reason, loss.ForCaller())
	}
	// The code is that of the first loss that a strict request would not accept.
	if i := slices.IndexFunc(w.Losses, func(l wording.Loss) bool { return !l.Accepted }); len(w.Losses) > 0 {
		// A model's read, even a mistaken read, must not make a strict request fail.
		item.ReasonCode, item.degraded = w.Losses[max(i, 0)].Code, i >= 0 && !s.first.ref.Reading
	}
	return item
}

package policy

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// Plan says in which form each reference of a request is sent.
type Plan struct {
	Target Target
	// MaxTokens and MaxBytes are what the attachments may take together.
	MaxTokens int
	MaxBytes  int64

	scope  *scope
	slots  []slot
	strict bool
}

// slot is a reference's place in the plan.
type slot struct {
	id    string
	turn  int
	entry *entry
	// echo is set if the entry is sent by an earlier reference.
	echo *echo
}

// Plan validates a request and plans it. files is keyed by bare id, and need
// hold only the files that references name without a read. The error is a
// *wire.Problem.
func (c *Catalogue) Plan(req wire.ExpandRequest, files map[string]File, env Env) (*Plan, error) {
	target, err := c.check(req)
	if err != nil {
		return nil, err
	}
	p := newPlan(target, req, files, env)
	if err := p.checkStrict(nil); err != nil {
		return nil, err
	}
	return p, nil
}

func newPlan(target Target, req wire.ExpandRequest, files map[string]File, env Env) *Plan {
	s := newScope(target, req, env)
	return &Plan{
		Target: s.Target, MaxTokens: int(s.most[tokens]), MaxBytes: s.most[requestBytes],
		scope: s, slots: newHistory(s, files).plan(req.Refs), strict: req.Strict,
	}
}

// Needs lists, without repeats, what must exist before parts can be built.
func (p *Plan) Needs() []Need {
	var needs []Need
	listed := map[Need]bool{}
	for _, s := range p.slots {
		for _, need := range s.entry.forms[s.entry.at].needs {
			if !listed[need] {
				listed[need] = true
				needs = append(needs, need)
			}
		}
	}
	return needs
}

// Items writes the plan out, one item for each reference. Where a need was not
// met, the file goes in a lesser form that costs no more, and says why.
func (p *Plan) Items(supplies Supplies) []Item { return p.items(&supplies) }

func (p *Plan) items(supplies *Supplies) []Item {
	items := make([]Item, len(p.slots))
	sent := make(map[*entry]outcome, len(p.slots))
	for i, s := range p.slots {
		o := sent[s.entry]
		if s.echo == nil {
			o = s.entry.outcome(supplies)
			sent[s.entry] = o
		} else {
			o = s.echo.outcome(o)
		}
		items[i] = Item{
			ID: s.id, Turn: s.turn, Kind: s.entry.Facts.Kind,
			As: o.as, Tokens: int(o.cost[tokens]), Coverage: o.coverage, Reason: join(o.losses...),
			Bytes: o.cost[requestBytes], Pieces: o.pieces, Moved: o.moved,
			// What a model asks for, rightly or not, must not end its conversation.
			degraded: o.degraded && !s.entry.reading,
		}
	}
	return items
}

// CheckStrict returns the problem that a strict request gets if an unmet need
// degrades a file. [Catalogue.Plan] has already found every other cause.
func (p *Plan) CheckStrict(supplies Supplies) error { return p.checkStrict(&supplies) }

func (p *Plan) checkStrict(supplies *Supplies) error {
	if !p.strict {
		return nil
	}
	for i, item := range p.items(supplies) {
		if item.degraded {
			name := p.slots[i].entry.Name
			if name != "" {
				name = " (" + line(name, nameChars) + ")"
			}
			return wire.NewProblem(http.StatusUnprocessableEntity, wire.CodeWouldDegrade,
				"refs[%d]%s would go as %s: %s", i, name, item.As, item.Reason)
		}
	}
	return nil
}

// MustRead reports whether the model should be made to call the read tool: the
// latest references bring a file that it has only been told of.
func (p *Plan) MustRead() bool {
	if !p.scope.abilities.ForcedTool || len(p.slots) == 0 {
		return false
	}
	unread := false
	for _, s := range slices.Backward(p.slots) {
		if s.turn != p.slots[len(p.slots)-1].turn {
			break
		}
		if s.entry.reading {
			return false
		}
		unread = unread || s.entry.forms[0].why == whyUnread
	}
	return unread
}

// The codes of warnings about a request as a whole.
const (
	WarnUnknownModel = "unknown_model"
	WarnOverBudget   = "over_budget"
)

// Warnings tells of what holds for the whole request, given what it uses.
func (p *Plan) Warnings(usage wire.Usage) []media.Warning {
	var warnings []media.Warning
	if unknown := p.Target.Unknown; len(unknown) > 0 {
		warnings = append(warnings, media.Warning{Code: WarnUnknownModel, Message: fmt.Sprintf(
			"There is no profile for %s, so a cautious one is used. The profiles setting adds one.", strings.Join(unknown, ", "))})
	}
	if usage.Tokens > p.MaxTokens || usage.Bytes > p.MaxBytes {
		warnings = append(warnings, media.Warning{
			Code:    WarnOverBudget,
			Message: "Every file is left out, and the remarks that say so are still over the budget.",
		})
	}
	return warnings
}

// ContextFor is a context size that holds so many tokens of attachments and
// the chat around them. It moves in doublings, since Ollama reloads a model
// whenever the size changes.
func (p *Plan) ContextFor(attached int) int {
	size := 8192
	for size < 2*attached {
		size *= 2
	}
	return int(min(int64(size), p.Target.quotas.ContextTokens))
}

package offer

import (
	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/wire"
)

// This file chooses which figures and members fill a share of the request.

// fill chooses the figures and members that fit a share of the request, most useful
// first. It sends as many as possible whole before it gives any a costlier form, or
// sends only the start of any.
func fill(inners []inner, used fit.Cost, share *fit.Room) []placed {
	at := make([]*Form, len(inners))
	take := func(i int, f *Form) bool {
		if _, failed := inners[i].Outcomes.Failure(f.Tasks()...); failed {
			return false
		}
		total := used
		if at[i] != nil {
			total.Subtract(&at[i].Cost)
		}
		if total.Add(&f.Cost); !share.Holds(&total) {
			return false
		}
		at[i], used = f, total
		return true
	}
	takeBest := func(i int, suits func(*Form) bool) bool {
		for j := range inners[i].forms {
			if f := &inners[i].forms[j]; f == at[i] || suits(f) && take(i, f) {
				return true
			}
		}
		return false
	}
	notes, starts := 0, 0
	for i, in := range inners {
		best := &in.forms[0]
		if best.As == wire.AsNote && notes < mostNotes && take(i, best) {
			notes++
		}
		for j := len(in.forms) - 1; j >= 0 && at[i] == nil; j-- {
			if f := &in.forms[j]; f.Whole || f.Why.Code == "" && f.As == wire.AsPreview {
				take(i, f)
			}
		}
	}
	for i := range inners {
		if at[i] == nil && starts < mostStarts && takeBest(i, func(f *Form) bool { return f.As != wire.AsNote }) {
			starts++
		}
	}
	var chosen []placed
	for i := range inners {
		if at[i] != nil {
			takeBest(i, func(f *Form) bool { return f.Whole })
			chosen = append(chosen, placed{inners[i].Reference, at[i]})
		}
	}
	return chosen
}

// halve takes away half of what a share has beyond the file's own cost.
func halve(share *fit.Room, own *fit.Cost) {
	for r, most := range share.Most {
		share.Most[r] = min(most, own[r]+(most-own[r])/2)
	}
}

func weigh(chosen []placed) (tokens int) {
	for _, p := range chosen {
		tokens += int(p.Cost[fit.Tokens])
	}
	return tokens
}

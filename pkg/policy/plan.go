// Package policy decides what a model gets of each file in a conversation, and
// what it is told about the rest. It is pure: it sees facts and outcomes.
//
// Package profile says what the model takes, offer lists each reference's forms,
// fit chooses among them turn by turn, and wording has the sentences. The
// resulting [Plan] is in no provider's format; package parts writes that.
package policy

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/policy/offer"
	"github.com/attache/attache/pkg/policy/profile"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

// Plan says what is sent for each reference of a request.
type Plan struct {
	Target profile.Target
	// MaxTokens and MaxBytes are what the attachments may take together.
	MaxTokens int
	MaxBytes  int64
	Items     []Item

	slots      []slot
	restTokens int
}

// Runner returns an outcome for each of some tasks, or an error.
type Runner func([]offer.Task) (offer.Outcomes, error)

// Make plans a request that has passed [Check], and has run do the tasks that
// the plan needs. files is keyed by bare id, and need hold only the files that
// references name without a read. An error is run's, or a *wire.Problem.
func Make(target profile.Target, req wire.ExpandRequest, files map[string]offer.File, env offer.Env, run Runner) (*Plan, error) {
	request := offer.NewRequest(target, req, env)
	// finish runs the tasks that have not ended, and reports whether there were any.
	finish := func(tasks []offer.Task) (bool, error) {
		if tasks = openTasks(tasks, request.Outcomes); len(tasks) == 0 {
			return false, nil
		}
		outcomes, err := run(tasks)
		maps.Copy(request.Outcomes, outcomes)
		return true, err
	}
	_, err := finish(repairTasks(files))
	if err != nil {
		return nil, err
	}
	files = repaired(files, request.Outcomes)

	var slots []slot
	// An outcome changes a form's price or rules it out, so the choice is made again.
	for again := true; again; {
		var needed []offer.Task
		slots, needed = choose(request, req.Refs, files)
		if again, err = finish(needed); err != nil {
			return nil, err
		}
	}
	// A strict request that must fail does so before any more work is done for it.
	if err := checkStrict(req, slots); err != nil {
		return nil, err
	}
	if _, err := finish(chosenTasks(slots)); err != nil {
		return nil, err
	}
	plan := &Plan{request.Target, int(request.Most[fit.Tokens]), request.Most[fit.RequestBytes], writeItems(slots), slots, req.RestTokens}
	return plan, cmp.Or(plan.checkOverflow(), checkStrict(req, slots))
}

func chosenTasks(slots []slot) (tasks []offer.Task) {
	for i := range slots {
		tasks = append(tasks, slots[i].chosen().Tasks()...)
	}
	return tasks
}

// openTasks lists the tasks that have not ended, without repeats.
func openTasks(tasks []offer.Task, ended offer.Outcomes) []offer.Task {
	listed := map[offer.Task]bool{}
	return slices.DeleteFunc(tasks, func(task offer.Task) bool {
		_, done := ended[task]
		done, listed[task] = done || listed[task], true
		return done
	})
}

func checkStrict(req wire.ExpandRequest, slots []slot) error {
	if !req.Strict {
		return nil
	}
	for i, item := range writeItems(slots) {
		if item.degraded {
			name := slots[i].ref.Name
			if name != "" {
				name = " (" + wording.FileName(name) + ")"
			}
			return wire.NewProblem(http.StatusUnprocessableEntity, wire.CodeWouldDegrade, "refs[%d]%s would go as %s: %s", i, name, item.As, item.Reason)
		}
	}
	return nil
}

// MustRead reports whether the model should be made to call the read tool, because the
// latest references bring a file of which it has only a description.
func (p *Plan) MustRead() (unread bool) {
	for _, s := range slices.Backward(p.slots) {
		if s.turn != p.slots[len(p.slots)-1].turn {
			break
		}
		if s.first.ref.Reading {
			return false
		}
		unread = unread || s.first.forms[0].Why.Code == wire.ReasonOnDemand
	}
	return unread && p.Target.Abilities.ForcedTool
}

// Warnings lists the warnings on the request as a whole, given its usage.
func (p *Plan) Warnings(usage wire.Usage) (warnings []media.Warning) {
	warnings = profileWarnings(p.Target)
	if usage.Tokens > p.MaxTokens || usage.Bytes > p.MaxBytes {
		warnings = append(warnings, wording.OverBudget)
	}
	return warnings
}

func profileWarnings(t profile.Target) (warnings []media.Warning) {
	if len(t.Unknown) > 0 {
		warnings = append(warnings, wording.NoProfile(t.Unknown))
	}
	if len(t.Guessed) > 0 {
		warnings = append(warnings, wording.GuessedProfile(t.Guessed))
	}
	return warnings
}

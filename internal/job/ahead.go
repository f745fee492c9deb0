package job

import (
	"context"
	"slices"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/policy"
	"github.com/attache/attache/pkg/policy/offer"
	"github.com/attache/attache/pkg/policy/profile"
	"github.com/attache/attache/pkg/wire"
)

// Foresee says how a file would reach a target, given what the engines have made of it so
// far. It also lists the engines' tasks that the target still needs.
func (d Deps) Foresee(ctx context.Context, user ledger.UserID, f *ledger.File, target profile.Target, readTool bool) (wire.Delivery, []offer.Task, error) {
	file, err := d.PlanFile(ctx, user, f)
	if err != nil {
		return wire.Delivery{}, nil, err
	}
	for outcomes := (offer.Outcomes{}); ; {
		delivery, tasks := policy.Delivery(target, readTool, file, d.Env(), outcomes)
		tasks = slices.DeleteFunc(tasks, func(t offer.Task) bool {
			method, _ := MethodOf(t.Rendition.Form)
			return method.Activity == ""
		})
		known := len(outcomes)
		for _, t := range tasks {
			outcome, err := ReadOutcome(ctx, d.Objects, store.Place{User: user, Bundle: f.Content.Bundle}.Rendition(t.Rendition))
			if err != nil {
				return wire.Delivery{}, nil, err
			} else if outcome != nil {
				outcomes[t] = *outcome
			}
		}
		if len(outcomes) == known {
			return delivery, tasks, nil
		}
	}
}

// ClaimAhead takes the leases of the engines' tasks that a model and its
// fallbacks will need of a prepared file, and returns the jobs to run. A failure
// only costs time, since expand asks for the same tasks.
func (d Deps) ClaimAhead(ctx context.Context, user ledger.UserID, f *ledger.File, models []string) []Job {
	if len(models) == 0 || f.Content == nil || len(d.Env().Tasks) == 0 {
		return nil
	}
	target, err := d.Catalogue.Target(models[0], models[1:], "")
	var tasks []offer.Task
	if err == nil {
		_, tasks, err = d.Foresee(ctx, user, f, target, false)
	}
	var jobs []Job
	if len(tasks) > 0 {
		jobs, err = store.Update(ctx, d.Records, user, func(tx *ledger.Tx) (claimed []Job, _ error) {
			for _, t := range tasks {
				if method, _ := MethodOf(t.Rendition.Form); tx.ClaimTask(method.Task(t.Rendition, f.Content.Bundle)).Try {
					claimed = append(claimed, Job{Kind: Render, User: user, File: f.ID, Rendition: t.Rendition})
				}
			}
			return claimed, nil
		})
	}
	if err != nil {
		d.Log.WarnContext(ctx, "tasks not started", "user", user, "id", f.ID, "error", err)
		return nil
	}
	return jobs
}

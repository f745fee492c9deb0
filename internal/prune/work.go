package prune

import (
	"context"
	"errors"
	"time"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
)

// finish works on one record until it needs no more.
func (r *run) finish(ctx context.Context, user ledger.UserID, key string) error {
	for first := true; first || !r.DryRun && !r.outOfTime(ctx); first = false {
		work, err := step(ctx, r, user, func(tx *ledger.Tx) ledger.Work { return tx.Examine(key, r.AsOf) })
		if err != nil {
			return err
		}
		if first {
			r.countDeletion(work)
		}
		if more, err := r.do(ctx, user, work); !more || err != nil {
			return err
		}
	}
	return nil
}

func (r *run) countDeletion(work ledger.Work) {
	switch work.(type) {
	case ledger.Links:
		r.add(&r.report.Conversations, 1)
	case ledger.Erased:
		r.add(&r.report.Users, 1)
	}
}

// do reports whether the record may need more work.
func (r *run) do(ctx context.Context, user ledger.UserID, work ledger.Work) (more bool, err error) {
	switch c := work.(type) {
	case ledger.Removed:
		count := &r.report.Unsent
		if c.File.Sent() || c.File.Library {
			count = &r.report.Unused
		}
		r.removed(ctx, user, count, c.File)
		return len(c.File.Conversations) > 0, nil
	case ledger.StillPending:
		return r.recheck(ctx, user, c.ID)
	case ledger.Links:
		return r.release(ctx, user, c)
	case ledger.Messages:
		return r.forget(ctx, user, c)
	case ledger.Peers:
		return true, r.visit(ctx, user, c)
	case ledger.Erased:
		return true, r.sweep(ctx, user, c)
	case ledger.Unheard:
		if !r.DryRun {
			err = r.Runner.Start(ctx, job.Job{Kind: job.Collect, User: user, File: c.Bundle})
		}
		return false, err
	case ledger.Purgeable:
		if err = r.purge(ctx, user, c.Bundle); err == nil {
			r.add(&r.report.Purged, 1)
		}
		return false, err
	}
	return work != nil, nil
}

func (r *run) removed(ctx context.Context, user ledger.UserID, count *int, files ...*ledger.File) {
	r.add(count, len(files))
	if len(files) > 0 && !r.DryRun {
		r.Audit(ctx, "prune", user, files)
	}
}

func (r *run) recheck(ctx context.Context, user ledger.UserID, id string) (rejected bool, err error) {
	_, err = r.Objects.Stat(ctx, store.Place{User: user, Bundle: id}.Original())
	arrived := err == nil
	if !arrived && !errors.Is(err, store.ErrNoObject) {
		return false, err
	}
	result, err := step(ctx, r, user, func(tx *ledger.Tx) ledger.RecheckResult { return tx.Recheck(id, arrived, r.AsOf) })
	switch {
	case err != nil:
		return false, err
	case result == ledger.GaveUp:
		r.add(&r.report.Abandoned, 1)
		return true, nil
	case result == ledger.SendAgain:
		r.add(&r.report.Redriven, 1)
		if !r.DryRun {
			err = r.Runner.Start(ctx, job.Job{Kind: job.Prepare, User: user, File: id})
		}
	}
	return false, err
}

func (r *run) release(ctx context.Context, user ledger.UserID, links ledger.Links) (more bool, err error) {
	ids, err := r.Records.List(ctx, user, links.Prefix, "", ledger.ReleaseBatch)
	if err != nil {
		return false, err
	}
	files, err := step(ctx, r, user, func(tx *ledger.Tx) []*ledger.File { return tx.Release(links.Conversation, ids) })
	if err != nil {
		return false, err
	}
	r.removed(ctx, user, &r.report.Orphaned, files...)
	return len(ids) > 0, nil
}

func (r *run) forget(ctx context.Context, user ledger.UserID, messages ledger.Messages) (more bool, err error) {
	hashes, err := r.Records.List(ctx, user, messages.Prefix, "", ledger.SweepBatch)
	if err != nil || r.DryRun {
		return false, err
	}
	return len(hashes) > 0, r.Records.Apply(ctx, user, func(tx *ledger.Tx) { tx.ForgetMessages(messages.Conversation, hashes) })
}

// visit passes a conversation's deletion on to its peers, or else asks whether
// they still hold anything for it.
func (r *run) visit(ctx context.Context, user ledger.UserID, peers ledger.Peers) error {
	c, haveFiles := peers.Conversation, false
	for _, peer := range peers.Users {
		has, err := step(ctx, r, peer, func(tx *ledger.Tx) bool {
			if peers.Deleted {
				tx.FollowDeletion(c)
			}
			return tx.HasFiles(c)
		})
		if haveFiles = haveFiles || has; err != nil || r.DryRun {
			return err
		}
	}
	return r.Records.Apply(ctx, user, func(tx *ledger.Tx) {
		if peers.Deleted {
			tx.PassedOn(c)
		} else {
			tx.ReviewPeers(c, haveFiles, r.AsOf)
		}
	})
}

func (r *run) sweep(ctx context.Context, user ledger.UserID, erased ledger.Erased) error {
	keys, err := r.Records.List(ctx, user, "", erased.After, ledger.SweepBatch)
	if err != nil || r.DryRun {
		return err
	}
	return r.Records.Apply(ctx, user, func(tx *ledger.Tx) { tx.Sweep(erased.Epoch, keys) })
}

// purge deletes all that a bundle stands for, and then its record.
func (r *run) purge(ctx context.Context, user ledger.UserID, bundle *ledger.Bundle) error {
	place := store.Place{User: user, Bundle: bundle.ID}
	// Delete the speech jobs first, or a job could write its output after the objects are
	// deleted. If a job cannot be deleted yet, the record stays for another purge.
	var jobsLeft error
	for _, awaited := range bundle.Awaited {
		if r.SpeechJobs != nil && !r.DryRun {
			jobsLeft = errors.Join(jobsLeft, r.SpeechJobs.Delete(ctx, job.SpeechJobName(place, awaited.Task)))
		}
	}
	keys, err := r.Objects.List(ctx, place.Sidecars())
	if err != nil || r.DryRun {
		return err
	}
	if bundle.InParts {
		if err := r.Objects.DropParts(ctx, place.Original()); err != nil {
			return err
		}
	}
	awaited := false
	if r.AsOf.Before(bundle.ArrivesBy) {
		_, err := r.Objects.Stat(ctx, place.Original())
		if awaited = errors.Is(err, store.ErrNoObject); err != nil && !awaited {
			return err
		}
	}
	if err := errors.Join(jobsLeft, r.Objects.Delete(ctx, append(keys, place.Original(), place.Result()))); err != nil {
		return err
	}
	if r.Gemini != nil {
		for _, c := range bundle.CopiesAt(time.Now()) {
			if err := r.Gemini.Delete(ctx, c.Name); err != nil {
				return err
			}
		}
	}
	return r.Records.Apply(ctx, user, func(tx *ledger.Tx) { tx.Purged(bundle.ID, awaited, r.AsOf) })
}

// Package prune does the work that the due index lists: it removes what went
// unused, finishes deletions, and recovers from lost events. It reads nothing
// that is not due.
package prune

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/observe"
	"github.com/attache/attache/internal/store"
)

const (
	workers = 32
	// windDown is the time before the deadline that is reserved for steps in progress to finish.
	windDown = 10 * time.Second
)

// Service prunes.
type Service struct{ job.Deps }

// Options choose what one run does.
type Options struct {
	// AsOf is the time against which records are judged; zero means now.
	AsOf time.Time
	// DryRun changes nothing. It counts the first step of each piece of work,
	// and not those that would follow from it.
	DryRun bool
}

// Report counts what one run did.
type Report struct {
	// Unused, Unsent and Orphaned are files removed: past their retention,
	// never sent, and left behind by a deleted conversation.
	Unused   int `json:"unused"`
	Unsent   int `json:"unsent"`
	Orphaned int `json:"orphaned"`
	// Redriven and Abandoned are pending files: sent to process again, and
	// rejected.
	Redriven  int `json:"redriven"`
	Abandoned int `json:"abandoned"`
	// Conversations and Users are deletions that were worked on.
	Conversations int `json:"conversations"`
	Users         int `json:"users"`
	// Purged counts uploads and stored answers whose objects were deleted.
	Purged int `json:"purged"`
	// Failed counts records, or queues, that are left for the next run.
	Failed int `json:"failed"`
	// Unfinished says that the deadline came first.
	Unfinished bool `json:"unfinished"`
}

type run struct {
	job.Deps
	Options
	stopAt time.Time

	mu     sync.Mutex
	report Report
}

// Run works until nothing is due, or until shortly before ctx's deadline. What
// fails is logged and counted, and holds up nothing else.
func (s *Service) Run(ctx context.Context, options Options) Report {
	r := &run{Deps: s.Deps, Options: options}
	if r.AsOf.IsZero() {
		r.AsOf = time.Now()
	}
	// A backlog in one queue must leave time for the later ones, so each gets
	// half of what is left. What they do not use goes to a second pass.
	backlog := r.pass(ctx, ledger.Queues(), 2)
	if !r.DryRun {
		backlog = r.pass(ctx, backlog, 1)
	}
	r.report.Unfinished = len(backlog) > 0
	if !r.DryRun {
		r.publish(ctx)
	}
	return r.report
}

// pass gives each queue a share of the time that is left, and returns those for
// which it was not enough.
func (r *run) pass(ctx context.Context, queues []ledger.Queue, shares time.Duration) (backlog []ledger.Queue) {
	for _, queue := range queues {
		if deadline, ok := ctx.Deadline(); ok {
			r.stopAt = time.Now().Add((time.Until(deadline) - windDown) / shares)
		}
		if r.drain(ctx, queue); r.outOfTime(ctx) {
			backlog = append(backlog, queue)
		}
	}
	return backlog
}

func (r *run) drain(ctx context.Context, queue ledger.Queue) {
	var group errgroup.Group
	group.SetLimit(workers)
	for key, err := range r.Records.Due(ctx, queue, r.AsOf) {
		if err != nil {
			r.fail(ctx, store.Key{}, fmt.Errorf("list queue %s: %w", queue, err))
			break
		}
		if r.outOfTime(ctx) {
			break
		}
		group.Go(func() error {
			if err := r.finish(ctx, ledger.UserID(key.Partition), key.Sort); err != nil {
				r.fail(ctx, key, err)
			}
			return nil
		})
	}
	_ = group.Wait() // failures are counted, not returned
}

func (r *run) outOfTime(ctx context.Context) bool {
	return ctx.Err() != nil || !r.stopAt.IsZero() && !time.Now().Before(r.stopAt)
}

func (r *run) add(count *int, n int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	*count += n
}

func (r *run) fail(ctx context.Context, key store.Key, err error) {
	r.add(&r.report.Failed, 1)
	r.Log.ErrorContext(ctx, "prune failed", "user", key.Partition, "record", key.Sort, "error", err)
}

func (r *run) publish(ctx context.Context) {
	unfinished := 0
	if r.report.Unfinished {
		unfinished = 1
	}
	r.Count(ctx, observe.FilesPruned, r.report.Unused+r.report.Unsent+r.report.Orphaned)
	r.Count(ctx, observe.FilesRedriven, r.report.Redriven)
	r.Count(ctx, observe.BundlesPurged, r.report.Purged)
	r.Count(ctx, observe.PruneFailures, r.report.Failed)
	r.Count(ctx, observe.PruneUnfinished, unfinished)
}

// step commits a transition, or in a dry run only works out its result.
func step[T any](ctx context.Context, r *run, user ledger.UserID, transition func(*ledger.Tx) T) (T, error) {
	apply := store.Update[T]
	if r.DryRun {
		apply = store.View[T]
	}
	return apply(ctx, r.Records, user, func(tx *ledger.Tx) (T, error) { return transition(tx), nil })
}

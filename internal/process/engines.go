package process

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/excerpt"
)

// This file has what the tasks of all the engines share.

// runAhead starts jobs that nobody waits for yet. Without a Runner, as in the Lambda
// function, which may not invoke itself, it runs them here.
func (s *Service) runAhead(ctx context.Context, jobs []job.Job) {
	run := s.Do
	if s.Runner != nil {
		run = s.Runner.Start
	}
	var group sync.WaitGroup
	for _, j := range jobs {
		group.Go(func() {
			if err := run(ctx, j); err != nil {
				s.Log.WarnContext(ctx, "task failed", "user", j.User, "id", j.File, "form", j.Rendition.Form, "error", err)
			}
		})
	}
	group.Wait()
}

// keepLease renews a task's lease until stop is called. The lease can thus be
// short, and another run soon takes over from one that died.
func (s *Service) keepLease(ctx context.Context, t task) (stop func()) {
	stopped := make(chan struct{})
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(t.Lease / 3):
				_ = s.Records.Apply(ctx, t.place.User, func(tx *ledger.Tx) { tx.RenewTask(t.Task) }) // the next renewal may succeed
			}
		}
	})
	return func() {
		close(stopped)
		renewing.Wait()
	}
}

// errPutOff says that the ledger has put a task off, or that its file is gone.
var errPutOff = errors.New("the user's daily limit is reached")

// freeFailure is how soon work must fail for its effort not to count. An outage then uses up
// no allowance, whereas a file that always runs out of time does.
const freeFailure = 5 * time.Second

// piece does one part of a task, such as a page, and counts its effort against the user's
// daily limit. The result is stored under the part's name, so neither a later try nor another
// task repeats the work.
func (s *Service) piece(ctx context.Context, t task, name media.Rendition, effort ledger.Effort, do func() ([]byte, error)) ([]byte, error) {
	key := t.place.Piece(name)
	if stored, err := store.ReadChecked(ctx, s.Objects, key); !errors.Is(err, store.ErrNoObject) {
		return stored, err
	}
	allowed, err := store.Update(ctx, s.Records, t.place.User, func(tx *ledger.Tx) (bool, error) { return tx.Spend(t.Task, effort), nil })
	if err != nil {
		return nil, err
	} else if !allowed {
		return nil, errPutOff
	}
	started := time.Now()
	made, err := do()
	if err == nil {
		return made, s.createOnce(ctx, key, store.Checked(made))
	}
	if time.Since(started) < freeFailure {
		_ = s.Records.Apply(context.WithoutCancel(ctx), t.place.User, func(tx *ledger.Tx) { tx.Refund(effort) }) // the work's error says more
	}
	return nil, err
}

// storeText stores an engine's text in the same way as a file's own text, so that every read
// works on it. It gives nil for no text.
func (s *Service) storeText(ctx context.Context, t task, text []byte, paged bool) (*media.Text, error) {
	if len(text) == 0 {
		return nil, nil
	}
	described, sidecars := excerpt.Objects(text, paged)
	if err := s.storeSidecars(ctx, t.place, sidecars); err != nil {
		return nil, fmt.Errorf("store a text: %w", err)
	}
	return &described, nil
}

// sideBySide runs do for the indexes below n, at most limit at once. After a failure
// it starts no more, but lets the running ones finish, so that their work is kept.
func sideBySide(ctx context.Context, n, limit int, do func(i int) error) error {
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(limit)
	for i := range n {
		group.Go(func() error {
			if err := stopped.Err(); err != nil {
				return err
			}
			return do(i)
		})
	}
	return group.Wait()
}

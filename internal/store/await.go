package store

import (
	"context"
	"time"

	"github.com/attache/attache/internal/ledger"
)

// Await calls check until it reports true or fails, or patience runs out, which
// is not an error. It polls, and wakes early when this process commits for the
// user.
func (r *Records) Await(ctx context.Context, user ledger.UserID, patience time.Duration, check func() (bool, error)) error {
	giveUp := time.Now().Add(patience)
	for pause := 40 * time.Millisecond; ; pause = min(pause*5/4, time.Second) {
		committed := r.shard(user).next()
		done, err := check()
		left := time.Until(giveUp)
		if done || err != nil || left <= 0 {
			return err
		}
		select {
		case <-committed:
		case <-time.After(min(pause, left)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (l *shard) next() <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.committed == nil {
		l.committed = make(chan struct{})
	}
	return l.committed
}

func (l *shard) announce() {
	l.commits.Add(1)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.committed != nil {
		close(l.committed)
		l.committed = nil
	}
}

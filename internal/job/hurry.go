package job

import (
	"context"
	"errors"
	"time"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
)

const (
	// These estimate when process usually claims a file: after the S3 event has arrived, and
	// all the bytes are read.
	eventTime      = 2 * time.Second
	readsPerSecond = 20_000_000
	// hurryTime is how long a waiter waits for the job that it sent.
	hurryTime = 2 * time.Second
)

// Waiter is a call that waits for pending files. The call occupies a Lambda instance, and a
// new account may have only ten. When none is free, Lambda delays an S3 event for up to
// minutes. So a waiter invokes process for a late file itself, and stops waiting if that
// invocation is throttled.
type Waiter struct {
	deps   Deps
	until  time.Time
	looked map[string]time.Time
}

// Waiter returns the Waiter of a call that waits for at most patience.
func (d Deps) Waiter(patience time.Duration) Waiter {
	return Waiter{d, time.Now().Add(patience), map[string]time.Time{}}
}

// GivesWay sends a file to process if it is late, and reports whether the call should stop
// waiting to free a Lambda instance. A failure other than a throttle only costs time.
func (w Waiter) GivesWay(ctx context.Context, user ledger.UserID, f *ledger.File) bool {
	if !w.isLate(ctx, user, f) {
		return false
	}
	staying, cancel := context.WithTimeout(ctx, hurryTime)
	defer cancel()
	if errors.Is(w.deps.Runner.Run(staying, Job{Kind: Prepare, User: user, File: f.ID}), ErrThrottled) {
		return true
	}
	_ = w.deps.Records.Apply(ctx, user, func(tx *ledger.Tx) { tx.Hurried(f.ID) })
	return false
}

// isLate asks the bucket about a file at most once a second.
func (w Waiter) isLate(ctx context.Context, user ledger.UserID, f *ledger.File) bool {
	usual := eventTime + time.Duration(f.Size/readsPerSecond)*time.Second
	if w.deps.Runner == nil || !f.AwaitsFirstRun() || time.Since(f.Created) < usual ||
		time.Since(w.looked[f.ID]) < time.Second || time.Now().After(w.until) {
		return false
	}
	w.looked[f.ID] = time.Now()
	original, err := w.deps.Objects.Stat(ctx, store.Place{User: user, Bundle: f.ID}.Original())
	return err == nil && time.Since(original.Stored) >= usual
}

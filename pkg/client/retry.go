package client

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/attache/attache/pkg/wire"
)

const (
	firstPause   = 200 * time.Millisecond
	longestPause = 30 * time.Second
	// The service answers not_ready about one file for 15 minutes at most.
	notReadyPatience = 16 * time.Minute
	// A gateway that throttles for longer is not just busy.
	throttlePatience = 3 * time.Minute
)

// brokenTransfer marks a request or an answer that did not arrive whole.
type brokenTransfer struct{ error }

func (b brokenTransfer) Unwrap() error { return b.error }

// retry calls try until it works or fails for good. The argument of try says that
// an earlier try may have taken effect. Waiting for a file to be ready, or for
// throttling to end, uses up no attempt.
func (c *Client) retry(ctx context.Context, try func(repeat bool) error) error {
	start, failures, waits := time.Now(), 0, 0
	for {
		err := try(failures+waits > 0)
		switch {
		case err == nil || ctx.Err() != nil:
			return err
		case hasCode(err, wire.CodeNotReady) && time.Since(start) < patienceFor(err):
			waits = min(waits+1, 5)
		case isTransient(err) && failures+1 < c.attempts:
			failures++
		default:
			return err
		}
		if stopped := sleep(ctx, pause(err, max(failures, waits))); stopped != nil {
			return fmt.Errorf("%w, after: %w", stopped, err)
		}
	}
}

func patienceFor(err error) time.Duration {
	if problem, ok := errors.AsType[*wire.Problem](err); ok && problem.Status != http.StatusConflict {
		return throttlePatience
	}
	return notReadyPatience
}

func isTransient(err error) bool {
	if _, broken := errors.AsType[brokenTransfer](err); broken {
		return true
	}
	problem, ok := errors.AsType[*wire.Problem](err)
	return ok && (problem.Status >= http.StatusInternalServerError || problem.Code == wire.CodeUnavailable)
}

// pause doubles with each failure, is jittered so that clients spread out, and
// is at least what the service asked for.
func pause(err error, failures int) time.Duration {
	backoff := jitter(firstPause << min(max(failures-1, 0), 8))
	if problem, ok := errors.AsType[*wire.Problem](err); ok {
		backoff = max(backoff, time.Duration(problem.RetryAfter)*time.Second+jitter(firstPause))
	}
	return min(backoff, longestPause)
}

func jitter(d time.Duration) time.Duration { return d - rand.N(d/2) }

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func hasCode(err error, code string) bool {
	problem, ok := errors.AsType[*wire.Problem](err)
	return ok && problem.Code == code
}

package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/maphash"
	"iter"
	"math/big"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/attache/attache/internal/ledger"
)

// Records runs the ledger's transitions against a Table.
type Records struct {
	table  Table
	rules  ledger.Rules
	seed   maphash.Seed
	shards [64]shard
}

// shard is shared by the users who hash to it. It only saves work within one
// process: between processes, the table's conditions decide.
type shard struct {
	// retrying is held after a conflict, so that retries queue and do not starve.
	retrying chan struct{}
	// updates counts the updates under way, and commits those that have committed.
	updates, commits atomic.Int32

	mu        sync.Mutex
	committed chan struct{} // closed at the next commit
}

// NewRecords keeps records in table.
func NewRecords(table Table, rules ledger.Rules) *Records {
	r := &Records{table: table, rules: rules, seed: maphash.MakeSeed()}
	for i := range r.shards {
		r.shards[i].retrying = make(chan struct{}, 1)
	}
	return r
}

func (r *Records) shard(user ledger.UserID) *shard {
	return &r.shards[maphash.String(r.seed, string(user))%uint64(len(r.shards))]
}

// Transition is a pure function of a transaction. It is run several times, so
// only what it returns may be kept.
type Transition[T any] func(*ledger.Tx) (T, error)

// View runs a transition and commits nothing.
func View[T any](ctx context.Context, r *Records, user ledger.UserID, transition Transition[T]) (T, error) {
	result, _, err := evaluate(ctx, r, user, transition)
	return result, err
}

const (
	// conflictPatience bounds how long one update competes with others.
	conflictPatience = 20 * time.Second
	// DynamoDB bills a commit that loses a conflict, and the cause is often a whole
	// burst of uploads. So the first pause may be as long as this many tries.
	triesInPause = 96
	longestPause = 4 * time.Second
)

// Update runs a transition and commits its writes, over again if another
// commit got in between. If the transition fails, nothing is written.
func Update[T any](ctx context.Context, r *Records, user ledger.UserID, transition Transition[T]) (T, error) {
	shard, began := r.shard(user), time.Now()
	shard.updates.Add(1)
	defer shard.updates.Add(-1)
	commitsBefore := shard.commits.Load()
	result, err := attempt(ctx, r, user, transition)
	if !errors.Is(err, ErrConflict) {
		return result, err
	}
	window := min(triesInPause*time.Since(began), longestPause/2)
	// A rival in this process has finished already, or shares the queue below.
	if shard.updates.Load() > 1 || shard.commits.Load() != commitsBefore {
		window = time.Millisecond
	}
	select {
	case shard.retrying <- struct{}{}:
		defer func() { <-shard.retrying }()
	case <-ctx.Done():
		return result, ctx.Err()
	}
	for giveUp := time.Now().Add(conflictPatience); errors.Is(err, ErrConflict) && time.Now().Before(giveUp); window *= 2 {
		window = min(max(window, time.Millisecond), longestPause)
		if err := Pause(ctx, window); err != nil {
			return result, err
		}
		result, err = attempt(ctx, r, user, transition)
	}
	return result, err
}

// Pause waits for a random part of a window. It draws from crypto/rand, which a
// test can seed.
func Pause(ctx context.Context, window time.Duration) error {
	pause, err := rand.Int(rand.Reader, big.NewInt(int64(window)))
	if err != nil {
		return err
	}
	select {
	case <-time.After(time.Duration(pause.Int64())):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Apply is Update for a transition that returns nothing and cannot fail.
func (r *Records) Apply(ctx context.Context, user ledger.UserID, transition func(*ledger.Tx)) error {
	_, err := Update(ctx, r, user, func(tx *ledger.Tx) (struct{}, error) {
		transition(tx)
		return struct{}{}, nil
	})
	return err
}

func attempt[T any](ctx context.Context, r *Records, user ledger.UserID, transition Transition[T]) (T, error) {
	result, writes, err := evaluate(ctx, r, user, transition)
	if err != nil || len(writes) == 0 {
		return result, err
	}
	if err := r.table.Commit(ctx, writes); err != nil {
		return result, fmt.Errorf("commit: %w", err)
	}
	r.shard(user).announce()
	return result, nil
}

// List returns what follows prefix in a user's sort keys, in order, starting after the
// key after.
func (r *Records) List(ctx context.Context, user ledger.UserID, prefix, after string, limit int) ([]string, error) {
	if after != "" {
		after = prefix + after
	}
	items, err := r.table.List(ctx, string(user), prefix, after, limit)
	return names(items, prefix, err)
}

// ListBack is List in reverse order, starting before the key before, or else at the
// last key.
func (r *Records) ListBack(ctx context.Context, user ledger.UserID, prefix, before string, limit int) ([]string, error) {
	items, err := r.table.ListBack(ctx, string(user), prefix, prefix+cmp.Or(before, "~"), limit)
	return names(items, prefix, err)
}

func names(items []Item, prefix string, err error) ([]string, error) {
	if err != nil {
		return nil, fmt.Errorf("list records: %w", err)
	}
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = strings.TrimPrefix(item.Key.Sort, prefix)
	}
	return names, nil
}

// Due yields the keys in a queue that are due at asOf.
func (r *Records) Due(ctx context.Context, queue ledger.Queue, asOf time.Time) iter.Seq2[Key, error] {
	horizon, ok := r.rules.Horizon(queue, asOf)
	if !ok {
		return func(func(Key, error) bool) {}
	}
	return r.table.Due(ctx, string(queue), horizon)
}

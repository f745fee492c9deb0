package job

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
)

// parallelTouches is kept low, since one partition takes only so many writes.
const parallelTouches = 16

// Holder is a transition that holds a batch of files, and returns those that can
// still be read.
type Holder func(*ledger.Tx, ledger.ConversationID, []string) (map[string]*ledger.File, error)

// Hold commits the holds and last-use dates that a survey found to be needed, and updates
// survey.Files. Prune may delete a file until its commit succeeds, so use only the files that
// are left in survey.Files.
func (d Deps) Hold(ctx context.Context, user ledger.UserID, c ledger.ConversationID, survey ledger.Survey, hold Holder) error {
	var mu sync.Mutex
	commit := func(batch []string, hold Holder) error {
		held, err := store.Update(ctx, d.Records, user, func(tx *ledger.Tx) (map[string]*ledger.File, error) { return hold(tx, c, batch) })
		mu.Lock()
		defer mu.Unlock()
		survey.Replace(batch, held)
		return err
	}
	// One after another, since each of these commits changes the conversation's record.
	for batch := range slices.Chunk(survey.Stale, ledger.HoldBatch) {
		if err := commit(batch, hold); err != nil {
			return err
		}
	}
	var group errgroup.Group
	group.SetLimit(parallelTouches)
	for batch := range slices.Chunk(survey.Idle, ledger.HoldBatch) {
		group.Go(func() error { return commit(batch, Infallible((*ledger.Tx).Touch)) })
	}
	return group.Wait()
}

// Infallible turns a transition that checks no limit, and so cannot fail, into a Holder.
func Infallible(hold func(*ledger.Tx, ledger.ConversationID, []string) map[string]*ledger.File) Holder {
	return func(tx *ledger.Tx, c ledger.ConversationID, ids []string) (map[string]*ledger.File, error) {
		return hold(tx, c, ids), nil
	}
}

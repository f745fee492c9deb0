package store_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
)

const commitTime = 10 * time.Millisecond

// contested is a slow table, on which a rival runs just before the first commit.
type contested struct {
	store.Table
	rival   func()
	commits int
}

func (o *contested) Commit(ctx context.Context, writes []store.Write) error {
	if o.commits++; o.commits == 1 {
		o.rival()
	}
	time.Sleep(commitTime)
	return o.Table.Commit(ctx, writes)
}

func TestLosingToAFinishedRivalInThisProcessCostsNoLongPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table := &contested{Table: newTable(t)}
		records := defaultRecords(table)
		// Both create the user's record, so they conflict.
		deleteChat := func(name string) {
			transition := func(tx *ledger.Tx) { tx.DeleteConversation(ledger.HashConversation(name)) }
			if err := records.Apply(t.Context(), ledger.HashUser("alice"), transition); err != nil {
				t.Error(err)
			}
		}
		table.rival = func() { deleteChat("a") }
		start := time.Now()
		deleteChat("b")
		if paused := time.Since(start) - 3*commitTime; table.commits != 3 || paused > time.Millisecond {
			t.Errorf("%d commits, and a pause of %v", table.commits, paused)
		}
	})
}

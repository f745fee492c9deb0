package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/attache/attache/internal/ledger"
)

// firstRunWithin is longer than a new table waits for its first prune run.
const firstRunWithin = time.Hour

// Retention returns the stored settings, overridden by the stated ones, and stores the
// result if save is set. A table with no stored settings starts with the inherited
// ones or, if the table is new, with the rules that r was made with.
func (r *Records) Retention(ctx context.Context, stated, inherited ledger.Retention, save bool) (ledger.Retention, error) {
	key := Key{"service", "retention"}
	items, err := r.table.Get(ctx, []Key{key})
	var stored ledger.Retention
	item, exists := items[key]
	if exists {
		err = json.Unmarshal(item.Data, &stored)
	} else if err == nil {
		stored, err = r.firstRetention(ctx)
		stored = inherited.Or(stored)
	}
	if err != nil {
		return ledger.Retention{}, fmt.Errorf("read the retention settings: %w", err)
	}

	retention := stated.Or(stored)
	data, _ := json.Marshal(retention) // numbers only
	if !save || bytes.Equal(data, item.Data) {
		return retention, nil
	}
	err = r.table.Commit(ctx, []Write{{Op: Put, Key: key, Expect: item.Version, Data: data}})
	if errors.Is(err, ErrConflict) {
		// The other writer may belong to a later deployment, so its record stays.
		// Otherwise this deployment's next run corrects the record.
		return r.Retention(ctx, stated, inherited, false)
	}
	if err != nil {
		return ledger.Retention{}, fmt.Errorf("store the retention settings: %w", err)
	}
	return retention, nil
}

// firstRetention returns no settings for a table that already has old files. They were
// stored by a release that kept no such record, under settings that may have been
// longer than the defaults.
func (r *Records) firstRetention(ctx context.Context) (ledger.Retention, error) {
	for _, queue := range []ledger.Queue{ledger.QueueIdle, ledger.QueueUnsent} {
		for _, err := range r.table.Due(ctx, string(queue), time.Now().Add(-firstRunWithin)) {
			return ledger.Retention{}, err
		}
	}
	return r.rules.Retention(), nil
}

// Under returns the same records, judged by a retention. Only prune needs it.
func (r *Records) Under(retention ledger.Retention) *Records {
	return NewRecords(r.table, r.rules.With(retention))
}

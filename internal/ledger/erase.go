package ledger

import "strings"

// SweepBatch is how many records one commit can sweep.
const SweepBatch = 95

// Erase ends the user's epoch. No record of that epoch can be read from then on. The next
// upload begins a new epoch, and prune sweeps the old records.
func (tx *Tx) Erase() {
	if epoch := tx.epoch(); epoch != "" {
		tx.put(key(erasureTag, epoch), &erasure{At: tx.now})
		tx.delete(userKey)
	}
}

// Sweep removes an erased epoch's records from among keys, which are the next SweepBatch of
// the partition. The epoch's bundles are instead scheduled for a purge, counted from the time
// of the erasure.
func (tx *Tx) Sweep(epoch string, keys []string) {
	own := key(erasureTag, epoch)
	for _, key := range keys {
		tx.want(key)
	}
	e := load[erasure](tx, own)
	if e == nil {
		return
	}
	for _, key := range keys {
		switch h := load[header](tx.view(), key); {
		case h == nil || h.Epoch != epoch || key == own:
		case strings.HasPrefix(key, bundleKey("")):
			tx.schedulePurgeAsOf(strings.TrimPrefix(key, bundleKey("")), e.At)
		default:
			tx.delete(key)
		}
	}
	if len(keys) < SweepBatch {
		tx.delete(own)
		return
	}
	e.After = keys[len(keys)-1]
	tx.put(own, e)
}

package ledger

import (
	"slices"
	"strings"
)

// SweepBatch is how many records of an erased user one commit can remove.
const SweepBatch = 95

// Erase ends the user's epoch. Nothing of it can be read from then on, the
// next upload begins a new one, and prune sweeps the old one after Grace.
func (tx *Tx) Erase() {
	if epoch := tx.epoch(); epoch != "" {
		tx.put(key(erasureTag, epoch), &erasure{At: tx.now})
		tx.delete(userKey)
	}
}

// ErasedBundles returns the bundles of an erased epoch that are among keys.
func (tx *Tx) ErasedBundles(epoch string, keys []string) []*Bundle {
	var bundles []*Bundle
	for _, key := range keys {
		if !strings.HasPrefix(key, bundleKey("")) {
			continue
		}
		if b := load[Bundle](tx, key); b != nil && b.Epoch == epoch {
			bundles = append(bundles, b)
		}
	}
	return bundles
}

// Sweep removes an erased epoch's records from among keys, which are the next
// SweepBatch of the partition. A bundle that was not purged is left to be tried
// on its own, so that it does not hold up the rest.
func (tx *Tx) Sweep(epoch string, keys, purged []string) {
	own := key(erasureTag, epoch)
	e := load[erasure](tx, own)
	for _, b := range tx.ErasedBundles(epoch, keys) {
		if slices.Contains(purged, b.ID) {
			tx.delete(bundleKey(b.ID))
		} else {
			b.PurgeAt = tx.now
			tx.put(bundleKey(b.ID), b)
		}
	}
	for _, key := range keys {
		if key == own || strings.HasPrefix(key, bundleKey("")) {
			continue
		}
		if h := load[header](tx.view(), key); h != nil && h.Epoch == epoch {
			tx.delete(key)
		}
	}
	switch {
	case e == nil:
	case len(keys) < SweepBatch:
		tx.delete(own)
	default:
		e.After = keys[len(keys)-1]
		tx.put(own, e)
	}
}

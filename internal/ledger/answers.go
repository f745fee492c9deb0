package ledger

import (
	"fmt"
	"time"
)

// answerReuse is how long a stored answer is reused. The rest of its Grace covers the call in
// progress, and then the lifetime of the URL that the call returns.
const answerReuse = Grace - 2*URLLife

// KeepAnswer returns the id of the bundle in which to store a response of expand: a recent
// bundle with the same fingerprint, or else a new one. The purge is scheduled when the bundle
// is created, and reuse never postpones it, so no stored response keeps a deleted file's
// content for long.
func (tx *Tx) KeepAnswer(fingerprint []byte) (id string) {
	// The id follows from the fingerprint and the period, so it needs no index, and is never
	// used again once its bundle is purged.
	idAt := func(t time.Time) string {
		return idPrefix + digest(idLength*5/8, fmt.Sprintf("%x %d", fingerprint, t.Truncate(answerReuse).Unix()))
	}
	id = idAt(tx.now)
	earlier, latest := load[Bundle](tx, bundleKey(idAt(tx.now.Add(-answerReuse)))), load[Bundle](tx, bundleKey(id))
	if earlier != nil && tx.now.Sub(earlier.Created) < answerReuse {
		return earlier.ID
	}
	if latest == nil {
		tx.put(bundleKey(id), &Bundle{ID: id, Created: tx.now, PurgeAt: tx.now.Add(Grace)})
	}
	return id
}

package ledger

import (
	"cmp"
	"time"
)

// Queue is a part of the due index.
//
// The unsent and idle queues are ordered by when a file's clock started, not by
// when it runs out. A changed setting thus applies to stored files at once,
// with no record rewritten.
type Queue string

// The queues, in the order in which prune takes them: work on one queue can add records to a later queue.
const (
	QueuePending Queue = "pending"
	QueueUnsent  Queue = "unsent"
	QueueIdle    Queue = "idle"
	QueueExpiry  Queue = "expiry"
	QueueTidy    Queue = "tidy"
	QueuePurge   Queue = "purge"
)

// Queues lists every queue.
func Queues() []Queue {
	return []Queue{QueuePending, QueueUnsent, QueueIdle, QueueExpiry, QueueTidy, QueuePurge}
}

// Due is a record's place in the due index. The zero value means that the record is not in the index.
type Due struct {
	Queue Queue
	At    time.Time
}

// Horizon returns the latest time in a queue that is due at asOf, or false if
// none can be.
func (r Rules) Horizon(queue Queue, asOf time.Time) (time.Time, bool) {
	switch queue {
	case QueueUnsent:
		return asOf.Add(-r.UnsentLife), true
	case QueueIdle:
		return asOf.Add(-time.Duration(r.RetainDays) * day), r.RetainDays > 0
	default:
		return asOf, queue != ""
	}
}

func (r Rules) isDue(d Due, asOf time.Time) bool {
	horizon, ok := r.Horizon(d.Queue, asOf)
	return ok && !d.At.After(horizon)
}

func atOnce() Due { return Due{QueueTidy, time.Unix(0, 0)} }

func (u *user) due() Due {
	switch {
	case u.Discarded != nil:
		return Due{QueueTidy, u.Discarded.Since.Add(Grace)}
	case u.Worked != nil:
		return Due{QueueTidy, u.Worked.Day.Add(day)}
	}
	return Due{}
}

// tidy forgets the count that has made the record due.
func (u *user) tidy() {
	if u.Discarded == nil {
		u.Worked = nil
	}
	u.Discarded = nil
}

func (f *File) due() Due {
	switch {
	case f.Deleted:
		return atOnce()
	case f.Pending != nil:
		return Due{QueuePending, f.Pending.CheckAt}
	}
	return f.expiry()
}

func (f *File) expiry() Due {
	// This is no earlier than the end of the UTC day of last use, so it never
	// shortens retention. Files fall due at the times of day when they were used.
	idleSince := cmp.Or(f.LastUsed, f.Created).Add(day)
	switch {
	case !f.Sent() && !f.Library:
		return Due{QueueUnsent, f.Created}
	case f.RetainDays == nil && !f.Library:
		return Due{QueueIdle, idleSince}
	case f.RetainDays != nil && *f.RetainDays > 0:
		return Due{QueueExpiry, idleSince.AddDate(0, 0, *f.RetainDays)}
	}
	return Due{}
}

func (s *shared) due() Due {
	if s.Lease == nil {
		return Due{}
	}
	return Due{QueueTidy, s.Lease.Taken.Add(LeaseLife)}
}

func (b *Bundle) due() Due {
	if b.PurgeAt.IsZero() {
		return b.awaitedDue()
	}
	return Due{QueuePurge, b.PurgeAt}
}

func (c *conversation) due() Due {
	switch {
	case c.isDeleted() && c.empty() && !c.mustPassOn():
		return Due{QueueTidy, c.Deleted.Add(TombstoneLife)}
	case !c.isDeleted() && c.empty() && len(c.Peers) > 0:
		return Due{QueueTidy, c.Shared.Add(sharedCheck)}
	case c.isDeleted() || c.Links == 0:
		return atOnce()
	}
	return Due{}
}

// due leaves time for every commit that was computed before the erasure to complete.
func (e *erasure) due() Due { return Due{QueueTidy, e.At.Add(LongestRun)} }

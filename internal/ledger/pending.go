package ledger

import (
	"time"

	"github.com/attache/attache/pkg/media"
)

const (
	firstCheck = time.Minute
	nextCheck  = 10 * time.Minute
	// After steadyResends the pause doubles each time, up to a day, so that a
	// file on which process always fails costs little.
	steadyResends = 12
)

// UploadTime is how long a file's bytes are waited for: an hour, and a second
// for each 100 kB.
func UploadTime(size int64) time.Duration {
	return time.Hour + time.Duration(size/100_000)*time.Second
}

// latestArrival is when an upload ends that began as its URL expired, and sends
// 1 kB a second. S3 sets no limit of its own.
func latestArrival(f *File) time.Time {
	return f.Issued().Add(URLLife + time.Duration(f.Size/1000)*time.Second)
}

// AwaitsFirstRun reports whether a file is pending, and process is not known to have started on it.
func (f *File) AwaitsFirstRun() bool {
	return f.Pending != nil && f.Pending.Attempts == 0 && f.Pending.Resends == 0 && !f.Pending.Hurried
}

// Hurried keeps other waiters from sending a file to process again.
func (tx *Tx) Hurried(id string) {
	if f := tx.pending(id); f != nil && f.AwaitsFirstRun() {
		f.Pending.Hurried = true
		tx.put(fileKey(id), f)
	}
}

// RecheckResult is the outcome of a Recheck.
type RecheckResult int

// The results of a Recheck.
const (
	Leave     RecheckResult = iota // the file may yet arrive, or is no longer pending
	SendAgain                      // send it to process again
	GaveUp                         // it never arrived, and is now rejected
)

// Recheck decides about a file that has been pending for a while. A file whose bytes have
// arrived is never rejected here, since kills and outages are not the file's fault.
func (tx *Tx) Recheck(id string, arrived bool, asOf time.Time) RecheckResult {
	f := tx.pending(id)
	if f == nil || asOf.Before(f.Pending.CheckAt) {
		return Leave
	}
	if !arrived && tx.rules.givenUp(f, asOf) {
		tx.reject(f, media.Refuse(media.UploadMissing, "the file was never uploaded"))
		return GaveUp
	}
	doublings := min(max(f.Pending.Resends-steadyResends, 0), 8)
	f.Pending.CheckAt = tx.now.Add(min(nextCheck<<doublings, day))
	tx.put(fileKey(id), f)
	if !arrived {
		return Leave
	}
	f.Pending.Resends++
	f.Pending.Attempts = min(f.Pending.Attempts, maxAttempts-1)
	return SendAgain
}

package ledger

import (
	"strings"
	"time"

	"github.com/attache/attache/pkg/media"
)

// Chore is what Tend found that a record needs. It is nil if there is nothing
// to do, or else one of the types below.
type Chore interface{ chore() }

type (
	// Removed is a file that Tend removed, being unused or never sent.
	Removed struct{ File *File }
	// Tidied is a step of housekeeping that Tend took itself.
	Tidied struct{}
	// Overdue is a pending file. Look for its bytes, then call Recheck.
	Overdue struct{ ID string }
	// Links are those of a deleted conversation. List them, then call Release.
	Links struct {
		Conversation ConversationID
		Prefix       string
	}
	// Messages are left over in a conversation. List them, then call
	// ForgetMessages.
	Messages Links
	// Erased is an epoch to Sweep, from the key after After.
	Erased struct{ Epoch, After string }
	// Doomed is a bundle. Delete its objects, then call Purged.
	Doomed struct{ Bundle *Bundle }
)

func (Removed) chore()  {}
func (Tidied) chore()   {}
func (Overdue) chore()  {}
func (Links) chore()    {}
func (Messages) chore() {}
func (Erased) chore()   {}
func (Doomed) chore()   {}

// Tend takes a key from the due index. The index is only a hint, so it judges
// the record afresh.
func (tx *Tx) Tend(key string, asOf time.Time) Chore {
	switch tag, name, _ := strings.Cut(key, "#"); tag {
	case userKey:
		if u := load[user](tx, key); u != nil && tx.rules.isDue(u.due(), asOf) {
			tx.account().Discarded = nil
			return Tidied{}
		}
	case fileTag:
		if f := current[File](tx, key); f != nil && tx.rules.isDue(f.due(), asOf) {
			return tx.tendFile(f)
		}
	case conversationTag:
		if c := current[conversation](tx, key); c != nil && tx.rules.isDue(c.due(), asOf) {
			return tx.tendConversation(ConversationID(name), c)
		}
	case contentTag:
		if s := load[shared](tx, key); s != nil && tx.rules.isDue(s.due(), asOf) {
			tx.delete(key)
			return Tidied{}
		}
	case erasureTag:
		if e := load[erasure](tx, key); e != nil && tx.rules.isDue(e.due(), asOf) {
			return Erased{Epoch: e.Epoch, After: e.After}
		}
	case bundleTag:
		if b := load[Bundle](tx, key); b != nil && tx.rules.isDue(b.due(), asOf) {
			return Doomed{b}
		}
	}
	return nil
}

func (tx *Tx) tendFile(f *File) Chore {
	if f.Pending != nil {
		return Overdue{f.ID}
	}
	tx.remove(f)
	if f.Deleted {
		return Tidied{}
	}
	return Removed{f}
}

func (tx *Tx) tendConversation(id ConversationID, c *conversation) Chore {
	switch {
	case c.Links > 0:
		return Links{id, tx.linkPrefix(id)}
	case c.Messages > 0:
		return Messages{id, tx.messagePrefix(id)}
	}
	tx.dropConversation(id)
	return Tidied{}
}

// Purged removes a bundle's record, once its objects are gone.
func (tx *Tx) Purged(id string) {
	if load[Bundle](tx, bundleKey(id)) != nil {
		tx.delete(bundleKey(id))
	}
}

const (
	firstCheck = time.Minute
	nextCheck  = 10 * time.Minute
	// maxDrives is a day of prune runs, which outlasts an outage of process.
	maxDrives = 96
	// An upload is given up on when it would have ended at this rate.
	uploadAllowance       = time.Hour
	slowestBytesPerSecond = 100_000
)

// Verdict is the outcome of a Recheck.
type Verdict int

// The verdicts.
const (
	Leave  Verdict = iota // the file may yet arrive, or is no longer pending
	Drive                 // send it to process again
	GaveUp                // it is now rejected
)

// Recheck decides about a file that has been pending for a while.
func (tx *Tx) Recheck(id string, arrived bool, asOf time.Time) Verdict {
	f := tx.pending(id)
	if f == nil || asOf.Before(f.Pending.CheckAt) {
		return Leave
	}
	allowance := uploadAllowance + time.Duration(f.Size/slowestBytesPerSecond)*time.Second
	switch {
	case !arrived && asOf.Sub(f.Created) > allowance:
		tx.reject(f, media.Refuse(media.UploadMissing, "the file was never uploaded"))
		return GaveUp
	case arrived && f.Pending.Drives >= maxDrives:
		tx.reject(f, failedForGood())
		return GaveUp
	}
	f.Pending.CheckAt = tx.now.Add(nextCheck)
	tx.put(fileKey(id), f)
	if !arrived {
		return Leave
	}
	f.Pending.Drives++
	return Drive
}

package ledger

import (
	"slices"
	"strings"
	"time"
)

// Work is what Examine found that a record needs. It is nil if there is nothing
// to do, or else one of the types below.
type Work interface{ work() }

type (
	// Removed is a file that Examine removed, being unused or never sent.
	Removed struct{ File *File }
	// Tidied is a step of housekeeping that Examine took itself.
	Tidied struct{}
	// StillPending is a pending file. Look for its bytes, then call Recheck.
	StillPending struct{ ID string }
	// Links are the links of a deleted conversation. List them, then call Release.
	Links struct {
		Conversation ConversationID
		Prefix       string
	}
	// Messages are left over in a conversation. List them, then call
	// ForgetMessages.
	Messages Links
	// Peers are the other owners of a conversation. If it is Deleted, call FollowDeletion for
	// each, and then PassedOn. If not, ask each for HasFiles, and call ReviewPeers.
	Peers struct {
		Conversation ConversationID
		Users        []UserID
		Deleted      bool
	}
	// Erased is an epoch to Sweep, from the key after After.
	Erased struct{ Epoch, After string }
	// Unheard is a bundle with awaited jobs. Have process collect them.
	Unheard struct{ Bundle string }
	// Purgeable is a bundle. Delete its objects, then call Purged.
	Purgeable struct{ Bundle *Bundle }
)

func (Removed) work()      {}
func (Tidied) work()       {}
func (StillPending) work() {}
func (Links) work()        {}
func (Messages) work()     {}
func (Peers) work()        {}
func (Erased) work()       {}
func (Unheard) work()      {}
func (Purgeable) work()    {}

// Examine takes a key from the due index. The index is only a hint, so Examine checks again
// that the record is due.
func (tx *Tx) Examine(key string, asOf time.Time) Work {
	switch tag, name, _ := strings.Cut(key, "#"); tag {
	case userKey:
		if u := load[user](tx, key); u != nil && tx.rules.isDue(u.due(), asOf) {
			tx.account().tidy()
			return Tidied{}
		}
	case fileTag:
		if f := current[File](tx, key); f != nil && tx.rules.isDue(f.due(), asOf) {
			return tx.examineFile(f, asOf)
		}
	case conversationTag:
		if c := current[conversation](tx, key); c != nil && tx.rules.isDue(c.due(), asOf) {
			return tx.examineConversation(ConversationID(name), c)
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
			if b.PurgeAt.IsZero() {
				return tx.examineAwaited(b, asOf)
			}
			return Purgeable{b}
		}
	}
	return nil
}

func (tx *Tx) examineFile(f *File, asOf time.Time) Work {
	// A pending file whose bytes have arrived is never rejected, so it expires like a ready file.
	if f.Pending != nil && (f.Pending.Resends == 0 || !tx.rules.isDue(f.expiry(), asOf)) {
		return StillPending{f.ID}
	}
	tx.remove(f)
	if f.Deleted {
		return Tidied{}
	}
	return Removed{f}
}

func (tx *Tx) examineConversation(id ConversationID, c *conversation) Work {
	switch {
	case c.mustPassOn(), !c.isDeleted() && c.empty() && len(c.Peers) > 0:
		return Peers{id, c.Peers, c.isDeleted()}
	case c.Links > 0:
		return Links{id, tx.linkPrefix(id)}
	case c.Messages > 0:
		return Messages{id, tx.messagePrefix(id)}
	}
	tx.dropConversation(id)
	return Tidied{}
}

// Purged removes a bundle's record, once its objects are gone. While an original
// may still arrive, the record stays for a daily purge instead: nothing else
// would find that original if its event were lost.
func (tx *Tx) Purged(id string, originalAwaited bool, asOf time.Time) {
	switch b := load[Bundle](tx, bundleKey(id)); {
	case b == nil:
	case originalAwaited:
		b.PurgeAt = slices.MinFunc([]time.Time{asOf.Add(day), b.ArrivesBy}, time.Time.Compare)
		tx.put(bundleKey(id), b)
	default:
		tx.delete(bundleKey(id))
	}
}

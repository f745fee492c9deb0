package ledger

import (
	"slices"
	"time"
)

// A conversation with several owners' files has a record under each of them. No
// commit spans two users, so the records name each other as peers, and a deletion
// is passed on from one to the next.

// sharedCheck is how often prune checks, for a conversation record that has nothing but
// peers, whether those peers still have files in the conversation.
const sharedCheck = 30 * day

// Join makes the deletion of a conversation reach other users.
func (tx *Tx) Join(c ConversationID, peers []UserID) error {
	if tx.enter(); tx.deleted(c) {
		return ErrConversationDeleted
	}
	var known conversation
	if conv := current[conversation](tx, conversationKey(c)); conv != nil {
		known = *conv
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(known.Peers, peers))))
	if len(all) > maxPeers {
		all = known.Peers
	}
	if len(all) > len(known.Peers) || tx.now.Sub(known.Shared) >= day {
		conv := tx.conversation(c)
		conv.Peers, conv.Shared = all, tx.now
	}
	return nil
}

// FollowDeletion is DeleteConversation for a peer. It writes no tombstone for a user who has
// no records, such as a user who was erased.
func (tx *Tx) FollowDeletion(c ConversationID) Tombstone {
	if tx.epoch() == "" {
		return Tombstone{}
	}
	return tx.DeleteConversation(c)
}

// PassedOn notes that each peer has had FollowDeletion.
func (tx *Tx) PassedOn(c ConversationID) {
	if tx.deleted(c) {
		tx.conversation(c).PassedOn = true
	}
}

func (c *conversation) mustPassOn() bool { return c.isDeleted() && len(c.Peers) > 0 && !c.PassedOn }

// HasFiles reports whether a conversation holds or scopes any of the user's files.
func (tx *Tx) HasFiles(c ConversationID) bool {
	conv := current[conversation](tx, conversationKey(c))
	return conv != nil && conv.Links > 0
}

// ReviewPeers decides about a conversation record that has nothing but peers. It deletes the
// record, unless the peers have files or the record has been used meanwhile.
func (tx *Tx) ReviewPeers(c ConversationID, haveFiles bool, asOf time.Time) {
	switch conv := current[conversation](tx, conversationKey(c)); {
	case conv == nil || conv.isDeleted() || !conv.empty() || !tx.rules.isDue(conv.due(), asOf):
	case haveFiles:
		tx.conversation(c).Shared = asOf
	default:
		tx.dropConversation(c)
	}
}

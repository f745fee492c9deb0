package ledger

import "slices"

// ReleaseBatch is how many links of a deleted conversation one commit can
// release: each takes up to five writes.
const ReleaseBatch = 19

// deleted reports whether a conversation has a tombstone.
func (tx *Tx) deleted(c ConversationID) bool {
	return c != "" && current[conversation](tx, conversationKey(c)).isDeleted()
}

// conversation returns a conversation's record for changing, and creates it if there is none.
func (tx *Tx) conversation(c ConversationID) *conversation {
	conv := current[conversation](tx, conversationKey(c))
	if conv == nil {
		conv = &conversation{}
		tx.account().Records++
	}
	tx.put(conversationKey(c), conv)
	return conv
}

// LiveLinks returns the prefix of the keys that list a conversation's files,
// each ending with an id, or "" if there are none to show.
func (tx *Tx) LiveLinks(c ConversationID) string {
	if conv := current[conversation](tx, conversationKey(c)); conv == nil || conv.isDeleted() {
		return ""
	}
	return tx.linkPrefix(c)
}

func (tx *Tx) link(f *File, c ConversationID) {
	tx.countLink(f, c, +1)
	f.Conversations = append(f.Conversations, c)
	tx.put(tx.linkPrefix(c)+f.ID, &header{})
}

func (tx *Tx) unlink(f *File, c ConversationID) {
	conv := tx.countLink(f, c, -1)
	f.Conversations = slices.DeleteFunc(f.Conversations, func(other ConversationID) bool { return other == c })
	tx.delete(tx.linkPrefix(c) + f.ID)
	if conv.empty() && !conv.isDeleted() && len(conv.Peers) == 0 {
		tx.dropConversation(c)
	}
}

func (tx *Tx) countLink(f *File, c ConversationID, sign int) *conversation {
	conv := tx.conversation(c)
	conv.Links += sign
	if f.Sent() {
		conv.Held += sign
	}
	return conv
}

func (c *conversation) empty() bool { return c.Links == 0 && c.Messages == 0 }

func (tx *Tx) dropConversation(c ConversationID) {
	tx.delete(conversationKey(c))
	tx.account().Records--
}

// Tombstone is the work that is left after a conversation is deleted. Prune does that work if
// the deleting call does not.
type Tombstone struct {
	// Links have no Prefix if there are none to Release.
	Links
	// Peers need FollowDeletion.
	Peers []UserID
}

// DeleteConversation commits a tombstone. From then on the files that only
// this conversation has cannot be read.
func (tx *Tx) DeleteConversation(c ConversationID) Tombstone {
	tx.enter()
	if !tx.deleted(c) {
		tx.conversation(c).Deleted = tx.now
	}
	left := Tombstone{Peers: current[conversation](tx, conversationKey(c)).Peers}
	if tx.HasFiles(c) {
		left.Links = Links{c, tx.linkPrefix(c)}
	}
	return left
}

// Release takes up to ReleaseBatch files out of a deleted conversation, and
// returns those that it removed because nothing else holds them.
func (tx *Tx) Release(c ConversationID, ids []string) []*File {
	var removed []*File
	if !tx.deleted(c) {
		return nil
	}
	for _, id := range ids {
		f := current[File](tx, fileKey(id))
		switch {
		case f == nil || !slices.Contains(f.Conversations, c):
		case len(f.Conversations) > 1 || f.Library:
			tx.unlink(f, c)
			tx.put(fileKey(id), f)
		default:
			if !f.Deleted {
				removed = append(removed, f)
			}
			tx.remove(f)
		}
	}
	return removed
}

// ForgetMessages removes message records, named by the hashes that end their keys, from a
// conversation that has no files left.
func (tx *Tx) ForgetMessages(c ConversationID, hashes []string) {
	if conv := current[conversation](tx, conversationKey(c)); conv == nil || conv.Links > 0 {
		return
	}
	for _, hash := range hashes {
		if key := tx.messagePrefix(c) + hash; current[message](tx, key) != nil {
			tx.delete(key)
			tx.conversation(c).Messages--
		}
	}
}

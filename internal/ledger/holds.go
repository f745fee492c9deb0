package ledger

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/attache/attache/pkg/media"
)

// HoldBatch is how many files one commit can hold: each takes up to four
// writes.
const HoldBatch = 20

// Survey says which of some files can be used in a conversation, and which need a write first.
type Survey struct {
	// Files has the files that can be read, by id.
	Files map[string]*File
	// Stale lists the files that need Hold, and Idle the files that only need Touch.
	Stale, Idle []string
}

// Replace replaces the records of ids with those in newer. An id that newer lacks is removed.
func (s Survey) Replace(ids []string, newer map[string]*File) {
	for _, id := range ids {
		if s.Files[id] = newer[id]; s.Files[id] == nil {
			delete(s.Files, id)
		}
	}
}

// Survey reads distinct files for use in a conversation. It takes one round of reads if the
// conversation holds them all, and finds no file if the conversation has been deleted.
func (tx *Tx) Survey(c ConversationID, ids []string) Survey {
	survey := Survey{Files: make(map[string]*File, len(ids))}
	if tx.deleted(c) {
		return survey
	}
	for _, id := range ids {
		f := tx.usable(id, c)
		if f == nil {
			continue
		}
		survey.Files[id] = f
		switch {
		case holds(c, f) && !tx.usedToday(f):
			survey.Idle = append(survey.Idle, id)
		case canHold(f, c) || !tx.usedToday(f):
			survey.Stale = append(survey.Stale, id)
		}
	}
	return survey
}

// Hold marks up to HoldBatch files as used today and held by a conversation,
// and returns those that can still be read. It checks no limit.
func (tx *Tx) Hold(c ConversationID, ids []string) map[string]*File {
	held := map[string]*File{}
	if tx.deleted(c) {
		return nil
	}
	for _, id := range ids {
		if f := tx.usable(id, c); f != nil {
			tx.hold(f, c)
			held[id] = f
		}
	}
	return held
}

// Touch is Hold for files that a Survey found Idle. It writes and relies on
// their own records alone, so that batches can be committed side by side.
func (tx *Tx) Touch(c ConversationID, ids []string) map[string]*File {
	touched := map[string]*File{}
	for _, id := range ids {
		if f := current[File](tx, fileKey(id)); f != nil && !f.Deleted && holds(c, f) {
			tx.hold(f, c)
			touched[id] = f
		}
	}
	return touched
}

// Attach checks that the files exist and fit the limits, and holds the
// first HoldBatch of the stale ones. The rest are left in Stale, for AttachMore.
func (tx *Tx) Attach(c ConversationID, messageID string, ids []string) (Survey, error) {
	survey := tx.view().Survey(c, ids)
	if tx.deleted(c) {
		return Survey{}, ErrConversationDeleted
	}
	files := slices.Collect(maps.Values(survey.Files))
	// A fork names all the files of a history, and some may have been deleted. If the call
	// failed, the other files would be deleted with the original conversation.
	isFork := messageID == "" && slices.ContainsFunc(files, (*File).Sent)
	if i := slices.IndexFunc(ids, func(id string) bool { return survey.Files[id] == nil }); i >= 0 && !isFork {
		return Survey{}, fmt.Errorf("%w: %.50q", ErrNotFound, ids[i])
	}
	if err := tx.admitHolds(c, files); err != nil {
		return Survey{}, err
	}
	if err := tx.countMessage(c, messageID, files); err != nil {
		return Survey{}, err
	}
	first := survey.Stale[:min(len(survey.Stale), HoldBatch)]
	survey.Stale = survey.Stale[len(first):]
	held, err := tx.AttachMore(c, first)
	survey.Replace(first, held)
	return survey, err
}

// AttachMore is Hold within the conversation's limit.
func (tx *Tx) AttachMore(c ConversationID, ids []string) (map[string]*File, error) {
	if tx.deleted(c) {
		return nil, ErrConversationDeleted
	}
	if err := tx.admitHolds(c, tx.view().Files(ids, "")); err != nil {
		return nil, err
	}
	return tx.Hold(c, ids), nil
}

// admitHolds checks that the conversation has room for the files, which must be distinct.
func (tx *Tx) admitHolds(c ConversationID, files []*File) error {
	held, added := 0, 0
	if conv := current[conversation](tx, conversationKey(c)); conv != nil {
		held = conv.Held
	}
	for _, f := range files {
		if holds(c, f) {
			continue
		}
		if !canHold(f, c) {
			return media.Refuse(media.QuotaExceeded, "%s is already in %d conversations, which is the limit", f.ID, MaxHolders)
		}
		added++
	}
	if added > 0 && held+added > tx.rules.MaxPerConversation {
		return media.Refuse(media.QuotaExceeded, "a conversation may have %d files (max_per_conversation), and this one would have %d",
			tx.rules.MaxPerConversation, held+added)
	}
	return nil
}

// countMessage enforces max_per_message across all the calls that name a message. A call that
// names no message counts only its unsent files, which lets a fork attach a whole history.
func (tx *Tx) countMessage(c ConversationID, messageID string, files []*File) error {
	key := tx.messagePrefix(c) + digest(15, messageID)
	m := &message{}
	if messageID != "" {
		if found := current[message](tx, key); found != nil {
			m = found
		}
	}
	before := len(m.Files)
	for _, f := range files {
		if (messageID != "" || !f.Sent()) && !slices.Contains(m.Files, f.ID) {
			m.Files = append(m.Files, f.ID)
		}
	}
	switch {
	case len(m.Files) == before:
	case len(m.Files) > tx.rules.MaxPerMessage:
		return media.Refuse(media.QuotaExceeded, "a message may have %d files (max_per_message), and this one would have %d",
			tx.rules.MaxPerMessage, len(m.Files))
	case messageID != "":
		if before == 0 {
			tx.conversation(c).Messages++
		}
		tx.put(key, m)
	}
	return nil
}

// usable is File. If c holds the file, it avoids reading the file's other conversations.
func (tx *Tx) usable(id string, c ConversationID) *File {
	if f := tx.File(id, c); f != nil {
		return f
	}
	return tx.File(id, "")
}

func holds(c ConversationID, f *File) bool { return f.Sent() && slices.Contains(f.Conversations, c) }

func canHold(f *File, c ConversationID) bool {
	return !holds(c, f) && len(f.Conversations) < MaxHolders
}

func (tx *Tx) usedToday(f *File) bool { return tx.now.Before(f.LastUsed.Truncate(day).Add(day)) }

func (tx *Tx) hold(f *File, c ConversationID) {
	add := canHold(f, c)
	if !add && tx.usedToday(f) {
		return
	}
	if !f.Sent() {
		tx.countUnsent(f, -1)
		for _, scope := range slices.Clone(f.Conversations) {
			tx.unlink(f, scope)
		}
	}
	if !tx.usedToday(f) {
		f.LastUsed = tx.now.Truncate(time.Second)
	}
	if add {
		tx.link(f, c)
	}
	tx.put(fileKey(f.ID), f)
}

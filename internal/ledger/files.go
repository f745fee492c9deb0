package ledger

import (
	"errors"
	"slices"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// The ways in which a transition fails, besides a *media.Refusal.
var (
	ErrNotFound            = errors.New("no such attachment")
	ErrConversationDeleted = errors.New("the conversation has been deleted")
	ErrRequestReused       = errors.New("this id was already used for a different file")
)

// Judge returns why content is not acceptable for a file, or nil.
type Judge func(f *File, facts media.Facts) *media.Refusal

// NewFile describes a file to create.
type NewFile struct {
	Name         string
	Size         int64
	SHA256       string
	Conversation ConversationID
	// Confined says that the caller may see only this conversation's files.
	Confined   bool
	Models     []string
	RetainDays *int
	RequestID  string
	Encoding   string
	Library    bool
	// Kinds and StoredBytes, if set, are the uploader's own, lower limits.
	Kinds       []media.Kind
	StoredBytes int64
	Resumable   bool
	// Stored is the state of the objects that the user already has for the same bytes.
	Stored Condition
}

// Condition is the state of stored objects.
type Condition int

// The conditions. Only Intact content spares an upload.
const (
	NotInspected Condition = iota
	Intact
	Damaged
)

// InspectFirst is the error of Create when the user already has the content, and Stored is
// NotInspected. Inspect these contents, and call Create again.
type InspectFirst []Content

func (InspectFirst) Error() string { return "the stored content has not been inspected" }

// Create records a file, which is pending unless the user has its content.
func (tx *Tx) Create(n NewFile, judge Judge) (*File, error) {
	f := &File{
		ID: tx.newID(), Name: n.Name, Size: n.Size, Created: tx.now, Status: wire.Pending, RetainDays: n.RetainDays,
		Library: n.Library, Counted: true,
		Pending: &Pending{SHA256: n.SHA256, Models: n.Models, Encoding: n.Encoding, Kinds: n.Kinds, CheckAt: tx.now.Add(firstCheck)},
	}
	if n.Resumable {
		f.Pending.PartSize = tx.rules.PartSize
	}
	if n.RequestID != "" {
		f.RequestKey = key(requestTag, digest(20, key(string(n.Conversation), n.RequestID)))
	}
	tx.enter()
	if tx.deleted(n.Conversation) {
		return nil, ErrConversationDeleted
	}
	if earlier := tx.earlier(f.RequestKey); earlier != nil {
		if !earlier.matches(n) || tx.File(earlier.ID, n.Conversation) == nil {
			return nil, ErrRequestReused
		}
		tx.renew(earlier)
		return earlier, nil
	}
	if err := tx.admitStored(n.Size, n.StoredBytes); err != nil {
		return nil, err
	}
	if refusal := tx.admitUnsent(n.Size); refusal != nil && f.Unsent() {
		return nil, refusal
	}

	tx.account().Records++
	tx.countUnsent(f, +1)
	tx.countStored(f, +1)
	if f.Library {
		tx.put(tx.libraryPrefix()+f.ID, &header{})
	}
	if s := tx.known(n); s != nil {
		if refusal := judge(f, s.Content.Facts); refusal != nil {
			return nil, refusal
		}
		if n.Stored == NotInspected {
			return nil, InspectFirst(tx.Contents(n.SHA256))
		}
		tx.share(f, s)
	} else {
		tx.put(bundleKey(f.ID), newBundle(f))
	}
	if n.Conversation != "" {
		tx.link(f, n.Conversation)
	}
	if f.RequestKey != "" {
		tx.put(f.RequestKey, &request{File: f.ID})
	}
	tx.put(fileKey(f.ID), f)
	return f, nil
}

// matches reports whether a repeated create describes the same file. The hashes
// are compared only if both are known.
func (f *File) matches(n NewFile) bool {
	var sha string
	if f.Content != nil {
		sha = f.Content.SHA256
	} else if f.Pending != nil {
		sha = f.Pending.SHA256
	}
	return f.Name == n.Name && f.Size == n.Size && (sha == "" || n.SHA256 == "" || sha == n.SHA256)
}

// earlier finds the file that an earlier try of the same create made.
func (tx *Tx) earlier(requestKey string) *File {
	if requestKey != "" {
		if r := current[request](tx, requestKey); r != nil {
			return current[File](tx, fileKey(r.File))
		}
	}
	return nil
}

// known finds content that the caller can already read through some file.
// Knowing a hash thus never brings back what was deleted, nor reaches into
// another conversation.
func (tx *Tx) known(n NewFile) *shared {
	if n.SHA256 == "" || n.Encoding != "" || n.Stored == Damaged {
		return nil
	}
	s := current[shared](tx, tx.contentKey(n.SHA256))
	if s == nil {
		return nil
	}
	var within ConversationID
	if n.Confined {
		within = n.Conversation
	}
	for _, f := range tx.view().Files(s.Recent, within) {
		if f.Size == n.Size && tx.File(f.ID, within) != nil {
			return s
		}
	}
	return nil
}

// File returns a file that can be read, or nil. With a conversation, the file
// must belong to it.
func (tx *Tx) File(id string, within ConversationID) *File {
	if !IsID(id) {
		return nil
	}
	confinedToDeleted := tx.deleted(within)
	f := current[File](tx, fileKey(id))
	switch {
	case f == nil || f.Deleted || confinedToDeleted:
		return nil
	case within != "" && !slices.Contains(f.Conversations, within):
		return nil
	case within == "" && tx.orphaned(f):
		return nil
	}
	return f
}

// Files returns those of the files that can be read, in order.
func (tx *Tx) Files(ids []string, within ConversationID) []*File {
	files := make([]*File, 0, len(ids))
	for _, id := range ids {
		if f := tx.File(id, within); f != nil {
			files = append(files, f)
		}
	}
	return files
}

// orphaned reports whether a file has only conversations that are deleted.
// Tombstones stay while they have links, so only the one live conversation
// that is found needs to be a condition of the commit.
func (tx *Tx) orphaned(f *File) bool {
	if f.Library || len(f.Conversations) == 0 {
		return false
	}
	for i, c := range f.Conversations {
		if i == 1 { // the first is deleted, so the others may well be too
			for _, other := range f.Conversations {
				tx.want(conversationKey(other))
			}
		}
		if !tx.view().deleted(c) {
			return tx.deleted(c)
		}
	}
	// A fork may have taken hold between the two reads.
	tx.toReread = append(tx.toReread, fileKey(f.ID))
	return true
}

// Remove deletes a file for good, unless objection gives an error.
func (tx *Tx) Remove(id string, within ConversationID, objection func(*File) error) (*File, error) {
	f := tx.File(id, within)
	if f == nil {
		return nil, ErrNotFound
	}
	if err := objection(f); err != nil {
		return nil, err
	}
	tx.countDiscarded(f)
	tx.remove(f)
	return f, nil
}

// unlinkBatch is how many conversations one commit takes a file out of.
const unlinkBatch = 40

// remove deletes a file's record and links, and releases its quota and objects. It may be
// called again, and must be if the file has more than unlinkBatch conversations.
func (tx *Tx) remove(f *File) {
	if !f.Deleted {
		tx.uncount(f)
		tx.releaseObjects(f)
		if f.RequestKey != "" {
			tx.delete(f.RequestKey)
		}
	}
	for range min(len(f.Conversations), unlinkBatch) {
		tx.unlink(f, f.Conversations[0])
	}
	if len(f.Conversations) > 0 {
		tx.put(fileKey(f.ID), &File{ID: f.ID, Deleted: true, Conversations: f.Conversations, LastUsed: f.LastUsed})
		return
	}
	tx.delete(fileKey(f.ID))
	tx.account().Records--
}

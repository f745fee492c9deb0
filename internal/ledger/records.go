package ledger

import (
	"time"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// FormatVersion is written on every record. The JSON names in this file, and
// those of media.Facts, are the storage format.
const FormatVersion = 2

type record interface {
	head() *header
	due() Due
}

// header starts every record. A link or library record is a header and nothing else.
type header struct {
	Version int    `json:"v"`
	Epoch   string `json:"epoch"`
}

func (h *header) head() *header { return h }
func (h *header) due() Due      { return Due{} }

// user exists while the user has a file, a conversation, discarded bytes or a
// day's effort.
type user struct {
	header
	// Records counts files and conversations.
	Records     int        `json:"records"`
	UnsentFiles int        `json:"unsent_files"`
	UnsentBytes int64      `json:"unsent_bytes"`
	Discarded   *discarded `json:"discarded,omitempty"`
	Worked      *worked    `json:"worked,omitempty"`
	// Stored counts the files that are marked Counted, and any whose id is at
	// most CountedTo. Format version 1 kept no such count.
	Stored    Usage  `json:"stored,omitzero"`
	CountedTo string `json:"counted_to,omitempty"`
}

// discarded counts, for Grace, the uploads that were removed unsent or rejected.
// They have left the quota, but their objects have yet to be purged.
type discarded struct {
	Bytes int64     `json:"bytes"`
	Since time.Time `json:"since"`
}

// File is one attachment.
type File struct {
	header
	ID      string      `json:"id"`
	Name    string      `json:"name"`
	Size    int64       `json:"size"`
	Created time.Time   `json:"created"`
	Status  wire.Status `json:"status"`

	// Pending is set while the status is pending, Content once it is ready,
	// and Refusal once it is rejected.
	Pending *Pending       `json:"pending,omitempty"`
	Content *Content       `json:"content,omitempty"`
	Refusal *media.Refusal `json:"refusal,omitempty"`

	// Conversations hold a sent file. An unsent file has at most one, which does not hold it,
	// but only scopes it: tokens that are confined to that conversation can see the file.
	Conversations []ConversationID `json:"conversations,omitempty"`
	// LastUsed is the first use on the UTC day of last use, or zero if unsent.
	LastUsed   time.Time `json:"last_used,omitzero"`
	RetainDays *int      `json:"retain_days,omitempty"`

	// Library says that the user's library holds the file, whatever else does.
	Library bool `json:"library,omitempty"`
	// Counted says that the file was added to the user's usage when it was created.
	Counted bool `json:"counted,omitempty"`

	// RequestKey is the key of the request record that leads here.
	RequestKey string `json:"request_key,omitempty"`
	// Deleted marks a file that is gone, but has more links than one commit
	// could remove.
	Deleted bool `json:"deleted,omitempty"`
}

// Sent reports whether the file was ever attached or expanded.
func (f *File) Sent() bool { return !f.LastUsed.IsZero() }

// Unsent reports whether the file waits for a message. A rejected file does not, since its
// user could not free the quota by sending it.
func (f *File) Unsent() bool { return !f.Sent() && !f.Library && f.Status != wire.Rejected }

// Pending is what a file needs until it is ready or rejected.
type Pending struct {
	Sending
	// SHA256 is what the uploader declared, if anything.
	SHA256 string `json:"sha256,omitempty"`
	// Models, if any, must be able to use the file: a model, then fallbacks.
	Models []string `json:"models,omitempty"`
	// Encoding is the text's encoding, if the uploader stated it. The facts then depend on more
	// than the bytes, so the file shares no content.
	Encoding string `json:"encoding,omitempty"`
	// Kinds, if any, are the only kinds that the uploader may store.
	Kinds []media.Kind `json:"kinds,omitempty"`
	// Attempts counts the runs of process that took the file and died.
	Attempts int `json:"attempts,omitempty"`
	// Hurried says that a call which waited for the file has sent it to process.
	Hurried bool `json:"hurried,omitempty"`
	// Resends counts the times that the file was sent to process again.
	Resends int       `json:"drives,omitempty"`
	CheckAt time.Time `json:"check_at"`
}

// Content is prepared bytes. Each ready file has a copy, so that expand needs
// only one read.
type Content struct {
	SHA256 string `json:"sha256"`
	// Bundle is the id under which the original and its sidecars are stored.
	Bundle string      `json:"bundle"`
	Facts  media.Facts `json:"facts"`
}

// request makes a create call repeatable.
type request struct {
	header
	File string `json:"file"`
}

// shared is the record of content that files share. It has either a Lease or
// a Content.
type shared struct {
	header
	Lease   *lease   `json:"lease,omitempty"`
	Content *Content `json:"content,omitempty"`
	Files   int      `json:"files,omitempty"`
	// Recent lists the newest of those files.
	Recent []string `json:"recent,omitempty"`
}

// lease says that the content is being prepared for a file.
type lease struct {
	File  string    `json:"file"`
	Taken time.Time `json:"taken"`
}

// Bundle stands for all that is stored under one id: an original, its
// sidecars and a provider's copies, or else an answer of expand. It exists before
// any of them, and outlives them.
type Bundle struct {
	header
	ID      string    `json:"id"`
	Created time.Time `json:"created"`
	// ArrivesBy is when the slowest upload of the original would end.
	ArrivesBy time.Time `json:"arrives_by,omitzero"`
	// Renewed is when an upload URL was last issued, if that is not Created.
	Renewed time.Time `json:"renewed,omitzero"`
	// InParts says that the bucket may hold parts of the original.
	InParts bool `json:"in_parts,omitempty"`
	// PurgeAt is set, for good, once nothing refers to the bundle.
	PurgeAt time.Time `json:"purge_at,omitzero"`
	// Tasks has, by name, the tasks that are slow or failing.
	Tasks   map[string]tries `json:"tasks,omitempty"`
	Copies  []Copy           `json:"copies,omitempty"`
	Awaited []AwaitedJob     `json:"awaited,omitempty"`
}

// conversation exists while it has links, messages or peers, and for
// TombstoneLife after it is deleted.
type conversation struct {
	header
	Links int `json:"links"`
	// Held counts the links to sent files.
	Held     int       `json:"held"`
	Messages int       `json:"messages,omitempty"`
	Deleted  time.Time `json:"deleted,omitzero"`

	// Peers are the other users under whom the conversation must be deleted too. Shared is when
	// the conversation was last known to be shared, to within a day. PassedOn says that the
	// peers have their tombstones.
	Peers    []UserID  `json:"peers,omitempty"`
	Shared   time.Time `json:"shared,omitzero"`
	PassedOn bool      `json:"passed_on,omitempty"`
}

func (c *conversation) isDeleted() bool { return c != nil && !c.Deleted.IsZero() }

type message struct {
	header
	Files []string `json:"files"`
}

// erasure is the tombstone of an epoch.
type erasure struct {
	header
	At time.Time `json:"at"`
	// After is the last key that the sweep has passed.
	After string `json:"after,omitempty"`
}

package ledger

import (
	"cmp"
	"time"
)

// renewAfter is the shortest time between renewals, which spares most calls a write. A URL
// that is dated from the last renewal still has two thirds of its lifetime left.
const renewAfter = URLLife / 3

// Sending says how the bytes of a pending file are uploaded.
type Sending struct {
	// Renewed is when the uploader last came back for URLs, if it has.
	Renewed time.Time `json:"renewed,omitzero"`
	// PartSize is set if the bytes come in parts. Upload is the bucket's id for the multipart
	// upload, once the parts have been asked for.
	PartSize int64  `json:"part_size,omitempty"`
	Upload   string `json:"upload,omitempty"`
}

// Issued is the time from which a pending file's bytes are waited for, and as of
// which its upload URL is signed.
func (f *File) Issued() time.Time { return cmp.Or(f.Pending.Renewed, f.Created) }

// newBundle returns the bundle of a file whose bytes are yet to come.
func newBundle(f *File) *Bundle {
	b := &Bundle{ID: f.ID, Created: f.Created, InParts: f.Pending.PartSize > 0}
	b.await(f)
	return b
}

// await notes how long a PUT can still bring the original. Parts become an
// original only while their file is pending.
func (b *Bundle) await(f *File) {
	if !b.InParts {
		b.Renewed, b.ArrivesBy = f.Pending.Renewed, latestArrival(f)
	}
}

// renew gives an uploader who is still at work more time.
func (tx *Tx) renew(f *File) {
	if f.Pending == nil || tx.now.Sub(f.Issued()) < renewAfter {
		return
	}
	f.Pending.Renewed = tx.now
	tx.put(fileKey(f.ID), f)
	if b := tx.liveBundle(f.ID); b != nil && !b.InParts {
		b.await(f)
		tx.put(bundleKey(f.ID), b)
	}
}

// Resume returns a file for whose parts the uploader asks.
func (tx *Tx) Resume(id string, within ConversationID) (*File, error) {
	f := tx.File(id, within)
	if f == nil {
		return nil, ErrNotFound
	}
	tx.renew(f)
	return f, nil
}

// Begun records a new multipart upload in place of the one that the caller found missing. It
// returns the upload to use: if callers race, the first caller's. The result is empty if the
// file is no longer pending.
func (tx *Tx) Begun(id, missing, upload string) string {
	f := tx.pending(id)
	if f == nil {
		return ""
	}
	if f.Pending.Upload == missing {
		f.Pending.Upload = upload
		tx.put(fileKey(id), f)
	}
	return f.Pending.Upload
}

// givenUp reports whether a file's bytes have been waited for long enough. Renewals cannot
// keep a pending file for longer than an unsent file is kept.
func (r Rules) givenUp(f *File, asOf time.Time) bool {
	patience := UploadTime(f.Size)
	return asOf.Sub(f.Issued()) > patience || asOf.Sub(f.Created) > max(patience, r.UnsentLife)
}

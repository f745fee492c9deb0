package ledger

import (
	"fmt"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// CountBatch is how many files one commit can count. It only reads them.
const CountBatch = 1000

// allCounted sorts after every id.
const allCounted = "~"

// Usage is what a user's files take. Each file counts at its full size, even if its content
// is shared, from its creation until it is removed or rejected.
type Usage struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
}

func (u *Usage) add(f *File, sign int) {
	u.Files += sign
	u.Bytes += int64(sign) * f.Size
}

// CountFirst is the error of a transition that needs the usage of a user whose files of
// format version 1 are not counted yet. List the ids under Prefix that follow After, and call
// Count.
type CountFirst struct{ Prefix, After string }

func (CountFirst) Error() string { return "the user's files have not all been counted" }

// Usage returns what the user has stored.
func (tx *Tx) Usage() (Usage, error) {
	switch u := load[user](tx, userKey); {
	case u == nil:
		return Usage{}, nil
	case u.CountedTo != allCounted:
		return Usage{}, CountFirst{fileKey(""), u.CountedTo}
	default:
		return u.Stored, nil
	}
}

// Count adds the next CountBatch files to the user's usage. A file that was created after the
// ids were listed is marked Counted already. Removing a file after it was read here changes
// the user record, which was read first, so this commit then fails.
func (tx *Tx) Count(after string, ids []string) {
	if u := load[user](tx, userKey); u == nil || u.CountedTo != after {
		return
	}
	u, view := tx.account(), tx.view()
	for _, id := range ids {
		if f := current[File](view, fileKey(id)); f != nil && !f.Counted && f.takesRoom() {
			u.Stored.add(f, +1)
		}
	}
	if u.CountedTo = allCounted; len(ids) == CountBatch {
		u.CountedTo = ids[len(ids)-1]
	}
}

func (f *File) takesRoom() bool { return !f.Deleted && f.Status != wire.Rejected }

func (tx *Tx) countStored(f *File, sign int) {
	if u := tx.account(); f.takesRoom() && (f.Counted || f.ID <= u.CountedTo) {
		u.Stored.add(f, sign)
	}
}

// admitStored checks a new file against the lower of the service's quota and the token's. A
// quota of 0 means no limit.
func (tx *Tx) admitStored(size, ownQuota int64) error {
	quota := tx.rules.StoredBytes
	if ownQuota > 0 && (quota == 0 || ownQuota < quota) {
		quota = ownQuota
	}
	if quota == 0 {
		return nil
	}
	used, err := tx.Usage()
	if err != nil || size <= quota-used.Bytes {
		return err
	}
	state := fmt.Sprintf("the file is %s, and %s of the %s of storage is used", media.FormatSize(size), media.FormatSize(used.Bytes), media.FormatSize(quota))
	if size > quota {
		return media.Refuse(media.QuotaExceeded, "%s; it would not fit even if all else were deleted", state)
	}
	return media.Refuse(media.QuotaExceeded, "%s; delete at least %s of files, or the conversations that hold them",
		state, media.FormatSize(used.Bytes+size-quota))
}

package ledger

import "github.com/attache/attache/pkg/media"

// discardFactor is how many times a user may fill the quota for unsent files, and delete
// them, within Grace. Without a bound, a token could upload and delete for ever.
const discardFactor = 4

func (tx *Tx) admitUnsent(size int64) *media.Refusal {
	switch u := tx.account(); {
	case u.UnsentFiles >= tx.rules.UnsentFiles:
		return media.Refuse(media.QuotaExceeded,
			"%d files are already waiting to be sent, which is the limit; send or remove some", u.UnsentFiles)
	case u.UnsentBytes+size > tx.rules.UnsentBytes:
		return media.Refuse(media.QuotaExceeded,
			"files waiting to be sent may take %s together; send or remove some", media.FormatSize(tx.rules.UnsentBytes))
	case u.Discarded != nil && u.Discarded.Bytes >= discardFactor*tx.rules.UnsentBytes:
		return media.Refuse(media.QuotaExceeded, "too much has been uploaded and not sent; try again in an hour")
	}
	return nil
}

// uncount takes a file that is removed or rejected off the user's counts, and
// out of the library.
func (tx *Tx) uncount(f *File) {
	tx.countUnsent(f, -1)
	tx.countStored(f, -1)
	if f.Library {
		tx.delete(tx.libraryPrefix() + f.ID)
	}
}

// countUnsent adds a file to the user's count of unsent files, or with a negative sign subtracts it.
func (tx *Tx) countUnsent(f *File, sign int) {
	if !f.Unsent() {
		return
	}
	u := tx.account()
	u.UnsentFiles += sign
	u.UnsentBytes += int64(sign) * f.Size
}

// countDiscarded is called as a file is removed or rejected.
func (tx *Tx) countDiscarded(f *File) {
	if !f.Unsent() {
		return
	}
	u := tx.account()
	if u.Discarded == nil {
		u.Discarded = &discarded{Since: tx.now}
	}
	u.Discarded.Bytes += f.Size
}

package ledger

import "time"

const (
	// Gemini keeps a file for 48 hours. The last is left as a margin, in
	// which the old copy goes by itself and a new one takes its place.
	copyKept   = 48 * time.Hour
	copyMargin = time.Hour
	// tryLife is the longest run of process.
	tryLife = 15 * time.Minute
)

// CopyState is how far a provider's copy has come.
type CopyState string

// The states.
const (
	CopyWorking CopyState = "working"
	CopyActive  CopyState = "active"
	CopyFailed  CopyState = "failed"  // another try may succeed
	CopyRefused CopyState = "refused" // for good
)

// Copy is an original's copy in Gemini's Files API. Its name is recorded
// before the upload starts, so that a purge always finds it.
type Copy struct {
	Name string `json:"name"`
	// Since is when the present run of tries began, and Tried the last of them.
	Since time.Time `json:"since"`
	Tried time.Time `json:"tried"`
	CopyOutcome
}

// CopyOutcome is how a try ended: with a URI, or with a cause.
type CopyOutcome struct {
	State   CopyState `json:"state"`
	URI     string    `json:"uri,omitempty"`
	Expires time.Time `json:"expires,omitzero"`
	Cause   string    `json:"cause,omitempty"`
}

// MayExist reports whether the provider could still have the copy.
func (c *Copy) MayExist(now time.Time) bool {
	return c != nil && now.Sub(c.Tried) < copyKept+tryLife
}

// CopyStatus is what expand should do about a copy.
type CopyStatus struct {
	// URI is set if the copy can be used.
	URI string
	// Cause is set if the last try failed.
	Cause string
	// Hopeless says to stop waiting, and tell the model.
	Hopeless bool
	// Start says that the caller must start the upload.
	Start bool
}

// WantCopy returns a bundle's copy, and claims a try if one is called for.
func (tx *Tx) WantCopy(bundle string) CopyStatus {
	b := current[Bundle](tx, bundleKey(bundle))
	if b == nil || !b.PurgeAt.IsZero() {
		return CopyStatus{Hopeless: true, Cause: "the file has been deleted"}
	}
	c := b.Copy
	switch {
	case c != nil && c.State == CopyRefused:
		return CopyStatus{Hopeless: true, Cause: c.Cause}
	case c != nil && c.State == CopyActive && tx.now.Before(c.Expires.Add(-copyMargin)):
		return CopyStatus{URI: c.URI}
	case c == nil || c.State == CopyActive:
		c = &Copy{Name: "attache-" + digest(15, tx.newID()), Since: tx.now}
	}
	status := CopyStatus{Cause: c.Cause}
	retry := c.State != CopyWorking
	// Past the patience, tries go on now and then, behind a note that stays the same.
	if tx.now.Sub(c.Since) >= Patience {
		status, retry = CopyStatus{Hopeless: true, Cause: "it has not been possible to upload it"}, false
	}
	if retry || tx.now.Sub(c.Tried) >= tryLife {
		b.Copy = &Copy{Name: c.Name, Since: c.Since, Tried: tx.now, State: CopyWorking}
		tx.put(bundleKey(bundle), b)
		status.Start = true
	}
	return status
}

// CopyToMake returns the name of the copy that a bundle is waiting for, or "".
func (tx *Tx) CopyToMake(bundle string) string {
	if b := current[Bundle](tx, bundleKey(bundle)); b != nil && b.Copy != nil && b.Copy.State == CopyWorking {
		return b.Copy.Name
	}
	return ""
}

// SettleCopy records how a try ended.
func (tx *Tx) SettleCopy(bundle, name string, outcome CopyOutcome) {
	b := current[Bundle](tx, bundleKey(bundle))
	if b == nil || b.Copy == nil || b.Copy.Name != name || b.Copy.State == CopyActive {
		return
	}
	if outcome.State == CopyActive && outcome.Expires.IsZero() {
		outcome.Expires = b.Copy.Since.Add(copyKept)
	}
	b.Copy.CopyOutcome = outcome
	tx.put(bundleKey(bundle), b)
}

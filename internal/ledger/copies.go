package ledger

import (
	"slices"
	"time"
)

// copyKept is how long Gemini may have a copy: 48 hours from the end of the longest possible upload.
const copyKept = 48*time.Hour + LongestRun

// Copy is a name in Gemini's Files API. It is recorded before an upload starts,
// so that a purge always finds it.
type Copy struct {
	Name string `json:"name"`
	// Task is the task that uploads under this name. It is empty once the name is abandoned.
	Task  string    `json:"task,omitempty"`
	Tried time.Time `json:"tried"`
}

// CopiesAt lists the copies that Gemini could still have.
func (b *Bundle) CopiesAt(now time.Time) []Copy {
	return slices.DeleteFunc(slices.Clone(b.Copies), func(c Copy) bool { return now.Sub(c.Tried) >= copyKept })
}

// NameCopy returns the name under which to upload for a task, or "" if the bundle is gone.
// Tries share a name, so that a retry finds what an earlier try uploaded.
func (tx *Tx) NameCopy(bundle, task string) string {
	b := tx.liveBundle(bundle)
	if b == nil {
		return ""
	}
	b.Copies = b.CopiesAt(tx.now)
	i := slices.IndexFunc(b.Copies, func(c Copy) bool { return c.Task == task })
	if i < 0 {
		i, b.Copies = len(b.Copies), append(b.Copies, Copy{Name: "attache-" + digest(15, tx.newID()), Task: task})
	}
	b.Copies[i].Tried = tx.now
	tx.put(bundleKey(bundle), b)
	return b.Copies[i].Name
}

// AbandonCopy makes the next try take a new name.
func (tx *Tx) AbandonCopy(bundle, name string) {
	b := tx.liveBundle(bundle)
	if b == nil {
		return
	}
	if i := slices.IndexFunc(b.Copies, func(c Copy) bool { return c.Name == name }); i >= 0 {
		b.Copies[i].Task = ""
		tx.put(bundleKey(bundle), b)
	}
}

package ledger

import (
	"maps"
	"slices"
	"time"

	"github.com/attache/attache/pkg/wire"
)

// maxTasks keeps a bundle's record small. Above it, the task that was tried longest ago is forgotten.
const maxTasks = 200

// After a short wait, it is better to answer a turn without an engine's result than to keep waiting.
const (
	// EngineLease is renewed while the work goes on.
	EngineLease = 30 * time.Second
	// enginePatience is how long expand waits for an engine, which is less than the clients
	// wait. For an engine that fails, it waits only outagePatience, and the task is then
	// retried after each outagePause.
	enginePatience = 90 * time.Second
	outagePatience = 10 * time.Second
	outagePause    = time.Minute
)

// Task names a piece of work on a bundle whose outcome is stored as an object.
// The ledger knows a task only while it is slow or failing.
type Task struct {
	Bundle, Name string
	// Lease is how long a try may take before another begins.
	Lease time.Duration
	// Quick spares the first try its lease, and so a write. Callers who come at
	// the same moment may then each do the work.
	Quick bool
	// Activity is set for an engine's task, which a file's record shows.
	Activity wire.Activity
}

// tries is what a bundle remembers of an unfinished task.
type tries struct {
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
	// Failed says that the last try is over, so that there is no lease.
	Failed bool `json:"failed,omitempty"`
	// Throttled says that the last try never began, because Lambda throttled it.
	Throttled bool `json:"throttled,omitempty"`
	// PutOff says that the last try stopped at the user's daily limit.
	PutOff   bool          `json:"put_off,omitempty"`
	Activity wire.Activity `json:"activity,omitempty"`
}

// TaskStatus says what to do about a task that has no outcome.
type TaskStatus struct {
	// Try says that the caller must run the task. Otherwise another caller is running it, or
	// tried recently.
	Try bool
	// Overdue says that the task has held up its callers for long enough.
	Overdue bool
	// PutOff says that the task must wait for the next day's allowance.
	PutOff bool
	// Gone says that the task's bundle has been deleted.
	Gone bool
}

// ClaimTask takes a task's lease if a try is called for.
func (tx *Tx) ClaimTask(task Task) TaskStatus {
	b := tx.liveBundle(task.Bundle)
	if b == nil {
		return TaskStatus{Gone: true}
	}
	t, known := tx.triesOf(b, task)
	if task.Quick && (!known || t.Throttled && tx.now.Sub(t.First) < Patience) {
		return TaskStatus{Try: true}
	}
	if t.PutOff {
		if !t.Last.Before(tx.now.Truncate(day)) {
			return TaskStatus{PutOff: true}
		}
		delete(b.Tasks, task.Name)
		known = false
	}
	patience, pause := Patience, Patience
	if task.Activity != "" && t.Failed {
		patience, pause = outagePatience, outagePause
	} else if task.Activity != "" {
		patience, pause = enginePatience, task.Lease
	}
	status := TaskStatus{Try: !known || t.Failed || t.Throttled || tx.now.Sub(t.Last) >= task.Lease}
	if known && tx.now.Sub(t.First) >= patience {
		// From now on the task is retried only occasionally, so that most turns do not wait.
		status = TaskStatus{Try: tx.now.Sub(t.Last) >= pause, Overdue: true}
	}
	if status.Try {
		tx.recordTry(b, task, tries{})
	}
	return status
}

// LeaseTask gives a lease to a first try that began without one, and is still
// running.
func (tx *Tx) LeaseTask(task Task) {
	if b := tx.liveBundle(task.Bundle); b != nil && (b.Tasks[task.Name].First.IsZero() || b.Tasks[task.Name].Throttled) {
		tx.recordTry(b, task, tries{})
	}
}

// ThrottleTask gives up the lease of a try that never began. It is recorded so
// that not even a throttle holds up a conversation for ever.
func (tx *Tx) ThrottleTask(task Task) {
	if b := tx.liveBundle(task.Bundle); b != nil {
		if t, _ := tx.triesOf(b, task); !t.Throttled {
			tx.recordTry(b, task, tries{Throttled: true})
		}
	}
}

// RenewTask says that a try is still running.
func (tx *Tx) RenewTask(task Task) {
	if b := tx.liveBundle(task.Bundle); b != nil && !b.Tasks[task.Name].PutOff {
		tx.recordTry(b, task, tries{})
	}
}

// Working lists what the engines are doing with a file.
func (tx *Tx) Working(f *File) (activities []wire.Activity) {
	if f.Content == nil {
		return nil
	}
	if b := tx.liveBundle(f.Content.Bundle); b != nil {
		for name, t := range b.Tasks {
			if t.Activity != "" && !t.Failed && (tx.now.Sub(t.Last) < EngineLease || b.awaits(name)) {
				activities = append(activities, t.Activity)
			}
		}
	}
	slices.Sort(activities)
	return slices.Compact(activities)
}

// FailTask ends a try that failed through no fault of the file.
func (tx *Tx) FailTask(task Task) {
	if b := tx.liveBundle(task.Bundle); b != nil && !b.Tasks[task.Name].Failed {
		tx.recordTry(b, task, tries{Failed: true})
	}
}

// EndTask forgets a task's tries.
func (tx *Tx) EndTask(task Task) {
	if b := tx.liveBundle(task.Bundle); b != nil && !b.Tasks[task.Name].First.IsZero() {
		delete(b.Tasks, task.Name)
		tx.put(bundleKey(b.ID), b)
	}
}

// triesOf forgets a throttle that was long ago, so that it does not make the task overdue.
func (tx *Tx) triesOf(b *Bundle, task Task) (tries, bool) {
	t, known := b.Tasks[task.Name]
	if t.Throttled && tx.now.Sub(t.Last) > 4*Patience {
		return tries{}, false
	}
	return t, known
}

func (tx *Tx) recordTry(b *Bundle, task Task, try tries) {
	t, known := tx.triesOf(b, task)
	if !known {
		t.First = tx.now
	}
	if b.Tasks == nil {
		b.Tasks = map[string]tries{}
	}
	if !known && len(b.Tasks) >= maxTasks {
		byLastTry := func(x, y string) int { return b.Tasks[x].Last.Compare(b.Tasks[y].Last) }
		delete(b.Tasks, slices.MinFunc(slices.Sorted(maps.Keys(b.Tasks)), byLastTry))
	}
	try.First, try.Last, try.Activity = t.First, tx.now, task.Activity
	b.Tasks[task.Name] = try
	tx.put(bundleKey(b.ID), b)
}

// liveBundle returns a bundle that some file still refers to, or nil.
func (tx *Tx) liveBundle(id string) *Bundle {
	if b := current[Bundle](tx, bundleKey(id)); b != nil && b.PurgeAt.IsZero() {
		return b
	}
	return nil
}

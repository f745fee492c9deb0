package ledger

import (
	"slices"
	"time"

	"github.com/attache/attache/pkg/media"
)

// askAgain is how often prune asks process to check on an awaited job.
const askAgain = 10 * time.Minute

// AwaitedJob is a task that another service is doing. It is recorded before it
// starts and until it is deleted there, so that a purge always finds it.
type AwaitedJob struct {
	// Task is the task's name. File and Rendition say how to resume it.
	Task      string          `json:"task"`
	File      string          `json:"file"`
	Rendition media.Rendition `json:"rendition"`
	// AskAt is when prune steps in, in case the event that reports the job's end is lost.
	AskAt time.Time `json:"ask_at"`
}

// AwaitJob records a job that is about to start, or still runs. It reports false
// if the bundle is gone.
func (tx *Tx) AwaitJob(task Task, file string, r media.Rendition) bool {
	b := tx.liveBundle(task.Bundle)
	if b == nil {
		return false
	}
	b.Awaited = append(b.without(task.Name), AwaitedJob{task.Name, file, r, tx.now.Add(askAgain)})
	tx.put(bundleKey(b.ID), b)
	return true
}

// ForgetJob removes the record of a job that the other service no longer has.
func (tx *Tx) ForgetJob(bundle, task string) {
	if b := tx.liveBundle(bundle); b != nil && b.awaits(task) {
		b.Awaited = b.without(task)
		tx.put(bundleKey(b.ID), b)
	}
}

// AwaitedJobs lists a bundle's awaited jobs, if some file still refers to the bundle.
func (tx *Tx) AwaitedJobs(bundle string) []AwaitedJob {
	if b := tx.liveBundle(bundle); b != nil {
		return b.Awaited
	}
	return nil
}

// GoesOn reports whether an engine's task is unfinished although a try has ended,
// as it is while another service has the job.
func (tx *Tx) GoesOn(task Task) bool {
	b := tx.liveBundle(task.Bundle)
	return b != nil && (b.awaits(task.Name) || b.Tasks[task.Name].Activity != "")
}

func (b *Bundle) awaits(task string) bool { return len(b.without(task)) < len(b.Awaited) }

func (b *Bundle) without(task string) []AwaitedJob {
	return slices.DeleteFunc(slices.Clone(b.Awaited), func(j AwaitedJob) bool { return j.Task == task })
}

func (b *Bundle) awaitedDue() Due {
	if len(b.Awaited) == 0 {
		return Due{}
	}
	return Due{QueueTidy, slices.MinFunc(b.Awaited, func(x, y AwaitedJob) int { return x.AskAt.Compare(y.AskAt) }).AskAt}
}

func (tx *Tx) examineAwaited(b *Bundle, asOf time.Time) Work {
	for i := range b.Awaited {
		b.Awaited[i].AskAt = asOf.Add(askAgain)
	}
	tx.put(bundleKey(b.ID), b)
	return Unheard{b.ID}
}

package job

import (
	"context"
	"strings"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/internal/timeline"
)

// SpeechJobs is a service that transcribes asynchronously: it reads one object of the bucket,
// and writes another. Every call can be repeated.
type SpeechJobs interface {
	// Start does nothing if a job with that name exists.
	Start(ctx context.Context, name, soundKey, outputKey string) error
	// Status fails with a *media.Refusal if the job failed because its audio is at fault.
	Status(ctx context.Context, name string) (SpeechStatus, error)
	// Delete may fail while the job runs. A job that is already gone is no error.
	Delete(ctx context.Context, name string) error
	// Parse reads a job's output.
	Parse(output []byte) ([]timeline.Entry, error)
}

// SpeechStatus is how far a job has got.
type SpeechStatus int

// The statuses.
const (
	SpeechAbsent SpeechStatus = iota
	SpeechRunning
	SpeechCompleted
	// SpeechFailed is a failure that is not the audio's fault, so a new job may succeed.
	SpeechFailed
)

// SpeechJobName names a task's job at a speech service. Every try gives the same
// name, so none starts a second job.
func SpeechJobName(place store.Place, task string) string {
	return string(place.User) + "." + place.Bundle + "." + task
}

// ForSpeechJob returns the Collect job to run when the speech service's job of that name
// ends. The name may have a prefix that ends in a dot. Any other name gives a job that fails
// its Check.
func ForSpeechJob(name string) Job {
	fields := strings.Split(name, ".")
	if n := len(fields); n >= 3 {
		return Job{Kind: Collect, User: ledger.UserID(fields[n-3]), File: fields[n-2]}
	}
	return Job{Kind: Collect}
}

// Package job holds what upload, process, expand and prune have in common: their
// dependencies, and the work that the others send to process.
package job

import (
	"context"
	"errors"
	"fmt"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/pkg/media"
)

// Kind says what a Job asks for.
type Kind string

// The kinds of job. Each can be repeated.
const (
	// Prepare makes an uploaded file ready, or rejects it.
	Prepare Kind = "prepare"
	// Render makes one try at some tasks: renditions of one ready file.
	Render Kind = "render"
	// Collect resumes the tasks that wait for another service. Its File is the id of their bundle.
	Collect Kind = "collect"
)

// Job is one piece of work for process.
type Job struct {
	Kind      Kind            `json:"job"`
	User      ledger.UserID   `json:"user"`
	File      string          `json:"file"`
	Rendition media.Rendition `json:"rendition,omitzero"`
	// More are further renditions, for which the file is not read again.
	More []media.Rendition `json:"more,omitempty"`
}

// ErrMalformed marks a job that no retry can help.
var ErrMalformed = errors.New("malformed job")

// ErrThrottled says that a job was not run, because Lambda had no concurrency free.
var ErrThrottled = errors.New("throttled by Lambda")

// Renditions lists all that a Render job asks for.
func (j Job) Renditions() []media.Rendition { return append([]media.Rendition{j.Rendition}, j.More...) }

// Check returns ErrMalformed, with the reason, for a job that cannot be run.
func (j Job) Check() error {
	switch {
	case j.Kind != Prepare && j.Kind != Render && j.Kind != Collect:
		return fmt.Errorf("%w: unknown kind %.40q", ErrMalformed, j.Kind)
	case !ledger.IsUserID(string(j.User)) || !ledger.IsID(j.File):
		return fmt.Errorf("%w: it names no file", ErrMalformed)
	case j.Kind == Render:
		for _, r := range j.Renditions() {
			if _, err := MethodOf(r.Form); err != nil {
				return err
			}
		}
	}
	return nil
}

// Streams reports whether a job mostly waits, and holds no file in memory.
func (j Job) Streams() bool {
	method, err := MethodOf(j.Rendition.Form)
	return err == nil && method.Remote
}

// Runner hands jobs to process. A job keeps running if ctx ends first.
type Runner interface {
	// Run returns when the job has ended, or at once with ErrThrottled.
	Run(ctx context.Context, j Job) error
	// Start returns when the job has been accepted.
	Start(ctx context.Context, j Job) error
}

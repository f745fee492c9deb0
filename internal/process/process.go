// Package process does the heavy work on a file: preparing an upload, and the
// tasks that expand asks for. Every job can be repeated, and may run beside its
// own repeat.
package process

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/speech"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/media"
)

// Decoders reads files. Sidecars are keyed by their SHA-256, and a sidecar that equals the
// input is left out.
type Decoders interface {
	// Prepare fails with a *media.Refusal if the file is at fault.
	Prepare(ctx context.Context, original *io.SectionReader, encoding string) (media.Facts, map[string][]byte, error)
	Render(ctx context.Context, source *io.SectionReader, facts media.Facts, r media.Rendition) (media.Rendered, map[string][]byte, error)
}

// Service runs jobs.
type Service struct {
	job.Deps
	Decoders  Decoders
	OCR       Recogniser
	Describer Describer
	// AloneSince, if set, says that no other process has run since then, so
	// that older leases need not be waited out.
	AloneSince time.Time
	// Speech is nil unless an endpoint is configured.
	Speech *speech.Endpoint

	startTranscribing sync.Once
	transcribing      chan struct{}
}

// Do runs one job. After an error other than job.ErrMalformed, it should be
// run again.
func (s *Service) Do(ctx context.Context, j job.Job) error {
	if err := j.Check(); err != nil {
		return err
	}
	switch place := (store.Place{User: j.User, Bundle: j.File}); j.Kind {
	case job.Prepare:
		return s.prepare(ctx, place)
	case job.Collect:
		return s.collect(ctx, place)
	}
	return s.render(ctx, j)
}

// ForObject returns the job that an object-created event calls for. Its key
// must already be decoded. A key that is not an original's gives a job that Do
// refuses as malformed.
func ForObject(key string) job.Job {
	place, ok := store.ParseOriginal(key)
	if !ok {
		return job.Job{Kind: job.Prepare}
	}
	return job.Job{Kind: job.Prepare, User: place.User, File: place.Bundle}
}

// storeSidecars skips a sidecar that already exists, since its name is its hash.
func (s *Service) storeSidecars(ctx context.Context, place store.Place, sidecars map[string][]byte) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for sha, data := range sidecars {
		group.Go(func() error { return s.createOnce(ctx, place.Sidecars()+sha, data) })
	}
	return group.Wait()
}

func (s *Service) createOnce(ctx context.Context, key string, data []byte) error {
	if err := s.Objects.Create(ctx, key, store.Bytes(data)); !errors.Is(err, store.ErrObjectExists) {
		return err
	}
	return nil
}

func inMemory(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

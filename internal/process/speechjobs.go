package process

import (
	"context"
	"errors"

	"github.com/attache/attache/internal/config"
	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/internal/timeline"
	"github.com/attache/attache/pkg/media"
)

// errAwaited says that another service is doing the task. A later try collects the result. It
// is triggered by that service's event, by prune or by the next expand.
var errAwaited = errors.New("the task's job is still running")

// transcribeByJob takes a job one step further. The output is stored among the file's
// sidecars and outlives the job, so no try pays for it again.
func (s *Service) transcribeByJob(ctx context.Context, t task) (*media.Facts, error) {
	facts, err := s.soundForJob(ctx, t)
	if err != nil || facts.Sendable == nil {
		return facts, err
	}
	soundKey, outputKey := t.key(facts.Sendable.SHA256), t.place.JobOutput(t.Name)
	facts.Sendable = nil
	// Get the status before the output. A job is deleted only after its output exists, so an
	// absent job with no output was never started.
	status, err := s.SpeechJobs.Status(ctx, job.SpeechJobName(t.place, t.Name))
	if refusal, ok := errors.AsType[*media.Refusal](err); ok {
		if err = s.dropJob(ctx, t.place, t.Name); err == nil {
			err = refusal
		}
	}
	switch {
	case err != nil:
		return nil, err
	case status == job.SpeechRunning:
		return nil, s.awaitJob(ctx, t, func() error { return nil })
	case status == job.SpeechFailed:
		return nil, errors.Join(errors.New("the speech service failed its job"), s.dropJob(ctx, t.place, t.Name))
	}
	output, err := store.ReadObject(ctx, s.Objects, outputKey)
	switch missing := errors.Is(err, store.ErrNoObject); {
	case missing && status == job.SpeechAbsent:
		return nil, s.awaitJob(ctx, t, func() error { return s.SpeechJobs.Start(ctx, job.SpeechJobName(t.place, t.Name), soundKey, outputKey) })
	case missing: // without the job, the next try starts another
		return nil, errors.Join(errors.New("the speech service's job has left no output"), s.dropJob(ctx, t.place, t.Name))
	case err != nil:
		return nil, err
	}
	said, err := s.SpeechJobs.Parse(output)
	if err == nil {
		facts.Text, err = s.storeText(ctx, t, timeline.Spoken(said), false)
	}
	if err != nil {
		return nil, err
	}
	return facts, s.dropJob(ctx, t.place, t.Name)
}

// soundForJob stores the audio for the speech service, and counts the task's effort. A retry
// does neither again.
func (s *Service) soundForJob(ctx context.Context, t task) (*media.Facts, error) {
	if s.Settings.Has(config.FFmpeg) {
		return s.convertSound(ctx, t, media.Rendition{Form: media.FormSound, Of: t.rendition.Of, Encoding: media.SoundEncoding{MIME: media.MP3, BytesPerSecond: 4000}})
	}
	name := t.rendition
	name.Form = media.FormSound
	return jsonPiece(ctx, s, t, name, t.wholeEffort(media.Span{}), func() (*media.Facts, error) {
		data, err := s.readWithoutLocation(ctx, t)
		if err != nil {
			return nil, err
		}
		sound := media.NewObject(data, name.Of.MIME)
		if sound.SHA256 != t.file.Content.SHA256 {
			err = s.storeSidecars(ctx, t.place, map[string][]byte{sound.SHA256: data})
		}
		return &media.Facts{Sendable: &sound}, err
	})
}

// awaitJob records a job, and then has it started. Without a failure, it returns
// errAwaited.
func (s *Service) awaitJob(ctx context.Context, t task, start func() error) error {
	live, err := store.Update(ctx, s.Records, t.place.User, func(tx *ledger.Tx) (bool, error) { return tx.AwaitJob(t.Task, t.file.ID, t.rendition), nil })
	if err == nil && live {
		err = start()
	}
	if err != nil {
		return err
	}
	return errAwaited
}

func (s *Service) dropJob(ctx context.Context, place store.Place, task string) error {
	if s.SpeechJobs != nil {
		if err := s.SpeechJobs.Delete(ctx, job.SpeechJobName(place, task)); err != nil {
			return err
		}
	}
	return s.Records.Apply(ctx, place.User, func(tx *ledger.Tx) { tx.ForgetJob(place.Bundle, task) })
}

// collect resumes each of a bundle's tasks that waits for a job. It drops the jobs that no
// try would come back to.
func (s *Service) collect(ctx context.Context, place store.Place) error {
	awaited, err := store.View(ctx, s.Records, place.User, func(tx *ledger.Tx) ([]ledger.AwaitedJob, error) { return tx.AwaitedJobs(place.Bundle), nil })
	for _, a := range awaited {
		err = errors.Join(err, s.collectOne(ctx, place, a))
	}
	return err
}

func (s *Service) collectOne(ctx context.Context, place store.Place, a ledger.AwaitedJob) error {
	f, err := store.View(ctx, s.Records, place.User, func(tx *ledger.Tx) (*ledger.File, error) { return tx.File(a.File, ""), nil })
	if err != nil {
		return err
	}
	switch outcome, err := job.ReadOutcome(ctx, s.Objects, place.Rendition(a.Rendition)); {
	case err != nil:
		return err
	case f == nil || outcome != nil || s.SpeechJobs == nil:
		return s.dropJob(ctx, place, a.Task)
	}
	return s.render(ctx, job.Job{Kind: job.Render, User: place.User, File: a.File, Rendition: a.Rendition})
}

package process

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/media"
)

// longestTry leaves a Lambda function a minute in which to record a failure.
const longestTry = ledger.LongestRun - time.Minute

// task is a rendition to make of a ready file.
type task struct {
	ledger.Task
	engine    job.Engine
	rendition media.Rendition
	file      *ledger.File
	place     store.Place
	// opened is shared by the tasks of one job.
	opened *opened
}

// opened is the object that a job's decoders read last.
type opened struct {
	sha string
	*io.SectionReader
}

func (t task) key(sha string) string { return t.place.Object(sha, t.file.Content.SHA256) }

// object describes the bytes with a hash. Only the original's size is known.
func (t task) object(sha string) media.Object {
	if sha == t.file.Content.SHA256 {
		return media.Object{SHA256: sha, Size: t.file.Size}
	}
	return media.Object{SHA256: sha}
}

// render makes one try at each of a job's tasks, and records how they ended, since its caller
// may have stopped waiting. A task that fails does not stop the others.
func (s *Service) render(ctx context.Context, j job.Job) error {
	f, err := store.View(ctx, s.Records, j.User, func(tx *ledger.Tx) (*ledger.File, error) { return tx.File(j.File, ""), nil })
	if err != nil || f == nil || f.Content == nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, longestTry)
	defer cancel()
	var ended, failed []ledger.Task
	var failures error
	place, input := store.Place{User: j.User, Bundle: f.Content.Bundle}, new(opened)
	for _, r := range j.Renditions() {
		method, err := job.MethodOf(r.Form)
		if err != nil {
			return err
		}
		t := task{method.Task(r, place.Bundle), method.Engine, r, f, place, input}
		switch err := s.storeOutcome(ctx, t); {
		case err == nil:
			ended = append(ended, t.Task)
		case errors.Is(err, errPutOff), errors.Is(err, errAwaited):
		case errors.Is(err, store.ErrNoObject): // with no outcome stored, expand gives a note
			s.Log.ErrorContext(ctx, "object lost", "user", j.User, "id", f.ID)
			ended = append(ended, t.Task)
		default:
			failed, failures = append(failed, t.Task), cmp.Or(failures, err)
		}
	}
	// If this fails, the leases run out by themselves.
	_ = s.Records.Apply(context.WithoutCancel(ctx), j.User, func(tx *ledger.Tx) {
		for _, t := range ended {
			tx.EndTask(t)
		}
		for _, t := range failed {
			tx.FailTask(t)
		}
	})
	return failures
}

// storeOutcome writes the outcome after its objects. If runs race, the first outcome is kept,
// which keeps the parts stable.
func (s *Service) storeOutcome(ctx context.Context, t task) error {
	key := t.place.Rendition(t.rendition)
	if _, err := s.Objects.Stat(ctx, key); !errors.Is(err, store.ErrNoObject) {
		return err
	}
	if t.Activity != "" {
		defer s.keepLease(ctx, t)()
	}
	outcome, err := s.work(ctx, t)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(outcome)
	if err != nil {
		return err
	}
	return s.createOnce(ctx, key, encoded)
}

// work gives a fault of the file as an outcome, and any other as an error.
func (s *Service) work(ctx context.Context, t task) (media.Rendered, error) {
	switch t.engine {
	case job.Decoders:
		return s.decodeView(ctx, t)
	case job.OCR:
		return s.recognise(ctx, t)
	case job.Describer:
		return s.describe(ctx, t)
	case job.Recordings:
		return s.workOnRecording(ctx, t)
	case job.GeminiFiles:
		return s.copyToGemini(ctx, t)
	}
	return media.Rendered{}, fmt.Errorf("%w: no engine for the form %q", job.ErrMalformed, t.rendition.Form)
}

func (s *Service) decodeView(ctx context.Context, t task) (media.Rendered, error) {
	facts, own := t.file.Content.Facts, t.file.Content.SHA256
	if t.rendition.Form == media.FormExcerpt && t.rendition.Of.SHA256 == "" {
		if facts.Text == nil {
			return media.Rendered{}, fmt.Errorf("%w: an excerpt of a file that has no text", job.ErrMalformed)
		}
		own = facts.Text.Whole.SHA256
	}
	if t.rendition.Form == media.FormInner && t.rendition.Of.SHA256 == own {
		t.rendition.Of = media.Source{} // any other source counts as nested
	}
	if sha := cmp.Or(t.rendition.Of.SHA256, own); t.opened.sha != sha {
		input, err := s.input(ctx, t, sha)
		if err != nil {
			return media.Rendered{}, err
		}
		*t.opened = opened{sha, input}
	}
	outcome, sidecars, err := s.Decoders.Render(ctx, io.NewSectionReader(t.opened.Outer()), facts, t.rendition)
	if err != nil {
		return media.Rendered{}, err
	}
	return outcome, s.storeSidecars(ctx, t.place, sidecars)
}

// input opens one of a file's objects. A damaged object counts as lost. Otherwise a decoder
// would refuse it, and that refusal would be stored against a sound file.
func (s *Service) input(ctx context.Context, t task, sha string) (*io.SectionReader, error) {
	key, object := t.key(sha), t.object(sha)
	if object.Size > largestInMemory {
		size, err := store.Verify(ctx, s.Objects, key, object)
		return store.ObjectReader(ctx, s.Objects, key, size), err
	}
	data, err := store.ReadVerified(ctx, s.Objects, key, object)
	return inMemory(data), err
}

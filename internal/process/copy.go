package process

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/attache/attache/internal/gemini"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
)

// copyTime leaves a Lambda function a minute in which to record the outcome.
const copyTime = 14 * time.Minute

// copyToGemini makes the try that expand claimed. A failure is recorded, not
// returned: the next expand call decides whether to try again.
func (s *Service) copyToGemini(ctx context.Context, place store.Place, f *ledger.File) error {
	name, err := store.View(ctx, s.Records, place.User, func(tx *ledger.Tx) (string, error) { return tx.CopyToMake(place.Bundle), nil })
	if err != nil || name == "" || s.Gemini == nil {
		return err
	}
	uploadCtx, cancel := context.WithTimeout(ctx, copyTime)
	defer cancel()
	file, err := s.Gemini.Ensure(uploadCtx, name, gemini.Source{
		MIME: f.Content.Facts.MIME,
		Size: f.Size,
		Open: func() (io.ReadCloser, error) {
			body, _, err := s.Objects.Open(uploadCtx, place.Original(), 0, 0)
			return body, err
		},
	})

	outcome := ledger.CopyOutcome{State: ledger.CopyActive, URI: file.URI, Expires: file.Expires}
	if refusal, ok := errors.AsType[*gemini.RefusedError](err); ok {
		outcome = ledger.CopyOutcome{State: ledger.CopyRefused, Cause: refusal.Cause}
	} else if err != nil {
		// The cause may reach a model, so it must not vary or tell of the operator.
		outcome = ledger.CopyOutcome{State: ledger.CopyFailed, Cause: "the upload to Gemini failed"}
		s.Log.WarnContext(ctx, "copy to Gemini failed", "user", place.User, "id", f.ID, "error", err)
	}
	return s.Records.Apply(context.WithoutCancel(ctx), place.User, func(tx *ledger.Tx) { tx.SettleCopy(place.Bundle, name, outcome) })
}

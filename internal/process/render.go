package process

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/media"
)

// render stores a rendition's objects, and then its outcome. Of runs that race,
// the first outcome stands for good, which keeps the parts stable.
func (s *Service) render(ctx context.Context, place store.Place, content *ledger.Content, r media.Rendition) error {
	if _, err := s.Objects.Stat(ctx, place.Rendition(r)); !errors.Is(err, store.ErrNoObject) {
		return err
	}
	source := place.Original()
	if r.Form == media.FormExcerpt {
		if content.Facts.Text == nil {
			return fmt.Errorf("%w: an excerpt of a file that has no text", job.ErrMalformed)
		}
		source = place.Object(content.Facts.Text.Whole.SHA256, content.SHA256)
	}
	data, err := store.ReadObject(ctx, s.Objects, source)
	if errors.Is(err, store.ErrNoObject) {
		s.Log.ErrorContext(ctx, "object lost", "user", place.User, "id", place.Bundle)
		return nil // with no outcome stored, expand gives a note
	}
	if err != nil {
		return err
	}
	rendered, sidecars, err := s.Decoders.Render(ctx, inMemory(data), content.Facts, r)
	if err != nil {
		return err
	}
	if err := s.storeSidecars(ctx, place, sidecars); err != nil {
		return err
	}
	outcome, err := json.Marshal(rendered)
	if err != nil {
		return err
	}
	return s.createOnce(ctx, place.Rendition(r), outcome)
}

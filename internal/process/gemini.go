package process

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/attache/attache/internal/gemini"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/media"
)

func (s *Service) copyToGemini(ctx context.Context, t task) (media.Rendered, error) {
	if s.Gemini == nil {
		return media.Rendered{}, errors.New("no Gemini key is configured")
	}
	source, err := s.withoutLocation(ctx, t)
	if err != nil {
		return media.Rendered{}, err
	}
	name, err := store.Update(ctx, s.Records, t.place.User, func(tx *ledger.Tx) (string, error) { return tx.NameCopy(t.Bundle, t.Name), nil })
	if err != nil || name == "" {
		return media.Rendered{}, cmp.Or(err, store.ErrNoObject)
	}
	file, err := s.Gemini.Ensure(ctx, name, source)
	if refusal, ok := errors.AsType[*media.Refusal](err); ok {
		return media.Rendered{Refusal: refusal}, nil
	}
	if errors.Is(err, gemini.ErrNameSpent) {
		err = errors.Join(err, s.Records.Apply(ctx, t.place.User, func(tx *ledger.Tx) { tx.AbandonCopy(t.Bundle, name) }))
	}
	return media.Rendered{URI: file.URI}, err
}

// withoutLocation returns the bytes that a provider may get: the object that the rendition
// names, with the patches applied that blank its location.
func (s *Service) withoutLocation(ctx context.Context, t task) (gemini.Source, error) {
	of := cmp.Or(t.rendition.Of, media.Source{SHA256: t.file.Content.SHA256, MIME: t.file.Content.Facts.MIME})
	var patches []media.Patch
	if t.rendition.Patches != "" {
		list, err := s.input(ctx, t, t.rendition.Patches)
		if err == nil {
			err = json.NewDecoder(list).Decode(&patches)
		}
		if err != nil {
			return gemini.Source{}, err
		}
	}
	key := t.key(of.SHA256)
	size, err := store.Verify(ctx, s.Objects, key, t.object(of.SHA256))
	open := func() (io.ReadCloser, error) {
		body, _, err := s.Objects.Open(ctx, key, 0, 0)
		return struct {
			io.Reader
			io.Closer
		}{media.Patched(body, patches), body}, err
	}
	return gemini.Source{MIME: of.MIME, Size: size, Open: open}, err
}

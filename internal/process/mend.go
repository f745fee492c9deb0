package process

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
)

// mend uses a new upload to restore what the user's earlier uploads of the same
// bytes have lost. It does so in place, for all the files that point there.
func (s *Service) mend(ctx context.Context, upload store.Place, o original) error {
	earlier, err := store.View(ctx, s.Records, upload.User, func(tx *ledger.Tx) ([]ledger.Content, error) { return tx.Contents(o.sha), nil })
	for _, content := range earlier {
		err = errors.Join(err, s.mendContent(ctx, upload, o, content))
	}
	return err
}

func (s *Service) mendContent(ctx context.Context, upload store.Place, o original, content ledger.Content) error {
	place := store.Place{User: upload.User, Bundle: content.Bundle}
	damage, err := store.Inspect(ctx, s.Objects, upload.User, content, o.Size())
	if err != nil || !damage.Any() {
		return err
	}
	s.Log.WarnContext(ctx, "mending", "user", upload.User, "id", content.Bundle,
		"original", damage.Original, "sidecars", len(damage.Sidecars), "renditions", len(damage.Renditions))
	if damage.Original {
		if err := s.Objects.Copy(ctx, upload.Original(), place.Original()); err != nil {
			return err
		}
	}
	if len(damage.Renditions) > 0 {
		if err := s.Objects.Delete(ctx, damage.Renditions); err != nil {
			return err
		}
	}
	if len(damage.Sidecars) == 0 {
		return nil
	}
	return s.remakeSidecars(ctx, upload, o, content, damage.Sidecars)
}

// remakeSidecars prepares the file again, and stores the sidecars in the new upload's bundle
// first, since only a copy can replace a damaged object in one step.
func (s *Service) remakeSidecars(ctx context.Context, upload store.Place, o original, content ledger.Content, lost []string) error {
	facts, sidecars, err := s.Decoders.Prepare(ctx, o.SectionReader, "")
	if err != nil {
		return err
	}
	if err := s.storeSidecars(ctx, upload, sidecars); err != nil {
		return err
	}
	place := store.Place{User: upload.User, Bundle: content.Bundle}
	// Copy every sidecar: if the list of the file's contents is lost, other losses cannot be seen.
	for _, sha := range slices.Sorted(maps.Keys(sidecars)) {
		if err := s.Objects.Copy(ctx, upload.Sidecars()+sha, place.Sidecars()+sha); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(lost, func(sha string) bool { return sidecars[sha] == nil }) {
		return nil
	}
	// The current readers make different sidecars, so the files need the current facts.
	_, err = store.Update(ctx, s.Records, upload.User, func(tx *ledger.Tx) (struct{}, error) {
		return struct{}{}, tx.ReplaceFacts(content, facts)
	})
	return err
}

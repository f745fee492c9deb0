package process

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/observe"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/media"
)

// largestInMemory is the largest file that a decoder reads whole. Larger ones
// are streamed.
const largestInMemory = 128 << 20

// original is an upload that has passed the checks that need no decoder.
type original struct {
	*io.SectionReader
	sha, encoding string
}

func (s *Service) prepare(ctx context.Context, place store.Place) error {
	arrival, err := store.View(ctx, s.Records, place.User, func(tx *ledger.Tx) (ledger.Arrival, error) {
		return tx.Arrive(place.Bundle), nil
	})
	switch {
	case err != nil:
		return err
	case arrival.Stray:
		return s.Objects.Delete(ctx, []string{place.Original()})
	case arrival.File == nil:
		return nil
	}

	o, err := s.open(ctx, place.Original(), arrival.File)
	if errors.Is(err, store.ErrNoObject) {
		return nil // not uploaded yet; its arrival will send another event
	}
	if err == nil {
		err = s.mend(ctx, place, o)
	}
	if err == nil {
		err = s.prepareOnce(ctx, place, o, arrival.File)
	}
	if refusal, ok := errors.AsType[*media.Refusal](err); ok {
		return s.settle(ctx, place, func(tx *ledger.Tx) { tx.Reject(place.Bundle, o.sha, refusal) })
	}
	return err
}

func (s *Service) open(ctx context.Context, key string, f *ledger.File) (o original, err error) {
	o.encoding = f.Pending.Encoding
	if f.Size > largestInMemory {
		info, err := s.Objects.Stat(ctx, key)
		if err != nil {
			return o, err
		}
		o.SectionReader = store.ObjectReader(ctx, s.Objects, key, info.Size)
	} else {
		data, err := store.ReadObject(ctx, s.Objects, key)
		if err != nil {
			return o, err
		}
		o.SectionReader = inMemory(data)
	}
	if o.Size() != f.Size {
		return o, media.Refuse(media.Corrupt, "%d bytes arrived, not the %d that were declared", o.Size(), f.Size)
	}
	if o.sha, err = s.hash(ctx, key, o.SectionReader); err != nil {
		return o, err
	}
	if declared := f.Pending.SHA256; declared != "" && declared != o.sha {
		return o, media.Refuse(media.Corrupt, "the bytes that arrived do not have the declared sha256")
	}
	return o, nil
}

func (s *Service) hash(ctx context.Context, key string, file *io.SectionReader) (string, error) {
	if file.Size() <= largestInMemory {
		return Hash(file)
	}
	body, _, err := s.Objects.Open(ctx, key, 0, 0)
	if err != nil {
		return "", err
	}
	defer body.Close()
	return Hash(body)
}

// Hash returns the SHA-256 of all that r has.
func Hash(r io.Reader) (string, error) {
	sum := sha256.New()
	if _, err := io.Copy(sum, r); err != nil {
		return "", fmt.Errorf("hash the original: %w", err)
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

// prepareOnce runs the decoders, unless the user has the same content, or will
// have once another run ends.
func (s *Service) prepareOnce(ctx context.Context, place store.Place, o original, f *ledger.File) error {
	var claim ledger.ClaimResult
	err := s.Records.Await(ctx, place.User, 2*ledger.LeaseLife, func() (bool, error) {
		err := s.settle(ctx, place, func(tx *ledger.Tx) { claim = tx.Claim(place.Bundle, o.sha, s.AloneSince, s.Judge) })
		return claim != ledger.LeasedByAnother, err
	})
	switch {
	case err != nil:
		return err
	case claim == ledger.NothingToDo:
		s.anticipateShared(ctx, place, f.Pending.Models)
		return nil
	case claim == ledger.LeasedByAnother:
		return errors.New("another run is still preparing the same content")
	}

	err = s.decode(ctx, place, o, *f)
	if _, refused := errors.AsType[*media.Refusal](err); err != nil && !refused {
		// If this fails too, the lease runs out by itself.
		_ = s.Records.Apply(context.WithoutCancel(ctx), place.User, func(tx *ledger.Tx) { tx.Yield(place.Bundle, o.sha) })
	}
	return err
}

func (s *Service) decode(ctx context.Context, place store.Place, o original, f ledger.File) error {
	facts, sidecars, err := s.Decoders.Prepare(ctx, o.SectionReader, o.encoding)
	if err != nil {
		return err
	}
	if err := s.storeSidecars(ctx, place, sidecars); err != nil {
		return err
	}
	// Take the leases first, so that a record never says ready without also listing the engines' work.
	f.Content = &ledger.Content{SHA256: o.sha, Bundle: place.Bundle, Facts: facts}
	jobs := s.ClaimAhead(ctx, place.User, &f, f.Pending.Models)
	if err := s.settle(ctx, place, func(tx *ledger.Tx) { tx.Finish(place.Bundle, o.sha, facts, s.Judge) }); err != nil {
		return err
	}
	s.runAhead(ctx, jobs)
	return nil
}

// anticipateShared starts the tasks for a file whose content was prepared before,
// perhaps for other models.
func (s *Service) anticipateShared(ctx context.Context, place store.Place, models []string) {
	if len(models) == 0 {
		return
	}
	if f, _ := store.View(ctx, s.Records, place.User, func(tx *ledger.Tx) (*ledger.File, error) { return tx.File(place.Bundle, ""), nil }); f != nil {
		s.runAhead(ctx, s.ClaimAhead(ctx, place.User, f, models))
	}
}

// settle commits a transition. If that makes the file ready or rejected, it logs and counts the outcome.
func (s *Service) settle(ctx context.Context, place store.Place, transition func(*ledger.Tx)) error {
	f, err := store.Update(ctx, s.Records, place.User, func(tx *ledger.Tx) (*ledger.File, error) {
		pending := tx.Arrive(place.Bundle).File
		transition(tx) // it changes pending in place
		return pending, nil
	})
	switch {
	case err != nil || f == nil:
	case f.Content != nil:
		s.Count(ctx, observe.FilesReady, 1)
		s.Audit(ctx, "ready", place.User, []*ledger.File{f}, "kind", f.Content.Facts.Kind, "size", f.Size)
	case f.Refusal != nil:
		s.Count(ctx, observe.FilesRejected, 1)
		s.Audit(ctx, "reject", place.User, []*ledger.File{f}, "code", f.Refusal.Code)
	}
	return err
}

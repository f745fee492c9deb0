package attachments

import (
	"context"
	"errors"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/wire"
)

// Usage says what a user has stored.
func (s *Service) Usage(ctx context.Context, user ledger.UserID) (wire.UserUsage, error) {
	usage, err := counted(ctx, s.Records, user, (*ledger.Tx).Usage)
	return wire.UserUsage(usage), err
}

// counted is store.Update for a transition that may need the user's usage. Files that an
// earlier release stored are not in the usage yet, so it counts them first, once. An
// interrupted count keeps its progress.
func counted[T any](ctx context.Context, records *store.Records, user ledger.UserID, transition store.Transition[T]) (T, error) {
	for {
		result, err := store.Update(ctx, records, user, transition)
		rest, uncounted := errors.AsType[ledger.CountFirst](err)
		if !uncounted {
			return result, err
		}
		ids, err := records.List(ctx, user, rest.Prefix, rest.After, ledger.CountBatch)
		if err == nil {
			err = records.Apply(ctx, user, func(tx *ledger.Tx) { tx.Count(rest.After, ids) })
		}
		if err != nil {
			return result, err
		}
	}
}

// ListOwn returns a page of the user's files, newest first, starting after the id next.
func (s *Service) ListOwn(ctx context.Context, caller Caller, selection ledger.Selection, next string, limit int) (wire.AttachmentList, error) {
	if err := checkNext(next); err != nil {
		return wire.AttachmentList{}, err
	}
	selection.Within = caller.Conversation
	files, err := s.newest(ctx, caller.User, selection, next, limit+1)
	if err != nil {
		return wire.AttachmentList{}, err
	}
	if next = ""; len(files) > limit {
		files, next = files[:limit], files[limit-1].ID
	}
	return s.page(ctx, caller.User, files, next)
}

// longestRound bounds the records that a listing reads at once.
const longestRound = 1000

// newest returns the newest files with ids below before: at least enough of them, if there are that many.
func (s *Service) newest(ctx context.Context, user ledger.UserID, selection ledger.Selection, before string, enough int) (files []*ledger.File, err error) {
	prefix, err := store.View(ctx, s.Records, user, func(tx *ledger.Tx) (string, error) { return tx.Index(selection), nil })
	if err != nil || prefix == "" {
		return nil, err
	}
	from, unsentLeft := before, 0
	if selection.Unsent {
		from = "" // the search stops when it has counted every unsent file, so it starts at the newest
	}
	for round := enough; len(files) < enough; round = min(2*round, longestRound) {
		ids, err := s.Records.ListBack(ctx, user, prefix, from, round)
		if err != nil {
			return nil, err
		}
		found, err := store.View(ctx, s.Records, user, func(tx *ledger.Tx) (ledger.Selected, error) { return tx.Select(selection, ids), nil })
		if err != nil {
			return nil, err
		}
		for _, f := range found.Files {
			if before == "" || f.ID < before {
				files = append(files, f)
			}
		}
		if from == "" {
			unsentLeft = found.AllUnsent
		}
		if unsentLeft -= found.Unsent; len(ids) < round || selection.Unsent && unsentLeft <= 0 {
			break
		}
		from = ids[len(ids)-1]
	}
	return files, nil
}

func checkNext(next string) error {
	if next != "" && !ledger.IsID(next) {
		return wire.Invalid("next", "this is not the next value of an earlier page")
	}
	return nil
}

// page gives files with fresh URLs.
func (s *Service) page(ctx context.Context, user ledger.UserID, files []*ledger.File, next string) (wire.AttachmentList, error) {
	list := wire.AttachmentList{Attachments: make([]wire.Attachment, len(files)), Next: next}
	signer, err := s.Objects.Signer(ctx)
	if err != nil {
		return wire.AttachmentList{}, err
	}
	for i, f := range files {
		list.Attachments[i] = withURLs(f, user, signer)
	}
	return list, nil
}

// EraseUser removes all that a user has.
func (s *Service) EraseUser(ctx context.Context, user ledger.UserID) error {
	err := s.Records.Apply(ctx, user, (*ledger.Tx).Erase)
	if err == nil {
		s.Audit(ctx, "erase_user", user, nil)
	}
	return err
}

package job

import (
	"context"
	"errors"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
)

const (
	// parallelUsers bounds the partitions that one call works on at once.
	parallelUsers = 16
	// With up to fewOwners, each author's record lists all the other owners, so that erasing
	// one user leaves the rest connected. With more, that would take too many writes: their
	// number grows quadratically.
	fewOwners = 16
)

// Share makes the deletion of a conversation reach every owner of the surveyed files. Call it
// before the files are held. It fails with ledger.ErrConversationDeleted if the caller has
// deleted the conversation.
//
// An author is an owner with a file in the conversation that is not a library file. An
// author's deletion reaches every owner. The deletion of an owner who only lends library
// files reaches nobody else, so a library never links two users' chats.
func (d Deps) Share(ctx context.Context, caller ledger.UserID, c ledger.ConversationID, surveys map[ledger.UserID]ledger.Survey) error {
	var owners, authors []ledger.UserID
	for owner, survey := range surveys {
		if owner == caller || len(survey.Files) == 0 {
			continue
		}
		owners = append(owners, owner)
		if slices.ContainsFunc(slices.Collect(maps.Values(survey.Files)), func(f *ledger.File) bool { return !f.Library }) {
			authors = append(authors, owner)
		}
	}
	if len(owners) == 0 {
		return nil
	}
	join := func(user ledger.UserID, peers []ledger.UserID) error {
		_, err := store.Update(ctx, d.Records, user, func(tx *ledger.Tx) (any, error) { return nil, tx.Join(c, peers) })
		return err
	}
	if err := join(caller, owners); err != nil {
		return err
	}
	everyone := []ledger.UserID{caller}
	if len(owners) <= fewOwners {
		everyone = append(everyone, owners...)
	}
	return EachUser(authors, func(author ledger.UserID) error {
		err := join(author, slices.DeleteFunc(slices.Clone(everyone), func(user ledger.UserID) bool { return user == author }))
		if errors.Is(err, ledger.ErrConversationDeleted) {
			return nil // holding that author's files will find out
		}
		return err
	})
}

// EachUser calls do for several users in parallel.
func EachUser(users []ledger.UserID, do func(ledger.UserID) error) error {
	var group errgroup.Group
	group.SetLimit(parallelUsers)
	for _, user := range slices.Sorted(slices.Values(users)) {
		group.Go(func() error { return do(user) })
	}
	return group.Wait()
}

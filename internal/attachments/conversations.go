package attachments

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/wire"
)

// Attach holds files for a conversation. The records that it returns have no URLs, page
// lists, sheet names or warnings, since those of a whole history would not fit in one
// response.
func (s *Service) Attach(ctx context.Context, user ledger.UserID, conversation string, req wire.AttachRequest) (wire.AttachmentList, error) {
	c, ids := ledger.HashConversation(conversation), ledger.ParseRefs(req.IDs)
	if caller := user; req.Owner != "" {
		user = ledger.HashUser(req.Owner)
		survey, err := store.View(ctx, s.Records, user, func(tx *ledger.Tx) (ledger.Survey, error) { return tx.Survey(c, ids), nil })
		if err == nil {
			err = s.Share(ctx, caller, c, map[ledger.UserID]ledger.Survey{user: survey})
		}
		if err != nil {
			return wire.AttachmentList{}, err
		}
	}
	survey, err := store.Update(ctx, s.Records, user, func(tx *ledger.Tx) (ledger.Survey, error) { return tx.Attach(c, req.Message, ids) })
	if err == nil {
		err = s.Hold(ctx, user, c, survey, (*ledger.Tx).AttachMore)
	}
	if err != nil {
		return wire.AttachmentList{}, err
	}
	list := wire.AttachmentList{Attachments: make([]wire.Attachment, 0, len(ids))}
	for _, id := range ids {
		if survey.Files[id] == nil {
			list.Missing = append(list.Missing, id)
			continue
		}
		record := Describe(survey.Files[id])
		record.PagesWithoutText, record.Sheets, record.Warnings = nil, nil, nil
		list.Attachments = append(list.Attachments, record)
	}
	return list, nil
}

// List returns a page of the files that a conversation holds or scopes, oldest first,
// starting after the id next.
func (s *Service) List(ctx context.Context, caller Caller, conversation, next string, limit int) (wire.AttachmentList, error) {
	list := wire.AttachmentList{Attachments: []wire.Attachment{}}
	c, err := caller.conversation(conversation)
	if err != nil {
		return list, err
	}
	if err := checkNext(next); err != nil {
		return list, err
	}
	prefix, err := store.View(ctx, s.Records, caller.User, func(tx *ledger.Tx) (string, error) { return tx.LiveLinks(c), nil })
	if err != nil || prefix == "" {
		return list, err
	}
	ids, err := s.Records.List(ctx, caller.User, prefix, next, limit+1)
	if err != nil {
		return list, err
	}
	if len(ids) > limit {
		ids, list.Next = ids[:limit], ids[limit-1]
	}
	files, err := store.View(ctx, s.Records, caller.User, func(tx *ledger.Tx) ([]*ledger.File, error) { return tx.Files(ids, c), nil })
	if err != nil {
		return list, err
	}
	return s.page(ctx, caller.User, files, list.Next)
}

// DeleteConversation removes a conversation under each of its owners, and the
// files that nothing else holds.
func (s *Service) DeleteConversation(ctx context.Context, caller ledger.UserID, conversation string) error {
	c := ledger.HashConversation(conversation)
	var mu sync.Mutex
	links, transition := map[ledger.UserID]ledger.Links{}, (*ledger.Tx).DeleteConversation
	for users := []ledger.UserID{caller}; len(users) > 0; transition = (*ledger.Tx).FollowDeletion {
		peers := map[ledger.UserID]bool{}
		err := job.EachUser(users, func(user ledger.UserID) error {
			tombstone, err := store.Update(ctx, s.Records, user, func(tx *ledger.Tx) (ledger.Tombstone, error) { return transition(tx, c), nil })
			if err != nil {
				return err
			}
			s.Audit(ctx, "delete_conversation", user, nil, "conversation", c)
			mu.Lock()
			defer mu.Unlock()
			links[user] = tombstone.Links
			for _, peer := range tombstone.Peers {
				peers[peer] = true
			}
			return nil
		})
		if err != nil {
			return err
		}
		for user := range links {
			delete(peers, user)
		}
		users = slices.Collect(maps.Keys(peers))
	}

	// Prune would do the rest, but a user who deletes a chat to free quota needs the space now.
	releasing, cancel := context.WithTimeout(ctx, releaseTime)
	defer cancel()
	_ = job.EachUser(slices.Collect(maps.Keys(links)), func(user ledger.UserID) error { return s.release(releasing, user, links[user]) })
	return nil
}

// releaseTime is how long a deletion works before it leaves the files to prune.
const releaseTime = 10 * time.Second

func (s *Service) release(ctx context.Context, user ledger.UserID, links ledger.Links) error {
	for after := ""; links.Prefix != ""; {
		ids, err := s.Records.List(ctx, user, links.Prefix, after, ledger.ReleaseBatch)
		if err != nil {
			return err
		}
		removed, err := store.Update(ctx, s.Records, user, func(tx *ledger.Tx) ([]*ledger.File, error) { return tx.Release(links.Conversation, ids), nil })
		if err == nil && len(removed) > 0 {
			s.Audit(ctx, "delete", user, removed)
		}
		if err != nil || len(ids) < ledger.ReleaseBatch {
			return err
		}
		after = ids[len(ids)-1]
	}
	return nil
}

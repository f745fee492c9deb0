package expand

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/policy/offer"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

const (
	// parallelReads bounds the S3 requests that one call has under way.
	parallelReads = 32
	// eventOverdue is when an upload's event is taken for lost.
	eventOverdue = 30 * time.Second
)

// gather reads and holds the files. A reference with a read was written by the model,
// so it cannot add a file to the call.
func (c *call) gather(ctx context.Context, req wire.ExpandRequest) error {
	named := map[ledger.UserID][]string{}
	for _, ref := range req.Refs {
		owner := c.user
		if ref.Owner != "" {
			owner = ledger.HashUser(ref.Owner)
		}
		if ref.Read == nil {
			named[owner] = append(named[owner], ref.ID)
		}
	}
	conversation := ledger.HashConversation(req.Conversation)
	err := c.hold(ctx, conversation, named)
	if err != nil {
		return err
	}

	var pending []string
	if c.Settings.Enabled {
		if pending, err = c.awaitPending(ctx, conversation); err != nil {
			return err
		}
	}
	if err := c.loadFiles(ctx); err != nil {
		return err
	}
	return c.explainPending(ctx, pending)
}

func (c *call) loadFiles(ctx context.Context) error {
	var mu sync.Mutex
	c.files = make(map[string]offer.File, len(c.records))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for id, f := range c.records {
		group.Go(func() error {
			file, err := c.PlanFile(ctx, c.owners[id], f)
			mu.Lock()
			defer mu.Unlock()
			c.files[id] = file
			return err
		})
	}
	return group.Wait()
}

// hold has the conversation hold each owner's files, under that owner.
func (c *call) hold(ctx context.Context, conversation ledger.ConversationID, named map[ledger.UserID][]string) error {
	c.records, c.owners = map[string]*ledger.File{}, map[string]ledger.UserID{}
	surveys, err := c.survey(ctx, conversation, named)
	if err == nil {
		err = c.Share(ctx, c.user, conversation, surveys)
	}
	if errors.Is(err, ledger.ErrConversationDeleted) {
		return nil
	} else if err != nil {
		return err
	}
	err = job.EachUser(slices.Collect(maps.Keys(surveys)), func(owner ledger.UserID) error {
		return c.Hold(ctx, owner, conversation, surveys[owner], job.Infallible((*ledger.Tx).Hold))
	})
	for owner, survey := range surveys {
		for id, f := range survey.Files {
			c.records[id], c.owners[id] = f, owner
		}
	}
	return err
}

func (c *call) survey(ctx context.Context, conversation ledger.ConversationID, named map[ledger.UserID][]string) (map[ledger.UserID]ledger.Survey, error) {
	var mu sync.Mutex
	surveys := make(map[ledger.UserID]ledger.Survey, len(named))
	return surveys, job.EachUser(slices.Collect(maps.Keys(named)), func(owner ledger.UserID) error {
		ids := ledger.ParseRefs(named[owner])
		survey, err := store.View(ctx, c.Records, owner, func(tx *ledger.Tx) (ledger.Survey, error) { return tx.Survey(conversation, ids), nil })
		mu.Lock()
		defer mu.Unlock()
		surveys[owner] = survey
		return err
	})
}

// awaitPending returns the files that are still pending after the wait. It does not
// wait for old uploads, which would slow down every later turn.
func (c *call) awaitPending(ctx context.Context, conversation ledger.ConversationID) ([]string, error) {
	settled := func(id string) bool { return c.records[id] == nil || c.records[id].Status != wire.Pending }
	recent := func(id string) bool { return time.Since(c.records[id].Created) < ledger.URLLife }
	pending := slices.DeleteFunc(slices.Collect(maps.Keys(c.records)), settled)
	slices.Sort(pending)
	if !slices.ContainsFunc(pending, recent) {
		return pending, nil
	}
	patience := pendingWait - time.Since(c.started)
	waiter := c.Waiter(patience)
	givesWay := func(id string) bool { return recent(id) && waiter.GivesWay(ctx, c.owners[id], c.records[id]) }
	err := c.Records.Await(ctx, c.owners[pending[len(pending)-1]], patience, func() (bool, error) {
		gaveWay := slices.ContainsFunc(pending, givesWay)
		named := map[ledger.UserID][]string{}
		for _, id := range pending {
			named[c.owners[id]] = append(named[c.owners[id]], id)
		}
		surveys, err := c.survey(ctx, conversation, named)
		if err != nil {
			return false, err
		}
		for owner, ids := range named {
			ledger.Survey{Files: c.records}.Replace(ids, surveys[owner].Files)
		}
		pending = slices.DeleteFunc(pending, settled)
		return gaveWay || !slices.ContainsFunc(pending, recent), nil
	})
	return pending, err
}

// explainPending fails the call for a file that is being worked on, and leaves
// the others to become notes.
func (c *call) explainPending(ctx context.Context, pending []string) error {
	arrived := make([]time.Time, len(pending))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for i, id := range pending {
		group.Go(func() error {
			info, err := c.Objects.Stat(groupCtx, store.Place{User: c.owners[id], Bundle: id}.Original())
			if errors.Is(err, store.ErrNoObject) {
				return nil
			}
			if arrived[i] = info.Stored; err == nil && time.Since(info.Stored) > eventOverdue {
				return c.resend(groupCtx, id)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, id := range pending {
		file := c.files[id]
		switch {
		case arrived[i].IsZero():
		case time.Since(arrived[i]) < ledger.Patience:
			return notReady(file.Name, "the file is still being prepared", 2)
		default:
			file.Absence = wording.Overdue
			c.files[id] = file
		}
	}
	return nil
}

// resend sends a pending file to process again, as prune would, but sooner. The record
// spaces the tries, however often callers ask.
func (c *call) resend(ctx context.Context, id string) error {
	result, err := store.Update(ctx, c.Records, c.owners[id], func(tx *ledger.Tx) (ledger.RecheckResult, error) {
		return tx.Recheck(id, true, c.started), nil
	})
	if err != nil || result != ledger.SendAgain {
		return err
	}
	return c.Runner.Start(ctx, job.Job{Kind: job.Prepare, User: c.owners[id], File: id})
}

package expand

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/parts"
	"github.com/attache/attache/pkg/policy"
	"github.com/attache/attache/pkg/wire"
)

// supply gets all that a plan needs.
func (c *call) supply(ctx context.Context, plan *policy.Plan) (supplies parts.Supplies, err error) {
	needs := plan.Needs()
	if supplies.ProviderURIs, err = c.providerCopies(ctx, needs); err != nil {
		return supplies, err
	}
	if supplies.Rendered, err = c.renditions(ctx, needs); err != nil {
		return supplies, err
	}
	return supplies, plan.CheckStrict(supplies)
}

// renditions reads the outcome of each rendition, and first has process make
// those that do not exist.
func (c *call) renditions(ctx context.Context, needs []policy.Need) (map[policy.Need]media.Rendered, error) {
	ctx, cancel := context.WithDeadline(ctx, c.started.Add(renditionWait))
	defer cancel()
	var mu sync.Mutex
	outcomes := map[policy.Need]media.Rendered{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for _, need := range needs {
		if need.ProviderFile {
			continue
		}
		group.Go(func() error {
			outcome, err := c.rendition(ctx, need)
			mu.Lock()
			defer mu.Unlock()
			outcomes[need] = outcome
			return err
		})
	}
	return outcomes, group.Wait()
}

func (c *call) rendition(ctx context.Context, need policy.Need) (outcome media.Rendered, err error) {
	key := c.place(need.FileID).Rendition(need.Rendition)
	data, err := store.ReadObject(ctx, c.Objects, key)
	if errors.Is(err, store.ErrNoObject) {
		err = c.Runner.Run(ctx, job.Job{Kind: job.Render, User: c.user, File: need.FileID, Rendition: need.Rendition})
		if err == nil {
			data, err = store.ReadObject(ctx, c.Objects, key)
		}
	}
	switch {
	case err == nil:
		err = json.Unmarshal(data, &outcome)
	case errors.Is(err, store.ErrNoObject): // process makes nothing for a file that is gone
		return media.Rendered{Refusal: media.Refuse(media.UploadMissing, noLongerStored)}, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return outcome, notReady(c.files[need.FileID].Name, "a view of the file is still being made", 2)
	}
	return outcome, err
}

// providerCopies finds the files' copies at Gemini, and starts those that are
// missing. It marks the files that cannot be had there, and fails with errReplan
// if there were any.
func (c *call) providerCopies(ctx context.Context, needs []policy.Need) (map[policy.Need]string, error) {
	uris, refused := map[policy.Need]string{}, false
	var waiting error
	for _, need := range needs {
		if !need.ProviderFile {
			continue
		}
		status, err := c.wantCopy(ctx, need.FileID)
		switch file := c.files[need.FileID]; {
		case err != nil:
			return nil, err
		case status.URI != "":
			uris[need] = status.URI
		case status.Hopeless:
			file.ProviderRefusal = status.Cause
			c.files[need.FileID], refused = file, true
		case status.Cause != "":
			problem := wire.NewProblem(http.StatusServiceUnavailable, wire.CodeUnavailable, "%s: %s; it is being tried again", file.Name, status.Cause)
			problem.RetryAfter = 5
			waiting = problem
		default:
			waiting = cmp.Or(waiting, notReady(file.Name, "the file is being sent to Gemini", 5))
		}
	}
	if refused {
		return nil, errReplan
	}
	return uris, waiting
}

func (c *call) wantCopy(ctx context.Context, id string) (ledger.CopyStatus, error) {
	bundle := c.place(id).Bundle
	status, err := store.Update(ctx, c.Records, c.user, func(tx *ledger.Tx) (ledger.CopyStatus, error) { return tx.WantCopy(bundle), nil })
	if err != nil || !status.Start {
		return status, err
	}
	if err = c.Runner.Start(ctx, job.Job{Kind: job.Copy, User: c.user, File: id}); err != nil {
		// Give the claim back, or no one would try until it ran out.
		err = errors.Join(err, c.Records.Apply(ctx, c.user, func(tx *ledger.Tx) {
			tx.SettleCopy(bundle, tx.CopyToMake(bundle), ledger.CopyOutcome{State: ledger.CopyFailed})
		}))
	}
	return status, err
}

// Package expand answers a history's references with request parts. What each
// model gets is decided by packages policy and parts; this one reads and holds
// the files, and has process make what the plan needs.
package expand

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/observe"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy"
	"github.com/attache/attache/pkg/policy/offer"
	"github.com/attache/attache/pkg/policy/profile"
	"github.com/attache/attache/pkg/wire"
)

// How long into a call it waits for pending files, and for tasks. API
// Gateway ends a call after 30 s.
const (
	pendingWait = 10 * time.Second
	taskWait    = 22 * time.Second
)

// parallelJobs leaves most of a new account's ten functions to other calls.
const parallelJobs = 3

// Service expands.
type Service struct {
	job.Deps
	// LargestAnswer is the most bytes that Expand returns. It stores a larger answer
	// in the bucket. The default is what Lambda can return.
	LargestAnswer int
}

// call is one request's state.
type call struct {
	job.Deps
	largestAnswer int
	// user is the caller. Each file is stored, and worked on, under its owner.
	user    ledger.UserID
	owners  map[string]ledger.UserID
	started time.Time
	// turns has a token for each job under way.
	turns     chan struct{}
	throttled atomic.Bool
	// records and files hold the same ids: as stored, and as the plan takes them.
	records map[string]*ledger.File
	files   map[string]offer.File
}

// Expand returns the answer as JSON: a wire.Expansion, or a wire.StoredExpansion if
// that is above LargestAnswer. An error is a *wire.Problem or an outage, and is never
// caused by a bad file.
func (s *Service) Expand(ctx context.Context, user ledger.UserID, req wire.ExpandRequest) (json.RawMessage, error) {
	target, err := policy.Check(s.Catalogue, req)
	if err != nil {
		return nil, err
	}
	c := &call{Deps: s.Deps, largestAnswer: cmp.Or(s.LargestAnswer, lambdaAnswer), user: user, started: time.Now(), turns: make(chan struct{}, parallelJobs)}
	if err := c.gather(ctx, req); err != nil {
		return nil, err
	}
	expansion, answer, err := c.answer(ctx, target, req)
	for errors.Is(err, errReplan) {
		expansion, answer, err = c.answer(ctx, target, req)
	}
	if err == nil {
		c.report(ctx, req, expansion)
	}
	return answer, err
}

// errReplan says that a file turned out not to be available as planned, and has
// been marked so. A new plan gives its room to others.
var errReplan = errors.New("a file cannot be sent as planned")

func (c *call) answer(ctx context.Context, target profile.Target, req wire.ExpandRequest) (wire.Expansion, []byte, error) {
	plan, err := policy.Make(target, req, c.files, c.Env(), func(tasks []offer.Task) (offer.Outcomes, error) { return c.outcomes(ctx, tasks) })
	if err == nil {
		err = c.defuse(ctx, plan)
	}
	if err != nil {
		return wire.Expansion{}, nil, err
	}
	if req.Delivery == wire.DeliveryLinked {
		return c.linked(ctx, plan, req.Verify)
	}
	return c.inline(ctx, plan)
}

func (c *call) place(id string) store.Place {
	return store.Place{User: c.owners[id], Bundle: c.records[id].Content.Bundle}
}

func (c *call) key(id string, object media.Object) string {
	return c.place(id).Object(object.SHA256, c.records[id].Content.SHA256)
}

func (c *call) report(ctx context.Context, req wire.ExpandRequest, expansion wire.Expansion) {
	notes := 0
	for _, item := range expansion.Items {
		if item.As == wire.AsNote {
			notes++
		}
	}
	c.Count(ctx, observe.Expansions, 1)
	c.Count(ctx, observe.Notes, notes)
	owned := map[ledger.UserID][]*ledger.File{c.user: nil}
	for id, f := range c.records {
		owned[c.owners[id]] = append(owned[c.owners[id]], f)
	}
	for owner, files := range owned {
		c.Audit(ctx, "expand", owner, files, "caller", c.user, "model", req.Model, "refs", len(req.Refs), "notes", notes)
	}
}

func notReady(name, why string, retryAfter int) error {
	problem := wire.NewProblem(http.StatusConflict, wire.CodeNotReady, "%s: %s", name, why)
	problem.RetryAfter = retryAfter
	return problem
}

// Package expand answers a history's references with request parts. What each
// model gets is decided by packages policy and parts; this one reads and holds
// the files, and has process make what the plan needs.
package expand

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/observe"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/parts"
	"github.com/attache/attache/pkg/policy"
	"github.com/attache/attache/pkg/wire"
)

// How long into a call it waits for pending files, and for renditions. API
// Gateway ends a call after 30 s.
const (
	pendingWait   = 10 * time.Second
	renditionWait = 22 * time.Second
)

// Service expands.
type Service struct{ job.Deps }

// call is one request's state.
type call struct {
	job.Deps
	user    ledger.UserID
	started time.Time
	// records and files hold the same ids: as stored, and as the plan takes them.
	records map[string]*ledger.File
	files   map[string]policy.File
}

// Expand returns the answer as JSON: a wire.Expansion, or a
// wire.StoredExpansion if that is too large for Lambda. An error is a
// *wire.Problem or an outage, and never a bad file's doing.
func (s *Service) Expand(ctx context.Context, user ledger.UserID, req wire.ExpandRequest) (json.RawMessage, error) {
	if err := s.Catalogue.Check(req); err != nil {
		return nil, err
	}
	c := &call{Deps: s.Deps, user: user, started: time.Now()}
	if err := c.gather(ctx, req); err != nil {
		return nil, err
	}
	expansion, answer, err := c.answer(ctx, req)
	for errors.Is(err, errReplan) {
		expansion, answer, err = c.answer(ctx, req)
	}
	if err == nil && !fitsLambda(answer) {
		answer, err = c.store(ctx, answer)
	}
	if err == nil {
		c.report(ctx, req, expansion)
	}
	return answer, err
}

// errReplan says that a file turned out not to be available as planned, and has
// been marked so. A new plan gives its room to others.
var errReplan = errors.New("a file cannot be sent as planned")

func (c *call) answer(ctx context.Context, req wire.ExpandRequest) (wire.Expansion, []byte, error) {
	plan, err := c.Catalogue.Plan(req, c.files, c.Env())
	if err != nil {
		return wire.Expansion{}, nil, err
	}
	supplies, err := c.supply(ctx, plan)
	if err != nil {
		return wire.Expansion{}, nil, err
	}
	expansion, answer, err := c.build(ctx, plan, supplies, req.Delivery)
	if lost, ok := errors.AsType[lostError](err); ok {
		c.Log.ErrorContext(ctx, "object lost", "user", c.user, "id", lost.file)
		c.Count(ctx, observe.Outages, 1)
		c.files[lost.file] = policy.File{ID: lost.file, Name: c.files[lost.file].Name, Absence: noLongerStored}
		err = errReplan
	}
	return expansion, answer, err
}

const noLongerStored = "it is no longer stored"

// lostError names a file whose bytes are gone, as after a mistake in the
// bucket. No retry would bring them back.
type lostError struct{ file string }

func (e lostError) Error() string { return e.file + ": " + noLongerStored }

// build makes the linked answer, and from it the inline one as a client would.
func (c *call) build(ctx context.Context, plan *policy.Plan, supplies parts.Supplies, delivery string) (expansion wire.Expansion, answer []byte, err error) {
	if delivery != wire.DeliveryLinked {
		// Each blob's URL stands for its file and its key.
		expansion = parts.Build(plan, supplies, func(id string, object media.Object) string { return id + " " + c.key(id, object) })
		answer, err = expansion.AppendInlineJSON(ctx, nil, func(ctx context.Context, blob wire.Blob) ([]byte, error) {
			id, key, _ := strings.Cut(blob.URL, " ")
			data, err := store.ReadObject(ctx, c.Objects, key)
			if errors.Is(err, store.ErrNoObject) {
				err = lostError{id}
			}
			return data, err
		})
		return expansion, answer, err
	}
	signer, err := c.Objects.Signer(ctx)
	if err != nil {
		return expansion, nil, err
	}
	expansion = parts.Build(plan, supplies, func(id string, object media.Object) string {
		return signer.Download(c.key(id, object), store.OpaqueType, "attachment")
	})
	answer, err = expansion.AppendJSON(nil)
	return expansion, answer, err
}

func (c *call) place(id string) store.Place {
	return store.Place{User: c.user, Bundle: c.records[id].Content.Bundle}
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
	c.Audit(ctx, "expand", c.user, slices.Collect(maps.Values(c.records)), "model", req.Model, "refs", len(req.Refs), "notes", notes)
}

func notReady(name, why string, retryAfter int) error {
	problem := wire.NewProblem(http.StatusConflict, wire.CodeNotReady, "%s: %s", name, why)
	problem.RetryAfter = retryAfter
	return problem
}

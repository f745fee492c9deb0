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
	if err == nil && !fitsLambda(answer) {
		answer, err = c.store(ctx, answer)
	}
	if err == nil {
		c.report(ctx, req, expansion)
	}
	return answer, err
}

// answer starts over without a file whose bytes turn out to be lost, as after a
// mistake in the bucket. No retry would bring them back.
func (c *call) answer(ctx context.Context, req wire.ExpandRequest) (wire.Expansion, []byte, error) {
	for {
		plan, supplies, err := c.plan(ctx, req)
		if err != nil {
			return wire.Expansion{}, nil, err
		}
		expansion, answer, err := c.build(ctx, plan, supplies, req.Delivery)
		lost, ok := errors.AsType[lostError](err)
		if !ok {
			return expansion, answer, err
		}
		c.Log.ErrorContext(ctx, "object lost", "user", c.user, "id", lost.file)
		c.Count(ctx, observe.Outages, 1)
		c.files[lost.file] = policy.File{ID: lost.file, Name: c.files[lost.file].Name, Absence: noLongerStored}
	}
}

const noLongerStored = "it is no longer stored"

type lostError struct{ file string }

func (e lostError) Error() string { return e.file + ": " + noLongerStored }

// plan starts over when a provider turns out not to take a file, since the file
// then leaves room for others.
func (c *call) plan(ctx context.Context, req wire.ExpandRequest) (*policy.Plan, parts.Supplies, error) {
	for {
		plan, err := c.Catalogue.Plan(req, c.files, c.Env())
		if err != nil {
			return nil, parts.Supplies{}, err
		}
		needs := plan.Needs()
		uris, refused, err := c.providerCopies(ctx, needs)
		if refused {
			continue
		}
		if err != nil {
			return nil, parts.Supplies{}, err
		}
		rendered, err := c.renditions(ctx, needs)
		if err != nil {
			return nil, parts.Supplies{}, err
		}
		supplies := parts.Supplies{Rendered: rendered, ProviderURIs: uris}
		return plan, supplies, plan.CheckStrict(supplies)
	}
}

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

package api

import (
	"context"
	"net/http"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/attache/attache/internal/attachments"
)

// largestBody has room for wire.MaxRefs references, each with a read.
const largestBody = 1 << 20

// route describes one call.
type route struct {
	id string
	// pattern is a method, a space and a path.
	pattern string
	access  access
	summary string
	// status is 200, or 204 with no body, unless it is set.
	status    int
	responses map[string]*huma.Response
	// adjust, if set, changes schemas before the call is registered.
	adjust func(huma.Registry)
	// eager is for a function's only call, whose schemas are built at the start.
	eager bool
}

// body is an input or an output that has nothing else.
type body[T any] struct{ Body T }

// handler answers a caller who may make the call.
type handler[I, O any] = func(context.Context, attachments.Caller, *I) (O, error)

// handleJSON registers a call whose answer is a T. Only the OpenAPI document
// needs T's schema, so a cold start does not build it.
func handleJSON[I, T any](a *API, r route, answer handler[I, T]) {
	if a.document != nil {
		handle[I, body[T]](a, r, nil)
		return
	}
	handle(a, r, func(ctx context.Context, caller attachments.Caller, in *I) (*body[any], error) {
		value, err := answer(ctx, caller, in)
		return &body[any]{value}, err
	})
}

// handle registers a call. Its schemas are built when it is first made, since an
// instance of a function may only ever answer a few of the calls.
func handle[I, O any](a *API, r route, answer handler[I, *O]) {
	if a.document != nil {
		register(a, a.document, r, answer)
		return
	}
	build := sync.OnceValue(func() http.Handler {
		mux := http.NewServeMux()
		register(a, humago.New(mux, humaConfig()), r, answer)
		return mux
	})
	if r.eager {
		build()
	}
	a.mux.HandleFunc(r.pattern, func(w http.ResponseWriter, request *http.Request) { build().ServeHTTP(w, request) })
}

// register lets no handler run without a caller who may make the call.
func register[I, O any](a *API, on huma.API, r route, answer handler[I, *O]) {
	if r.adjust != nil {
		r.adjust(on.OpenAPI().Components.Schemas)
	}
	method, path, _ := strings.Cut(r.pattern, " ")
	huma.Register(on, huma.Operation{
		OperationID: r.id, Method: method, Path: path, Summary: r.summary,
		DefaultStatus: r.status, Responses: r.responses, MaxBodyBytes: largestBody,
		Security: r.access.security(), Middlewares: huma.Middlewares{a.guard(r.access)},
	}, func(ctx context.Context, in *I) (*O, error) {
		out, err := answer(ctx, ctx.Value(callerKey{}).(attachments.Caller), in)
		if err != nil {
			return nil, (*problem)(a.explain(ctx, err))
		}
		return out, nil
	})
}

package api

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/attache/attache/internal/attachments"
	"github.com/attache/attache/internal/expand"
	"github.com/attache/attache/pkg/wire"
)

const expandPath = "/v1/expand"

// encoded is an answer that is already JSON, which huma writes as it is.
type encoded struct {
	ContentType   string `header:"Content-Type" hidden:"true"`
	ContentLength int    `header:"Content-Length" hidden:"true"`
	Body          []byte
}

// ExpandRoutes is the expand call, with answers that Lambda can return.
func ExpandRoutes(a *API) { a.handleExpand(&expand.Service{Deps: a.deps}) }

// ExpandRoutesUpTo is the expand call for a server that can return larger answers.
func ExpandRoutesUpTo(largestAnswer int) Routes {
	return func(a *API) { a.handleExpand(&expand.Service{Deps: a.deps, LargestAnswer: largestAnswer}) }
}

func (a *API) handleExpand(service *expand.Service) {
	either := &huma.Schema{}
	if a.document != nil {
		schemas := a.document.OpenAPI().Components.Schemas
		either.OneOf = []*huma.Schema{
			schemas.Schema(reflect.TypeFor[wire.Expansion](), true, ""),
			schemas.Schema(reflect.TypeFor[wire.StoredExpansion](), true, ""),
		}
	}
	handle(a, route{
		id: "expand", pattern: "POST " + expandPath, access: backends, adjust: loosenRef, eager: true,
		summary:   "Turn a history's references into request parts for one model",
		responses: map[string]*huma.Response{"200": {Content: map[string]*huma.MediaType{"application/json": {Schema: either}}}},
	}, func(ctx context.Context, caller attachments.Caller, in *body[wire.ExpandRequest]) (*encoded, error) {
		if err := checkConversation(in.Body.Conversation); err != nil {
			return nil, err
		}
		answer, err := service.Expand(ctx, caller.User, in.Body)
		return &encoded{"application/json", len(answer), answer}, err
	})
}

// loosenRef turns off validation of the fields that a model writes; see
// wire.Ref.UnmarshalJSON.
func loosenRef(schemas huma.Registry) {
	ref := schemas.Schema(reflect.TypeFor[wire.Ref](), false, "")
	ref.Required = nil
	for _, name := range []string{"id", "read"} {
		ref.Properties[name] = &huma.Schema{Description: ref.Properties[name].Description}
	}
	ref.PrecomputeMessages()
}

// Invoke answers a direct invocation, which IAM has authenticated: the JSON of an
// expand call, plus "user". It is handled like a call over HTTP, and returns that
// call's body, even if the body is a problem.
func (a *API) Invoke(ctx context.Context, payload []byte) json.RawMessage {
	caller, request, err := splitInvocation(payload)
	if err != nil {
		answer, _ := json.Marshal(a.explain(ctx, err)) // strings and numbers only
		return answer
	}
	r := &http.Request{Method: http.MethodPost, URL: &url.URL{Path: expandPath}, Header: http.Header{}, Body: io.NopCloser(bytes.NewReader(request))}
	var w bodyRecorder
	a.ServeHTTP(&w, r.WithContext(context.WithValue(ctx, callerKey{}, caller)))
	return w.Bytes()
}

func splitInvocation(payload []byte) (caller attachments.Caller, request []byte, err error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(payload, &fields) != nil {
		return caller, nil, wire.Invalid("payload", "it is not a JSON object")
	}
	var user string
	_ = json.Unmarshal(fields["user"], &user) // anything but a string is no user
	if caller, err = backendFor("user", user); err != nil {
		return caller, nil, err
	}
	delete(fields, "user")
	request, err = json.Marshal(fields)
	return caller, request, err
}

// bodyRecorder is an http.ResponseWriter that keeps only the body.
type bodyRecorder struct{ bytes.Buffer }

func (*bodyRecorder) Header() http.Header { return http.Header{} }
func (*bodyRecorder) WriteHeader(int)     {}

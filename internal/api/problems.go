package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/observe"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

const problemType = "application/problem+json"

// explain turns any error into what a caller may be told. An unknown error counts as
// an outage, whose cause goes only to the log.
func (a *API) explain(ctx context.Context, err error) *wire.Problem {
	if p, ok := errors.AsType[*wire.Problem](err); ok {
		return p
	}
	if refusal, ok := errors.AsType[*media.Refusal](err); ok {
		return wire.NewProblem(refusalStatus(refusal.Code), string(refusal.Code), "%s", refusal.Cause)
	}
	switch {
	case errors.Is(err, ledger.ErrNotFound):
		return wire.NewProblem(http.StatusNotFound, wire.CodeNotFound, "%v", err)
	case errors.Is(err, ledger.ErrConversationDeleted):
		return wire.NewProblem(http.StatusConflict, wire.CodeConversationDeleted, "%v", err)
	case errors.Is(err, ledger.ErrRequestReused):
		return wire.Invalid("request_id", "%v", err)
	case !errors.Is(ctx.Err(), context.Canceled): // unless the caller hung up
		a.deps.Log.ErrorContext(ctx, "outage", "error", err)
		a.deps.Count(ctx, observe.Outages, 1)
	}
	p := wire.NewProblem(http.StatusServiceUnavailable, wire.CodeUnavailable, "the service cannot answer now; try again")
	p.RetryAfter = 1
	return p
}

func refusalStatus(code media.Code) int {
	switch code {
	case media.TooLarge:
		return http.StatusRequestEntityTooLarge
	case media.UnsupportedMedia:
		return http.StatusUnsupportedMediaType
	default:
		return http.StatusUnprocessableEntity
	}
}

// problem is a wire.Problem as huma takes an error.
type problem wire.Problem

func (p *problem) Error() string             { return p.Detail }
func (p *problem) GetStatus() int            { return p.Status }
func (p *problem) ContentType(string) string { return problemType }

func (p *problem) GetHeaders() http.Header {
	if p.RetryAfter == 0 {
		return nil
	}
	return http.Header{"Retry-After": {strconv.Itoa(p.RetryAfter)}}
}

func writeProblem(ctx huma.Context, p *wire.Problem) {
	for name, values := range (*problem)(p).GetHeaders() {
		ctx.SetHeader(name, values[0])
	}
	ctx.SetHeader("Content-Type", problemType)
	ctx.SetStatus(p.Status)
	_ = json.NewEncoder(ctx.BodyWriter()).Encode(p) // the caller has hung up
}

// useProblems makes huma's own errors look like the rest. Its hook for that is
// a global.
var useProblems = sync.OnceFunc(func() { huma.NewError = invalidRequest })

// invalidRequest names the first few bad fields, and never echoes their values.
func invalidRequest(status int, message string, errs ...error) huma.StatusError {
	var faults []string
	for _, err := range errs[:min(len(errs), 5)] {
		if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			fault := strings.TrimPrefix(detail.Location, "body.") + ": " + detail.Message
			faults = append(faults, strings.ToValidUTF8(fault[:min(len(fault), 300)], ""))
		}
	}
	if len(faults) > 0 {
		message = strings.Join(faults, "; ")
	}
	code := wire.CodeInvalidRequest
	switch {
	case status == http.StatusRequestEntityTooLarge:
		code = wire.CodeRequestTooLarge
	case status >= http.StatusInternalServerError: // the body broke off
		status = http.StatusBadRequest
	}
	return (*problem)(wire.NewProblem(status, code, "%s", message))
}

package wire

import (
	"fmt"
	"net/http"
)

// Problem codes. A refused file's code is its media.Code.
const (
	CodeInvalidRequest      = "invalid_request"
	CodeRequestTooLarge     = "request_too_large"
	CodeUnauthorized        = "unauthorized"
	CodeTokenExpired        = "token_expired"
	CodeForbidden           = "forbidden"
	CodeDisabled            = "disabled"
	CodeNotFound            = "not_found"
	CodeConversationDeleted = "conversation_deleted"
	CodeNotReady            = "not_ready"
	CodeWouldDegrade        = "would_degrade"
	CodeContextOverflow     = "context_overflow"
	CodeUnavailable         = "unavailable"
)

// Problem is an error as the API gives it (RFC 9457).
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   string `json:"code" doc:"A stable code for programs to branch on."`
	Detail string `json:"detail"`
	// RetryAfter repeats the Retry-After header, which a direct invocation
	// of the function does not have.
	RetryAfter int `json:"retry_after,omitempty" doc:"Seconds to wait before trying again."`
}

// NewProblem makes a Problem with a formatted detail.
func NewProblem(status int, code, format string, args ...any) *Problem {
	return &Problem{Title: http.StatusText(status), Status: status, Code: code, Detail: fmt.Sprintf(format, args...)}
}

// Invalid is the Problem for a request with a bad field.
func Invalid(field, format string, args ...any) *Problem {
	return NewProblem(http.StatusUnprocessableEntity, CodeInvalidRequest, "%s: %s", field, fmt.Sprintf(format, args...))
}

func (p *Problem) Error() string { return p.Detail + " (" + p.Code + ")" }

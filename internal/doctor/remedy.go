package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/wire"
)

type step string

const (
	connecting step = "connect"
	uploading  step = "upload"
	expanding  step = "expand"
	deleting   step = "delete"
)

// fault is the step at which a sample stopped, if err is set.
type fault struct {
	step step
	err  error
}

const seeProcessLog = "Look for errors in the server's log or, on AWS, in the process function's log."

func failure(name string, f fault) Finding {
	return Finding{name, Failed, fmt.Sprintf("%s: %v", f.step, f.err), f.remedy()}
}

func (f fault) remedy() string {
	problem, answered := errors.AsType[*wire.Problem](f.err)
	if !answered {
		problem = &wire.Problem{}
	}
	_, rejected := errors.AsType[*client.RejectedError](f.err)
	switch {
	case problem.Code == wire.CodeUnauthorized, problem.Code == wire.CodeForbidden:
		return "Set ATTACHE_API_KEY to the server's key. On AWS, the ReadApiKey output is a command that prints it."
	case problem.Code == wire.CodeDisabled:
		return "Set enabled to true."
	case problem.Status == http.StatusTooManyRequests:
		return "Raise requests_per_second, or try again when the service is less busy."
	case f.step == connecting && problem.Status < http.StatusInternalServerError:
		return "Set ATTACHE_URL to the server's address, without /v1. On AWS, it is the Url output."
	case rejected:
		return "The sample is sound, so look at the settings that limit a file. " + seeProcessLog
	case f.step == uploading && errors.Is(f.err, context.DeadlineExceeded):
		return "The file was not prepared. " + seeProcessLog + " If there are no errors, the bucket is not notifying process: see docs/deploying.md."
	case problem.Code == client.CodeUnexpectedAnswer || !answered && !errors.Is(f.err, context.DeadlineExceeded):
		return "Check that this machine can reach the bucket, and that no proxy or bucket policy refuses a signed URL."
	case f.step == expanding:
		return "Look for errors in the server's log or, on AWS, in the logs of the expand and process functions."
	}
	return "Look for errors in the server's log or, on AWS, in the upload function's log. A new account may also lack Lambda concurrency."
}

// Package gateway connects the API to the events of an API Gateway HTTP API,
// in payload format 2.0.
package gateway

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"github.com/attache/attache/internal/cloud"
)

// patience leaves the API time to say why it failed, before API Gateway gives
// up at 30 seconds and answers for it.
const patience = 28 * time.Second

// Handler serves HTTP events with api. Any other payload is a direct invocation, and
// goes to direct, which is nil for a function that takes none. An HTTP caller cannot
// fake a direct invocation, since all that it sends lies inside the event.
func Handler(api http.Handler, direct func(context.Context, []byte) json.RawMessage) cloud.Handler {
	return func(ctx context.Context, payload json.RawMessage) (any, error) {
		var event events.APIGatewayV2HTTPRequest
		err := json.Unmarshal(payload, &event)
		switch isHTTP := event.RequestContext.HTTP.Method != ""; {
		case isHTTP && err == nil:
			return serve(ctx, api, event)
		case !isHTTP && direct != nil:
			return direct(ctx, payload), nil
		}
		return nil, errors.Join(errors.New("this is not an event of an HTTP API in payload format 2.0"), err)
	}
}

func serve(ctx context.Context, api http.Handler, event events.APIGatewayV2HTTPRequest) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, err := requestOf(ctx, event)
	if err != nil {
		return nil, err
	}
	reply := &reply{header: http.Header{}}
	api.ServeHTTP(reply, request)
	return reply.response(), nil
}

func requestOf(ctx context.Context, event events.APIGatewayV2HTTPRequest) (request *http.Request, err error) {
	body := []byte(event.Body)
	if event.IsBase64Encoded {
		if body, err = base64.StdEncoding.DecodeString(event.Body); err != nil {
			return nil, err
		}
	}
	request, err = http.NewRequestWithContext(ctx, event.RequestContext.HTTP.Method, "https://"+event.RequestContext.DomainName, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	// Despite its name, rawPath is already decoded. Parsing it as a URL would
	// cut "a#b" down to "a".
	request.URL.Path, request.URL.RawQuery = event.RawPath, event.RawQueryString
	request.URL.RawPath = keepConversationWhole(event.RawPath)
	for name, value := range event.Headers {
		request.Header.Set(name, value)
	}
	return request, nil
}

// keepConversationWhole escapes again the slashes that API Gateway has decoded in a
// conversation's id. It returns "" for any other path, and for a path that is more
// likely a mistake, which must be a 404 and not a call on some other id.
func keepConversationWhole(path string) (escaped string) {
	const prefix, suffix = "/v1/conversations/", "/attachments"
	rest, isConversation := strings.CutPrefix(path, prefix)
	id := strings.TrimSuffix(rest, suffix)
	if !isConversation || strings.HasSuffix(id, "/") || strings.Contains(id, suffix) {
		return ""
	}
	return prefix + url.PathEscape(id) + rest[len(id):]
}

// reply is an http.ResponseWriter that keeps what it is given.
type reply struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *reply) Header() http.Header { return r.header }

func (r *reply) WriteHeader(status int) { r.status = cmp.Or(r.status, status) }

func (r *reply) response() events.APIGatewayV2HTTPResponse {
	response := events.APIGatewayV2HTTPResponse{StatusCode: cmp.Or(r.status, http.StatusOK), Headers: map[string]string{}}
	for name, values := range r.header {
		response.Headers[name] = strings.Join(values, ", ")
	}
	// Every answer is JSON, and expand has checked that its answer fits Lambda's limit
	// as a string.
	response.Body = r.String()
	return response
}

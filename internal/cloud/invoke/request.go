package invoke

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// The ways to invoke a function.
const (
	andWait = "RequestResponse"
	asEvent = "Event"
)

// invocation is one call of Lambda's Invoke.
type invocation struct {
	function, how string
	payload       []byte
}

// send makes one try.
func (i invocation) send(ctx context.Context, config aws.Config) error {
	request, err := i.signedRequest(ctx, config, time.Now())
	if err != nil {
		return err
	}
	response, err := config.HTTPClient.Do(request)
	if err != nil {
		return &smithyhttp.RequestSendError{Err: err}
	}
	defer response.Body.Close()
	// The body only ever explains a failure.
	body, _ := io.ReadAll(io.LimitReader(response.Body, 500))
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		code, _, _ := strings.Cut(response.Header.Get("X-Amzn-Errortype"), ":")
		return &refusal{response.StatusCode, code, body}
	case response.Header.Get("X-Amz-Function-Error") != "":
		return fmt.Errorf("the function failed: %s", body)
	}
	return nil
}

func (i invocation) signedRequest(ctx context.Context, config aws.Config, now time.Time) (*http.Request, error) {
	endpoint, err := lambdaEndpoint(ctx, config)
	if err != nil {
		return nil, err
	}
	address := endpoint + "/2015-03-31/functions/" + url.PathEscape(i.function) + "/invocations"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(i.payload))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/octet-stream")
	request.Header.Set("X-Amz-Invocation-Type", i.how)
	// Lambda follows this header to stop functions that invoke each other in a loop.
	if trace := os.Getenv("_X_AMZN_TRACE_ID"); trace != "" {
		request.Header.Set("X-Amzn-Trace-Id", trace)
	}
	credentials, err := config.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, err
	}
	hash := sha256.Sum256(i.payload)
	return request, v4.NewSigner().SignHTTP(ctx, credentials, request, hex.EncodeToString(hash[:]), "lambda", config.Region, now)
}

// lambdaEndpoint borrows the rules of a client that every function links, since
// they know the domain of each region.
func lambdaEndpoint(ctx context.Context, config aws.Config) (string, error) {
	if config.BaseEndpoint != nil {
		return strings.TrimSuffix(*config.BaseEndpoint, "/"), nil
	}
	found, err := secretsmanager.NewDefaultEndpointResolverV2().ResolveEndpoint(ctx, secretsmanager.EndpointParameters{Region: &config.Region})
	return "https://lambda" + strings.TrimPrefix(found.URI.Host, "secretsmanager"), err
}

// refusal is an error of the Lambda service, as opposed to the function's own.
// Its methods are those by which the SDK's retryer judges an error.
type refusal struct {
	status int
	code   string
	body   []byte
}

func (r *refusal) Error() string       { return fmt.Sprintf("status %d, %s: %s", r.status, r.code, r.body) }
func (r *refusal) HTTPStatusCode() int { return r.status }
func (r *refusal) ErrorCode() string   { return r.code }

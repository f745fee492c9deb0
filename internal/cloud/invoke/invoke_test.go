package invoke

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
)

func dummyConfig(region string) aws.Config {
	return aws.Config{Region: region, Credentials: credentials.NewStaticCredentialsProvider("dummy", "dummy", "token")}
}

// keeper is an HTTP client that keeps a request, and sends nothing.
type keeper struct{ request *http.Request }

func (k *keeper) Do(r *http.Request) (*http.Response, error) {
	k.request = r
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

// withoutTryCounts drops the headers in which the SDK numbers its tries, so that
// the two signatures can be compared.
func withoutTryCounts(stack *middleware.Stack) error {
	drop := func(ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler) (middleware.FinalizeOutput, middleware.Metadata, error) {
		maps.DeleteFunc(in.Request.(*smithyhttp.Request).Header, func(name string, _ []string) bool { return strings.HasPrefix(name, "Amz-Sdk-") })
		return next.HandleFinalize(ctx, in)
	}
	return stack.Finalize.Insert(middleware.FinalizeMiddlewareFunc("withoutTryCounts", drop), "Signing", middleware.Before)
}

func TestTheRequestIsTheSDKs(t *testing.T) {
	t.Setenv("AWS_LAMBDA_FUNCTION_NAME", "expand")
	t.Setenv("_X_AMZN_TRACE_ID", "Root=1-5759e988-bd862e3fe1be46a994272793;Sampled=1;Lineage=1:a87bd80c:0")
	for _, region := range []string{"us-east-1", "eu-central-2", "us-gov-west-1", "cn-north-1", "eusc-de-east-1", "us-iso-east-1"} {
		var sdk keeper
		config, call := dummyConfig(region), invocation{"Attache-Process_1", asEvent, []byte(`{"kind":"prepare"}`)}
		config.HTTPClient = &sdk
		_, err := lambda.NewFromConfig(config).Invoke(t.Context(), &lambda.InvokeInput{
			FunctionName: &call.function, InvocationType: types.InvocationTypeEvent, Payload: call.payload,
		}, lambda.WithAPIOptions(withoutTryCounts))
		if err != nil {
			t.Fatal(err)
		}
		want := sdk.request
		signed, _ := time.Parse("20060102T150405Z", want.Header.Get("X-Amz-Date"))
		got, err := call.signedRequest(t.Context(), config, signed)
		if err != nil {
			t.Fatal(err)
		}
		if body, _ := io.ReadAll(got.Body); got.Method != want.Method || got.URL.String() != want.URL.String() || string(body) != string(call.payload) {
			t.Errorf("%s %s with %s, want %s %s", got.Method, got.URL, body, want.Method, want.URL)
		}
		for name := range want.Header {
			if name != "User-Agent" && got.Header.Get(name) != want.Header.Get(name) {
				t.Errorf("%s: %s is %q, want %q", region, name, got.Header.Get(name), want.Header.Get(name))
			}
		}
	}
}

func TestWhatIsTriedAgain(t *testing.T) {
	answer := func(status int, header, value string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(header, value)
			w.WriteHeader(status)
			_, _ = io.WriteString(w, "the cause")
		}
	}
	throttle := answer(http.StatusTooManyRequests, "X-Amzn-ErrorType", "TooManyRequestsException:http://example.com/")
	for name, c := range map[string]struct {
		lambda    http.HandlerFunc
		call      func(Runner, context.Context, job.Job) error
		tries     int32
		cause     string
		throttled bool
	}{
		"success":                  {answer(http.StatusOK, "X-Amz-Executed-Version", "1"), Runner.Run, 1, "", false},
		"a failed function":        {answer(http.StatusOK, "X-Amz-Function-Error", "Unhandled"), Runner.Run, 1, "the cause", false},
		"a missing permission":     {answer(http.StatusForbidden, "X-Amzn-ErrorType", "AccessDeniedException"), Runner.Start, 1, "AccessDenied", false},
		"an outage":                {answer(http.StatusInternalServerError, "X-Amzn-ErrorType", "ServiceException"), Runner.Run, 3, "the cause", false},
		"a dropped connection":     {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, Runner.Run, 3, "send failed", false},
		"a throttle of an event":   {throttle, Runner.Start, 3, "TooManyRequests", false},
		"a throttle while waiting": {throttle, Runner.Run, 1, "TooManyRequests", true},
	} {
		var tries atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			tries.Add(1)
			c.lambda(w, r)
		}))
		config := dummyConfig("us-east-1")
		config.BaseEndpoint, config.HTTPClient = &server.URL, server.Client()
		runner := Runner{config, retry.AddWithMaxBackoffDelay(retry.NewStandard(), time.Millisecond), "process"}
		err := c.call(runner, t.Context(), job.Job{Kind: job.Prepare, User: ledger.HashUser("ada"), File: "att_" + strings.Repeat("a", 32)})
		server.Close()
		if (err == nil) != (c.cause == "") || err != nil && !strings.Contains(err.Error(), c.cause) ||
			tries.Load() != c.tries || errors.Is(err, job.ErrThrottled) != c.throttled {
			t.Errorf("%s gives %v after %d tries", name, err, tries.Load())
		}
	}
}

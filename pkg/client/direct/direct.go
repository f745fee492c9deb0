// Package direct lets a client expand by invoking the Lambda function under
// IAM, with no API key and no API Gateway in between. The caller's role needs
// lambda:InvokeFunction on the expand function, and nothing else.
//
//	files, err := client.New(client.Config{Invoke: direct.Invoker(lambda.NewFromConfig(cfg), name)})
package direct

import (
	"context"
	"errors"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/wire"
)

// Invoker calls the expand function, given by its name or its ARN.
func Invoker(functions *lambda.Client, function string) client.Invoker {
	return func(ctx context.Context, payload []byte) ([]byte, error) {
		out, err := functions.Invoke(ctx, &lambda.InvokeInput{FunctionName: &function, Payload: payload})
		if _, throttled := errors.AsType[*types.TooManyRequestsException](err); throttled {
			return nil, wire.NewProblem(http.StatusTooManyRequests, wire.CodeNotReady, "%s: Lambda has no concurrency free", function)
		}
		if err != nil {
			return nil, err // the SDK has made its own retries
		}
		if out.FunctionError != nil {
			// The function crashed or ran out of time, which the client retries as it does a 503.
			return nil, wire.NewProblem(http.StatusServiceUnavailable, wire.CodeUnavailable, "%s failed: %s", function, out.Payload)
		}
		return out.Payload, nil
	}
}

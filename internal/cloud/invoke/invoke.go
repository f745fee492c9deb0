// Package invoke is the job.Runner that hands jobs to the process function.
package invoke

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	"github.com/attache/attache/internal/cloud"
	"github.com/attache/attache/internal/job"
)

// Runner needs lambda:InvokeFunction on the process function.
type Runner struct {
	client   *lambda.Client
	function string
}

// New returns the Runner of f's deployment.
func New(f *cloud.Function) Runner {
	return Runner{lambda.NewFromConfig(f.AWS), f.Require(cloud.EnvProcessFunction)}
}

// Run implements job.Runner.
func (r Runner) Run(ctx context.Context, j job.Job) error {
	err := r.invoke(ctx, j, types.InvocationTypeRequestResponse, func(o *lambda.Options) { o.Retryer = impatient{o.Retryer} })
	if isThrottle(err) {
		return fmt.Errorf("%w: %w", job.ErrThrottled, err)
	}
	return err
}

// impatient does not retry a throttle, because the waiting function may be its cause.
type impatient struct{ aws.Retryer }

func (r impatient) IsErrorRetryable(err error) bool {
	return !isThrottle(err) && r.Retryer.IsErrorRetryable(err)
}

func isThrottle(err error) bool {
	_, throttled := errors.AsType[*types.TooManyRequestsException](err)
	return throttled
}

// Start implements job.Runner. Lambda retries the job, and then sends it to
// the failure queue.
func (r Runner) Start(ctx context.Context, j job.Job) error {
	return r.invoke(ctx, j, types.InvocationTypeEvent)
}

func (r Runner) invoke(ctx context.Context, j job.Job, how types.InvocationType, options ...func(*lambda.Options)) error {
	// process answers a malformed job without an error, so as not to be retried.
	if err := j.Check(); err != nil {
		return err
	}
	payload, err := json.Marshal(j)
	if err != nil {
		return err
	}
	out, err := r.client.Invoke(ctx, &lambda.InvokeInput{FunctionName: &r.function, InvocationType: how, Payload: payload}, options...)
	switch {
	case err != nil:
		return fmt.Errorf("send %s job: %w", j.Kind, err)
	case out.FunctionError != nil:
		return fmt.Errorf("%s job failed: %.500s", j.Kind, out.Payload)
	}
	return nil
}

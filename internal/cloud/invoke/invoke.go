// Package invoke is the job.Runner that hands jobs to the process function.
//
// It makes its one request itself, with the SDK's signer and retryer. The SDK's
// Lambda client builds a description of that whole service as a program starts,
// which was a sixth of each function's cold start.
package invoke

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"

	"github.com/attache/attache/internal/cloud"
	"github.com/attache/attache/internal/job"
)

// Runner needs lambda:InvokeFunction on the process function.
type Runner struct {
	config   aws.Config
	retryer  aws.Retryer
	function string
}

// New returns the Runner of f's deployment.
func New(f *cloud.Function) Runner {
	return Runner{f.AWS, retry.NewStandard(), f.Require(cloud.EnvProcessFunction)}
}

// Run implements job.Runner.
func (r Runner) Run(ctx context.Context, j job.Job) error {
	err := r.invoke(ctx, j, andWait)
	if isThrottle(err) {
		return fmt.Errorf("%w: %w", job.ErrThrottled, err)
	}
	return err
}

// Start implements job.Runner. Lambda retries the job, and then sends it to
// the failure queue.
func (r Runner) Start(ctx context.Context, j job.Job) error { return r.invoke(ctx, j, asEvent) }

func (r Runner) invoke(ctx context.Context, j job.Job, how string) error {
	// process answers a malformed job without an error, so as not to be retried.
	if err := j.Check(); err != nil {
		return err
	}
	payload, err := json.Marshal(j)
	if err == nil {
		err = r.sendWithRetries(ctx, invocation{r.function, how, payload})
	}
	if err != nil {
		return fmt.Errorf("%s job: %w", j.Kind, err)
	}
	return nil
}

func (r Runner) sendWithRetries(ctx context.Context, i invocation) error {
	for try := 1; ; try++ {
		err := i.send(ctx, r.config)
		// A function that waits for a job may itself be the cause of the throttle.
		if err == nil || try == r.retryer.MaxAttempts() || !r.retryer.IsErrorRetryable(err) || i.how == andWait && isThrottle(err) {
			return err
		}
		pause, _ := r.retryer.RetryDelay(try, err) // without a delay, the next try is at once
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return errors.Join(err, ctx.Err())
		}
	}
}

func isThrottle(err error) bool {
	refused, ok := errors.AsType[*refusal](err)
	return ok && refused.status == http.StatusTooManyRequests
}

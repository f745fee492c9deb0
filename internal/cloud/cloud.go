// Package cloud runs the jobs on AWS Lambda. It holds what all four functions
// share. What only some need is in subpackages, since every SDK client that is
// linked adds to a cold start.
package cloud

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"os"
	"runtime/debug"
	"sync"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambdacontext"
	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/attache/attache/internal/config"
	"github.com/attache/attache/internal/gemini"
	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/machine"
	"github.com/attache/attache/internal/observe"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/internal/store/bucket"
	"github.com/attache/attache/internal/store/dynamo"
	"github.com/attache/attache/pkg/policy/profile"
)

// The variables in which the stack names its resources to the functions.
const (
	EnvDeployment       = "ATTACHE_DEPLOYMENT"
	EnvTable            = "ATTACHE_TABLE"
	EnvBucket           = "ATTACHE_BUCKET"
	EnvAPIKeySecret     = "ATTACHE_API_KEY_SECRET"
	EnvProcessFunction  = "ATTACHE_PROCESS_FUNCTION"
	EnvFailureQueue     = "ATTACHE_FAILURE_QUEUE"
	EnvDescribeSecret   = "ATTACHE_DESCRIBE_SECRET"
	EnvGeminiSecret     = "ATTACHE_GEMINI_SECRET"
	EnvTranscribeSecret = "ATTACHE_TRANSCRIBE_SECRET"
	EnvBucketNotifies   = "ATTACHE_BUCKET_NOTIFIES"
)

// envGeminiURL replaces the address of Gemini's API. The stack does not set it.
const envGeminiURL = "ATTACHE_GEMINI_URL"

// Handler answers one invocation. Its result is sent as JSON.
type Handler func(ctx context.Context, payload json.RawMessage) (any, error)

// Function is one Lambda function, while it is being wired.
type Function struct {
	job.Deps
	AWS aws.Config

	secrets *secretsmanager.Client
	metrics *metrics
	// faults are gathered, so that one failed start reports every fault.
	faults []error
}

// New wires the parts that every function has. It makes no request.
func New() *Function { return wire(true) }

// NewWithoutModels leaves Catalogue nil, for a function that never looks up a model.
func NewWithoutModels() *Function { return wire(false) }

func wire(withModels bool) *Function {
	f := &Function{metrics: newMetrics(os.Stdout, os.Getenv(EnvDeployment))}
	f.Observer = observe.New(slog.NewJSONHandler(os.Stdout, nil))
	f.Count = f.metrics.count
	slog.SetDefault(f.Log)
	debug.SetMemoryLimit(machine.Heap(math.MaxInt64))

	var settingsErr, catalogueErr, awsErr error
	f.Settings, settingsErr = config.Load(os.Getenv)
	// Reading the model profiles takes about as long as all the rest.
	var reading sync.WaitGroup
	if withModels {
		reading.Go(func() { f.Catalogue, catalogueErr = f.Settings.Catalogue() })
	}

	f.AWS, awsErr = awsconfig.LoadDefaultConfig(context.Background(), awsconfig.WithHTTPClient(httpClient()))
	f.Records = store.NewRecords(dynamo.New(dynamodb.NewFromConfig(f.AWS), f.Require(EnvTable)), f.Settings.Rules)
	f.Objects = bucket.New(s3.NewFromConfig(f.AWS), f.Require(EnvBucket))
	f.secrets = secretsmanager.NewFromConfig(f.AWS)
	if key := f.Secret(EnvGeminiSecret); key != nil {
		f.Gemini = &gemini.Files{URL: cmp.Or(os.Getenv(envGeminiURL), gemini.DefaultURL), Key: key}
	}
	namesErr := config.CheckNames(os.Environ())
	reading.Wait()
	f.faults = append(f.faults, settingsErr, catalogueErr, namesErr, awsErr)
	return f
}

// httpClient keeps as many connections as the jobs use at once. The SDK keeps ten, so
// the others would need a new TLS handshake in every request.
func httpClient() aws.HTTPClient {
	return awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) { t.MaxIdleConnsPerHost = 64 })
}

// LoadSettings reads and checks the operator's settings as New does, so that the
// stack can refuse bad ones before it is deployed.
func LoadSettings(getenv func(string) string) (config.Settings, *profile.Catalogue, error) {
	settings, settingsErr := config.Load(getenv)
	catalogue, err := settings.Catalogue()
	return settings, catalogue, errors.Join(settingsErr, err)
}

// Secret reads, when it is called, the secret that a variable names. It is nil if
// that variable is not set.
func (f *Function) Secret(variable string) func(context.Context) (string, error) {
	if secret := os.Getenv(variable); secret != "" {
		return cachedSecret(f.secrets, secret)
	}
	return nil
}

// Require returns a variable that must be set.
func (f *Function) Require(variable string) string {
	value := os.Getenv(variable)
	if value == "" {
		f.faults = append(f.faults, fmt.Errorf("%s is not set", variable))
	}
	return value
}

// Serve answers invocations for ever, unless the wiring found a fault.
func (f *Function) Serve(handler Handler) {
	if err := errors.Join(f.faults...); err != nil {
		f.Log.Error("cannot start", "error", err)
		os.Exit(1)
	}
	lambda.Start(func(ctx context.Context, payload json.RawMessage) (any, error) {
		if invocation, ok := lambdacontext.FromContext(ctx); ok {
			ctx = observe.WithRequestID(ctx, invocation.AwsRequestID)
		}
		defer f.metrics.flush(ctx)
		result, err := handler(ctx, payload)
		if err != nil {
			f.Log.ErrorContext(ctx, "invocation failed", "error", err)
		}
		return result, err
	})
}

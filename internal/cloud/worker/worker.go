// Package worker turns the process function's events into jobs. An event is a
// notification from S3, the end of a job of Amazon Transcribe's, or a
// job.Job from expand or prune.
package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"github.com/attache/attache/internal/cloud"
	"github.com/attache/attache/internal/cloud/transcribe"
	"github.com/attache/attache/internal/describe"
	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/machine"
	"github.com/attache/attache/internal/observe"
	"github.com/attache/attache/internal/ocr"
	"github.com/attache/attache/internal/process"
	"github.com/attache/attache/internal/speech"
)

type worker struct {
	service *process.Service
	queues  *sqs.Client
	queue   string
}

// Handler needs sqs:SendMessage on the failure queue.
func Handler(f *cloud.Function, decoders process.Decoders) cloud.Handler {
	service := &process.Service{Deps: f.Deps, Decoders: decoders, OCR: ocr.New(f.Settings.OCRLanguages, machine.Cores())}
	service.Describer = describe.New(f.Settings, describe.Access{
		Key: f.Secret(cloud.EnvDescribeSecret), AWS: func(context.Context) (aws.Config, error) { return f.AWS, nil },
	})
	service.Speech = speech.NewEndpoint(f.Settings.TranscribeURL, f.Settings.TranscribeModel, f.Secret(cloud.EnvTranscribeSecret))
	service.SpeechJobs = transcribe.New(f)
	return worker{service, sqs.NewFromConfig(f.AWS), f.Require(cloud.EnvFailureQueue)}.handle
}

// handle returns an error only if a retry may help, since Lambda retries twice after
// any error.
func (w worker) handle(ctx context.Context, payload json.RawMessage) (any, error) {
	jobs, malformed := jobsOf(payload)
	var failed error
	for _, j := range jobs {
		if err := w.service.Do(ctx, j); errors.Is(err, job.ErrMalformed) {
			malformed = err
		} else {
			failed = errors.Join(failed, err)
		}
	}
	if failed != nil || malformed == nil {
		return nil, failed
	}
	w.service.Log.ErrorContext(ctx, "malformed event", "error", malformed)
	return nil, w.setAside(ctx, payload, malformed)
}

func jobsOf(payload []byte) ([]job.Job, error) {
	var event struct {
		job.Job
		Records []events.S3EventRecord
		Event   string
		Detail  struct{ TranscriptionJobName string }
	}
	switch err := json.Unmarshal(payload, &event); {
	case err != nil:
		return nil, err
	case event.Event == "s3:TestEvent":
		return nil, nil
	case event.Detail.TranscriptionJobName != "":
		return []job.Job{job.ForSpeechJob(event.Detail.TranscriptionJobName)}, nil
	case len(event.Records) == 0:
		return []job.Job{event.Job}, nil
	}
	var jobs []job.Job
	for _, record := range event.Records {
		jobs = append(jobs, process.ForObject(record.S3.Object.URLDecodedKey))
	}
	return jobs, nil
}

// maxQueuedBytes keeps an event, even when it is escaped, within SQS's 1 MiB.
const maxQueuedBytes = 128 << 10

// setAside writes to the failure queue in the shape that Lambda itself uses there, so
// that one program can read both kinds of message.
func (w worker) setAside(ctx context.Context, payload json.RawMessage, cause error) error {
	var request any = payload
	if len(payload) > maxQueuedBytes {
		request = string(payload[:maxQueuedBytes])
	}
	message, err := json.Marshal(map[string]any{
		"requestContext":  map[string]string{"requestId": observe.RequestID(ctx), "condition": "MalformedEvent"},
		"requestPayload":  request,
		"responsePayload": map[string]string{"errorMessage": cause.Error()},
	})
	if err == nil {
		_, err = w.queues.SendMessage(ctx, &sqs.SendMessageInput{QueueUrl: &w.queue, MessageBody: new(string(message))})
	}
	if err != nil {
		return fmt.Errorf("set a malformed event aside: %w", err)
	}
	return nil
}

// Package transcribe is Amazon Transcribe as a job.SpeechJobs. Only the process and
// prune functions link it.
//
// Transcribe reads and writes the bucket with its caller's rights. Beside a job's
// output it leaves an empty .write_access_check_file.temp.
package transcribe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/transcribe"
	"github.com/aws/aws-sdk-go-v2/service/transcribe/types"

	"github.com/attache/attache/internal/cloud"
	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/timeline"
	"github.com/attache/attache/pkg/media"
)

type jobs struct {
	client *transcribe.Client
	// Each job's name starts with the bucket's name, which tells this deployment's jobs
	// from others in the account.
	bucket string
}

// New returns nil unless the operator has asked for Amazon Transcribe.
func New(f *cloud.Function) job.SpeechJobs {
	if !f.Settings.AmazonTranscribe {
		return nil
	}
	return jobs{transcribe.NewFromConfig(f.AWS), f.Require(cloud.EnvBucket)}
}

func (j jobs) fullName(name string) *string { return new(j.bucket + "." + name) }

func (j jobs) Start(ctx context.Context, name, soundKey, outputKey string) error {
	_, err := j.client.StartTranscriptionJob(ctx, &transcribe.StartTranscriptionJobInput{
		TranscriptionJobName: j.fullName(name), IdentifyLanguage: new(true),
		Media:            &types.Media{MediaFileUri: new("s3://" + j.bucket + "/" + soundKey)},
		OutputBucketName: &j.bucket, OutputKey: &outputKey,
	})
	if _, exists := errors.AsType[*types.ConflictException](err); exists {
		return nil
	}
	return err
}

func (j jobs) Status(ctx context.Context, name string) (job.SpeechStatus, error) {
	out, err := j.client.GetTranscriptionJob(ctx, &transcribe.GetTranscriptionJobInput{TranscriptionJobName: j.fullName(name)})
	if isMissing(err) {
		return job.SpeechAbsent, nil
	} else if err != nil {
		return job.SpeechAbsent, err
	}
	switch out.TranscriptionJob.TranscriptionJobStatus {
	case types.TranscriptionJobStatusCompleted:
		return job.SpeechCompleted, nil
	case types.TranscriptionJobStatusFailed:
		return failure(aws.ToString(out.TranscriptionJob.FailureReason))
	}
	return job.SpeechRunning, nil
}

// failure blames the sound only for the reasons that are known to be about it.
func failure(reason string) (job.SpeechStatus, error) {
	mentions := func(phrases ...string) bool {
		for _, phrase := range phrases {
			if strings.Contains(strings.ToLower(reason), phrase) {
				return true
			}
		}
		return false
	}
	switch {
	case mentions("speech segment", "too small"):
		return job.SpeechFailed, media.Refuse(media.UnsupportedEncoding, "Amazon Transcribe found too little speech in it to tell its language")
	case mentions("too large", "too long"):
		return job.SpeechFailed, media.Refuse(media.TooLarge, "it is too long for Amazon Transcribe")
	case mentions("media format", "sample rate", "number of channels", "parse audio", "audio format", "input media file isn't valid"):
		return job.SpeechFailed, media.Refuse(media.UnsupportedEncoding, "Amazon Transcribe cannot read its sound")
	}
	return job.SpeechFailed, nil
}

func (j jobs) Delete(ctx context.Context, name string) error {
	_, err := j.client.DeleteTranscriptionJob(ctx, &transcribe.DeleteTranscriptionJobInput{TranscriptionJobName: j.fullName(name)})
	if isMissing(err) {
		return nil
	}
	return err
}

// isMissing goes by the message too, since Transcribe reports a missing job as a bad
// request.
func isMissing(err error) bool {
	_, notFound := errors.AsType[*types.NotFoundException](err)
	bad, isBad := errors.AsType[*types.BadRequestException](err)
	return notFound || isBad && strings.Contains(bad.ErrorMessage(), "couldn't be found")
}

func (jobs) Parse(output []byte) (words []timeline.Entry, err error) {
	var document struct {
		Results *struct {
			Items []struct {
				Type         string
				Start        float64 `json:"start_time,string"`
				End          float64 `json:"end_time,string"`
				Alternatives [1]struct{ Content string }
			}
		}
	}
	// The parser's error could quote what was said.
	if json.Unmarshal(output, &document) != nil || document.Results == nil {
		return nil, fmt.Errorf("the %d bytes of a job's output are not a transcript", len(output))
	}
	at := func(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
	for _, item := range document.Results.Items {
		if text := item.Alternatives[0].Content; item.Type != "punctuation" {
			words = append(words, timeline.Entry{From: at(item.Start), To: at(item.End), Text: text})
		} else if len(words) > 0 {
			words[len(words)-1].Text += text
		}
	}
	return words, nil
}

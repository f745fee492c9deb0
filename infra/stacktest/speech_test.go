//go:build aws

package stacktest_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/transcribe"

	"github.com/attache/attache/infra/stacktest"
	"github.com/attache/attache/internal/cloud/cloudtest"
	"github.com/attache/attache/internal/e2e"
	"github.com/attache/attache/pkg/wire"
)

const textOnly = "ollama/llama3.2"

func TestSpeech(t *testing.T) {
	stack := stacktest.Start(t, speechAssembly)
	for _, step := range []struct {
		name string
		run  func(session)
	}{
		{"event", collectsOnTheEvent},
		{"lost event", collectsWhenPruneAsks},
		{"lost output", startsAgainWithoutAnOutput},
		{"erasure", erasesARunningJob},
		{"endpoint", sendsTheKeyToTheEndpoint},
		{"permissions", wantNeedsGranted},
	} {
		t.Run(step.name, func(t *testing.T) { step.run(newSession(t, stack, t.Name())) })
	}
}

func (s session) caller() e2e.Caller {
	return e2e.Caller{T: s.T, URL: s.stack.URL, Credential: s.stack.APIKey, User: s.user}
}

func (s session) speechJobs() (names []string) {
	list, err := transcribe.NewFromConfig(s.stack.Operator).ListTranscriptionJobs(s.Context(), &transcribe.ListTranscriptionJobsInput{})
	must(s, err)
	for _, job := range list.TranscriptionJobSummaries {
		names = append(names, *job.TranscriptionJobName)
	}
	return names
}

// startJob uploads a recording for a model that needs its transcript.
func (s session) startJob() (id, job string) {
	id = s.caller().Send(wire.CreateRequest{Name: fileName + ".wav", Model: textOnly}, silence(3)).ID
	s.stack.Functions["process"].Settle()
	jobs := s.speechJobs()
	if file, err := s.files.Get(s.Context(), id, ""); err != nil || len(jobs) != 1 || fmt.Sprint(file.Working) != "[transcribing]" {
		s.Fatalf("there are the jobs %v, and the record shows %v (error %v)", jobs, file.Working, err)
	}
	return id, jobs[0]
}

// finishJob does what moto leaves out: it writes the job's output.
func (s session) finishJob(name string) {
	for {
		// Each question takes moto's job one step further.
		out, err := transcribe.NewFromConfig(s.stack.Operator).GetTranscriptionJob(s.Context(), &transcribe.GetTranscriptionJobInput{TranscriptionJobName: &name})
		must(s, err)
		if job := out.TranscriptionJob; job.TranscriptionJobStatus == "COMPLETED" {
			_, sound, _ := strings.Cut(*job.Media.MediaFileUri, s.stack.Bucket+"/")
			_, key, _ := strings.Cut(*job.Transcript.TranscriptFileUri, s.stack.Bucket+"/")
			if len(s.objects(sound)) != 1 {
				s.Errorf("the job's sound %s is not in the bucket", sound)
			}
			_, err = s.stack.QuietS3.PutObject(s.Context(), &s3.PutObjectInput{Bucket: &s.stack.Bucket, Key: &key, Body: strings.NewReader(`{"results": {"items": [
				{"type": "pronunciation", "start_time": "1.04", "end_time": "1.5", "alternatives": [{"confidence": "0.99", "content": "Good"}]},
				{"type": "pronunciation", "start_time": "1.5", "end_time": "2.1", "alternatives": [{"confidence": "0.99", "content": "morning"}]},
				{"type": "punctuation", "alternatives": [{"confidence": "0.0", "content": "."}]}]}}`)})
			must(s, err)
			return
		}
	}
}

func (s session) expandAsText(id string) e2e.Answer {
	request := expandRequest(wire.Ref{ID: id})
	request.Model = textOnly
	return s.caller().Call("POST", "/v1/expand", request)
}

func (s session) wantCollected(id string) {
	s.Helper()
	if jobs, outcomes := s.speechJobs(), s.objects(id+"/rendition-"); len(jobs) > 0 || len(outcomes) != 1 {
		s.Errorf("there are the jobs %v and the outcomes %v", jobs, outcomes)
	}
	if answer := s.expandAsText(id).Want(http.StatusOK); !strings.Contains(string(answer.Body), "[0:01] Good morning.") {
		s.Errorf("the model gets %s", answer.Body)
	}
}

func collectsOnTheEvent(s session) {
	id, job := s.startJob()
	s.expandAsText(id).Problem(http.StatusConflict, wire.CodeNotReady)
	s.finishJob(job)
	for range 2 {
		invoke[any](s, "process", map[string]any{
			"source": "aws.transcribe", "detail-type": "Transcribe Job State Change",
			"detail": map[string]string{"TranscriptionJobName": job, "TranscriptionJobStatus": "COMPLETED"},
		})
	}
	s.wantCollected(id)
}

func collectsWhenPruneAsks(s session) {
	id, job := s.startJob()
	s.pruneAfter(15 * time.Minute)
	s.finishJob(job)
	s.pruneAfter(30 * time.Minute)
	s.wantCollected(id)
}

func startsAgainWithoutAnOutput(s session) {
	id, job := s.startJob()
	s.finishJob(job)
	output := s.objects(id + "/job-")
	if len(output) != 1 {
		s.Fatalf("the job's outputs are %v", output)
	}
	_, err := s.stack.QuietS3.DeleteObject(s.Context(), &s3.DeleteObjectInput{Bucket: &s.stack.Bucket, Key: &output[0]})
	must(s, err)
	if s.pruneAfter(15 * time.Minute); len(s.speechJobs()) > 0 {
		s.Error("the job that left no output is kept, so no try can start another")
	}
}

func erasesARunningJob(s session) {
	id, job := s.startJob()
	must(s, s.files.DeleteUser(s.Context()))
	s.finishJob(job)
	s.pruneAfter(2 * time.Hour)
	s.pruneAfter(2 * time.Hour)
	if jobs, objects := s.speechJobs(), s.objects(id); len(jobs)+len(objects) > 0 {
		s.Errorf("the jobs %v and the objects %v are left", jobs, objects)
	}
}

func sendsTheKeyToTheEndpoint(s session) {
	const key = "the-key-for-speech"
	endpoint := cloudtest.Listen(s.T, func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("model") != "whisper-1" || r.Header.Get("Authorization") != "Bearer "+key {
			s.Error("the endpoint got the wrong model or key")
		}
		fmt.Fprint(w, `{"text": "Good evening."}`)
	})
	_, err := secretsmanager.NewFromConfig(s.stack.Operator).CreateSecret(s.Context(),
		&secretsmanager.CreateSecretInput{Name: new("attache/speech"), SecretString: new(key)})
	must(s, err)
	for _, f := range s.stack.Functions {
		f.Setenv("ATTACHE_AMAZON_TRANSCRIBE", "")
		f.Setenv("ATTACHE_TRANSCRIBE_URL", endpoint)
	}
	if answer := s.expandAsText(s.upload(".wav", silence(2)).ID).Want(http.StatusOK); !strings.Contains(string(answer.Body), "Good evening.") {
		s.Errorf("the model gets %s", answer.Body)
	}
}

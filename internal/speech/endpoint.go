package speech

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/attache/attache/internal/ffmpeg"
	"github.com/attache/attache/internal/timeline"
	"github.com/attache/attache/pkg/media"
)

const (
	// shortClip is for an endpoint that gives no times, or takes only small files.
	shortClip = 30 * time.Second
	// answerWait allows for a large model on a CPU.
	answerWait    = 10 * time.Minute
	largestAnswer = 16 << 20
)

// Endpoint is an OpenAI-compatible /v1/audio/transcriptions. Its errors never blame the
// recording, and never quote it.
type Endpoint struct {
	url, model string
	key        func(context.Context) (string, error)

	// untimed is set once the endpoint has refused verbose_json, which has timestamps, and
	// accepted json, as OpenAI's newer models do.
	untimed atomic.Bool
}

// NewEndpoint returns nil without a URL. The key, a bearer token, may be nil.
func NewEndpoint(url, model string, key func(context.Context) (string, error)) *Endpoint {
	if url == "" {
		return nil
	}
	return &Endpoint{url: url, model: model, key: key}
}

// statusError is an answer other than 200.
type statusError struct {
	status     int
	retryAfter time.Duration
}

func (e statusError) Error() string { return "the speech endpoint answered " + strconv.Itoa(e.status) }

func answered(err error, status int) bool {
	failure, _ := errors.AsType[statusError](err)
	return failure.status == status
}

// Clip returns what is said in a clip, with its times in the whole recording.
func (e *Endpoint) Clip(ctx context.Context, clip Clip) (entries []timeline.Entry, err error) {
	if !e.untimed.Load() {
		entries, err = e.post(ctx, "verbose_json", "sound.wav", ffmpeg.WAV(clip.Samples), clip.Span())
		if !answered(err, http.StatusBadRequest) && !answered(err, http.StatusRequestEntityTooLarge) {
			return entries, err
		}
	}
	short := &Splitter{Longest: shortClip, rest: Clip{From: clip.From}, Each: func(part Clip) error {
		part, audible := part.Trimmed()
		if !audible {
			return nil
		}
		said, err := e.File(ctx, "sound.wav", ffmpeg.WAV(part.Samples), part.Span())
		entries = append(entries, said...)
		return err
	}}
	if _, err = short.Write(clip.Samples); err == nil {
		err = short.Close()
	}
	return entries, err
}

// File returns what is said in a file that covers a span. Its name gives its type.
func (e *Endpoint) File(ctx context.Context, name string, data []byte, span media.Span) ([]timeline.Entry, error) {
	if !e.untimed.Load() {
		if entries, err := e.post(ctx, "verbose_json", name, data, span); !answered(err, http.StatusBadRequest) {
			return entries, err
		}
	}
	entries, err := e.post(ctx, "json", name, data, span)
	e.untimed.Store(err == nil)
	return entries, err
}

// post waits out a rate limit, which the clips of a long recording soon reach.
func (e *Endpoint) post(ctx context.Context, format, name string, data []byte, span media.Span) ([]timeline.Entry, error) {
	const tries, longestPause = 4, time.Minute
	for try := 1; ; try++ {
		answer, err := e.send(ctx, format, name, data)
		if err == nil {
			return parseAnswer(answer, span)
		}
		failure, _ := errors.AsType[statusError](err)
		if failure.status != http.StatusTooManyRequests || failure.retryAfter == 0 || failure.retryAfter > longestPause || try == tries {
			return nil, err
		}
		select {
		case <-time.After(failure.retryAfter):
		case <-ctx.Done():
			return nil, err
		}
	}
}

func (e *Endpoint) send(ctx context.Context, format, name string, data []byte) ([]byte, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	// Writing to a buffer cannot fail.
	_, _ = form.WriteField("model", e.model), form.WriteField("response_format", format)
	file, _ := form.CreateFormFile("file", name)
	_, _ = file.Write(data)
	_ = form.Close()

	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, &body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", form.FormDataContentType())
	if e.key != nil {
		key, err := e.key(ctx)
		if err != nil {
			return nil, err
		}
		request.Header.Set("Authorization", "Bearer "+key)
	}
	// A redirect would send the recording somewhere that the operator did not name.
	client := http.Client{Timeout: answerWait, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("reach the speech endpoint: %w", failure.Err) // its URL may hold a key
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // without one there is no waiting
		return nil, statusError{response.StatusCode, time.Duration(seconds) * time.Second}
	}
	return io.ReadAll(io.LimitReader(response.Body, largestAnswer))
}

func parseAnswer(data []byte, span media.Span) (entries []timeline.Entry, err error) {
	var answer struct {
		Text     *string
		Segments []struct {
			Start, End float64
			Text       string
			NoSpeech   float64 `json:"no_speech_prob"`
			Confidence float64 `json:"avg_logprob"`
		}
	}
	if json.Unmarshal(data, &answer) != nil || answer.Text == nil {
		return nil, errors.New("the speech endpoint's answer is not a transcription")
	}
	if len(answer.Segments) == 0 {
		// With no end, it stays a line of its own.
		return []timeline.Entry{{From: span.From, To: span.From, Text: *answer.Text}}, nil
	}
	at := func(seconds float64) time.Duration {
		offset := time.Duration(min(max(seconds, 0), media.LongestRecording.Seconds()) * float64(time.Second))
		if span.To > 0 {
			return min(span.From+offset, span.To)
		}
		return span.From + offset
	}
	for _, s := range answer.Segments {
		// This is Whisper's own test for words that it made up from noise.
		if s.NoSpeech <= 0.6 || s.Confidence >= -1 {
			entries = append(entries, timeline.Entry{From: at(s.Start), To: at(s.End), Text: s.Text})
		}
	}
	return entries, nil
}

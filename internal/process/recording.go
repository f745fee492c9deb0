package process

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/attache/attache/internal/engine"
	"github.com/attache/attache/internal/ffmpeg"
	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/internal/timeline"
	"github.com/attache/attache/pkg/media"
)

// workOnRecording makes a rendition of audio or video.
func (s *Service) workOnRecording(ctx context.Context, t task) (made media.Rendered, err error) {
	switch t.rendition.Form {
	case media.FormTranscript:
		made.Facts, err = s.transcribe(ctx, t)
	case media.FormSound:
		made.Facts, err = s.convertSound(ctx, t, t.rendition)
	case media.FormFrames:
		made.Footage, err = s.takeFrames(ctx, t)
	case media.FormScreenText:
		made.Facts, err = s.readFrames(ctx, t)
	case media.FormTimeline:
		made.Facts, err = s.mergeTimelines(ctx, t)
	}
	if refusal, ok := errors.AsType[*media.Refusal](err); ok {
		return media.Rendered{Refusal: refusal}, nil
	}
	return made, err
}

// withRecording copies a task's source to disk for as long as use runs, since
// FFmpeg must seek in it and may not reach the bucket.
func withRecording[T any](ctx context.Context, s *Service, t task, use func(*ffmpeg.Recording) (T, error)) (none T, _ error) {
	if t.rendition.Time == (media.Span{}) && t.statedLength() > media.LongestRecording {
		return none, tooLong()
	}
	file, err := engine.Spool(bytes.NewReader(nil))
	if err != nil {
		return none, err
	}
	defer file.Close()
	of := t.rendition.Of
	if _, err := store.CopyVerified(ctx, file, s.Objects, t.key(of.SHA256), t.object(of.SHA256)); err != nil {
		return none, err
	}
	recording, err := ffmpeg.Open(ctx, file, of.MIME)
	if err != nil {
		return none, err
	}
	return use(recording)
}

func tooLong() error {
	return media.Refuse(media.TooLarge, "it is longer than %v hours", media.LongestRecording.Hours())
}

// statedLength is what the source's header says, or 0.
func (t task) statedLength() time.Duration {
	return time.Duration(t.rendition.Of.Seconds * float64(time.Second))
}

// effort is the seconds of work on a span. If the span's length is unknown, guess is used.
func (t task) effort(span media.Span, guess time.Duration) ledger.Effort {
	length := max(span.To-span.From, 0)
	if left := t.statedLength() - span.From; left > 0 {
		length = min(cmp.Or(length, left), left)
	}
	return ledger.Effort{Seconds: int(math.Ceil(cmp.Or(length, guess).Seconds()))}
}

// wholeEffort is effort, with the length guessed at 128 kbit/s if the file states none.
func (t task) wholeEffort(span media.Span) ledger.Effort {
	return t.effort(span, min(time.Duration(t.file.Size/16_000+1)*time.Second, media.LongestRecording))
}

// jsonPiece is piece for a result that is kept as JSON.
func jsonPiece[T any](ctx context.Context, s *Service, t task, name media.Rendition, effort ledger.Effort, do func() (T, error)) (result T, _ error) {
	data, err := s.piece(ctx, t, name, effort, func() ([]byte, error) {
		made, err := do()
		if err != nil {
			return nil, err
		}
		return json.Marshal(made)
	})
	if err == nil {
		err = json.Unmarshal(data, &result)
	}
	return result, err
}

func (s *Service) convertSound(ctx context.Context, t task, r media.Rendition) (*media.Facts, error) {
	if r.Encoding.BytesPerSecond <= 0 {
		return nil, fmt.Errorf("%w: a sound with no encoding", job.ErrMalformed)
	}
	return jsonPiece(ctx, s, t, r, t.wholeEffort(r.Time), func() (*media.Facts, error) {
		return withRecording(ctx, s, t, func(recording *ffmpeg.Recording) (*media.Facts, error) {
			facts := &media.Facts{Warnings: soundWarnings(recording)}
			if recording.SoundTracks == 0 {
				return facts, nil
			}
			data, err := recording.Convert(ctx, r.Time, r.Encoding)
			if err != nil {
				return nil, err
			}
			const shortest = 0.01
			if facts.Seconds = float64(len(data)) / float64(r.Encoding.BytesPerSecond); facts.Seconds < shortest {
				return nil, media.Refuse(media.OutOfRange, "there is no sound at that time")
			}
			facts.Sendable = new(media.NewObject(data, r.Encoding.MIME))
			return facts, s.storeSidecars(ctx, t.place, map[string][]byte{facts.Sendable.SHA256: data})
		})
	})
}

func soundWarnings(recording *ffmpeg.Recording) []media.Warning {
	switch n := recording.SoundTracks; {
	case n == 0:
		return []media.Warning{{Code: media.WarnNoSound, Message: "It has no sound."}}
	case n > 1:
		return []media.Warning{{Code: media.WarnTracksLeftOut, Message: fmt.Sprintf("Only the first of its %d sound tracks is used.", n)}}
	}
	return nil
}

func (s *Service) mergeTimelines(ctx context.Context, t task) (*media.Facts, error) {
	var texts [][]byte
	for _, sha := range []string{t.rendition.Of.SHA256, t.rendition.Text} {
		if sha == "" {
			continue
		}
		text, err := s.readInput(ctx, t, sha)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	merged, err := s.storeText(ctx, t, timeline.Merge(t.rendition.Time, texts...), false)
	return &media.Facts{Text: merged}, err
}

func (s *Service) readInput(ctx context.Context, t task, sha string) ([]byte, error) {
	input, err := s.input(ctx, t, sha)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(input)
}

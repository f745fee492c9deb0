package process

import (
	"context"
	"errors"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/internal/config"
	"github.com/attache/attache/internal/ffmpeg"
	"github.com/attache/attache/internal/speech"
	"github.com/attache/attache/internal/timeline"
	"github.com/attache/attache/pkg/media"
)

const (
	// recordingsAtOnce bounds the transcriptions in progress. They do not count towards the
	// embedded server's limit on jobs, but each keeps a copy of its file on disk.
	recordingsAtOnce = 8
	clipsAtOnce      = 3
)

func (s *Service) transcribe(ctx context.Context, t task) (*media.Facts, error) {
	s.startTranscribing.Do(func() { s.transcribing = make(chan struct{}, recordingsAtOnce) })
	select {
	case s.transcribing <- struct{}{}:
		defer func() { <-s.transcribing }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	switch {
	case s.SpeechJobs != nil:
		return s.transcribeByJob(ctx, t)
	case s.Speech == nil:
		return nil, errors.New("no speech endpoint is configured")
	case !s.Settings.Has(config.FFmpeg):
		return s.transcribeWhole(ctx, t)
	}
	return withRecording(ctx, s, t, func(recording *ffmpeg.Recording) (*media.Facts, error) {
		facts := &media.Facts{Warnings: soundWarnings(recording)}
		if recording.SoundTracks == 0 {
			return facts, nil
		}
		said, err := s.transcribeClips(ctx, t, recording, facts)
		if err != nil {
			return nil, err
		}
		facts.Text, err = s.storeText(ctx, t, timeline.Spoken(said), false)
		return facts, err
	})
}

// transcribeClips has each clip transcribed as it is decoded, unless an earlier try stored
// the clip's result. It adds to facts how long the sound is, and whether it breaks off.
func (s *Service) transcribeClips(ctx context.Context, t task, recording *ffmpeg.Recording, facts *media.Facts) ([]timeline.Entry, error) {
	var clips []*[]timeline.Entry
	// One clip's failure stops the rest from starting, but those in progress finish and are stored.
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(clipsAtOnce)
	splitter := &speech.Splitter{Longest: speech.LongestClip, Each: func(clip speech.Clip) error {
		if facts.Seconds = clip.Span().To.Seconds(); clip.From > media.LongestRecording {
			return tooLong()
		}
		clip, audible := clip.Trimmed()
		if !audible {
			return nil
		}
		span, said := clip.Span(), new([]timeline.Entry)
		clips = append(clips, said)
		group.Go(func() (err error) {
			if err = stopped.Err(); err == nil {
				name := media.Rendition{Form: media.FormTranscript, Of: t.rendition.Of, Time: span}
				*said, err = jsonPiece(ctx, s, t, name, t.effort(span, 0), func() ([]timeline.Entry, error) { return s.Speech.Clip(ctx, clip) })
			}
			return err
		})
		return stopped.Err()
	}}
	err := recording.Samples(ctx, media.Span{}, splitter)
	// The speech before any damage is worth keeping.
	if refusal, _ := errors.AsType[*media.Refusal](err); err == nil || refusal != nil && refusal.Code == media.Corrupt {
		if closeErr := splitter.Close(); closeErr != nil || facts.Seconds > 0 {
			err = closeErr
		}
		// Where the file states its length, expand compares the two and tells the model.
		if refusal != nil && t.statedLength() == 0 {
			facts.Warnings = append(facts.Warnings, media.Warning{Code: media.WarnTextIncomplete, Message: "The end of its sound cannot be decoded."})
		}
	}
	if failure := group.Wait(); failure != nil {
		return nil, failure
	}
	var all []timeline.Entry
	for _, said := range clips {
		all = append(all, *said...)
	}
	return all, err
}

// transcribeWhole sends a small file in one piece, when there is no FFmpeg to cut it.
func (s *Service) transcribeWhole(ctx context.Context, t task) (*media.Facts, error) {
	said, err := jsonPiece(ctx, s, t, t.rendition, t.wholeEffort(media.Span{}), func() ([]timeline.Entry, error) {
		data, err := s.readWithoutLocation(ctx, t)
		if err != nil {
			return nil, err
		}
		return s.Speech.File(ctx, "sound"+media.TypeOf(t.rendition.Of.MIME).Extensions[0], data, media.Span{})
	})
	if err != nil {
		return nil, err
	}
	text, err := s.storeText(ctx, t, timeline.Spoken(said), false)
	return &media.Facts{Text: text}, err
}

func (s *Service) readWithoutLocation(ctx context.Context, t task) ([]byte, error) {
	source, err := s.withoutLocation(ctx, t)
	if err != nil {
		return nil, err
	} else if !media.Transcribable(source.MIME, source.Size) {
		return nil, errors.New("the file cannot be transcribed without FFmpeg")
	}
	body, err := source.Open()
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}

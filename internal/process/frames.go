package process

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"github.com/attache/attache/internal/ffmpeg"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/machine"
	"github.com/attache/attache/internal/scenes"
	"github.com/attache/attache/pkg/media"
)

// A video is analysed in stretches of stretchSamples, with leadIn and leadOut more samples
// for context. Each stretch's result is stored, so a long video can be finished over several
// tries.
const stretchSamples, leadIn, leadOut = 360, 8, scenes.LongestNotice + 4

// sampleStep is the time between samples. A short span that a read asks for is sampled more densely.
func sampleStep(span media.Span) time.Duration {
	if span.To > 0 && span.To-span.From <= 30*time.Second {
		return time.Second / 10
	}
	return time.Second / 2
}

// framesAtOnce lets FFmpeg take the next frame while each core works on an earlier one.
func framesAtOnce() int { return machine.Cores() + 1 }

func (s *Service) takeFrames(ctx context.Context, t task) (*media.Footage, error) {
	return withRecording(ctx, s, t, func(video *ffmpeg.Recording) (*media.Footage, error) {
		footage, err := s.chooseFrames(ctx, t, video)
		if err != nil {
			return nil, err
		}
		fitted := media.Rendition{Form: media.FormImage, Tiles: 1, MaxBytes: t.rendition.MaxBytes}
		fitted.MinDimension, fitted.MaxDimension = t.rendition.MinDimension, t.rendition.MaxDimension
		err = sideBySide(ctx, len(footage.Frames), framesAtOnce(), func(i int) error {
			picture, err := video.Frame(ctx, footage.Frames[i].At, sampleStep(t.rendition.Time))
			if err != nil || picture == nil {
				return err
			}
			made, sidecars, err := s.Decoders.Render(ctx, inMemory(picture), media.Facts{}, fitted)
			if made.Refusal != nil {
				return made.Refusal
			} else if err != nil {
				return err
			}
			footage.Frames[i].Image = made.Objects[0]
			return s.storeSidecars(ctx, t.place, sidecars)
		})
		if err != nil {
			return nil, err
		}
		chosen := len(footage.Frames)
		footage.Frames = slices.DeleteFunc(footage.Frames, func(f media.Frame) bool { return f.Image == media.Object{} })
		footage.More = footage.More || len(footage.Frames) < chosen
		if len(footage.Frames) == 0 {
			return nil, media.Refuse(media.Corrupt, "no picture could be taken from it")
		}
		return footage, nil
	})
}

// readFrames has OCR read the frames that a vision model would get.
func (s *Service) readFrames(ctx context.Context, t task) (*media.Facts, error) {
	return withRecording(ctx, s, t, func(video *ffmpeg.Recording) (*media.Facts, error) {
		footage, err := s.chooseFrames(ctx, t, video)
		if err != nil {
			return nil, err
		}
		slices.SortFunc(footage.Frames, func(a, b media.Frame) int { return cmp.Compare(a.At, b.At) })
		frames := make([]recognisedFrame, len(footage.Frames))
		err = sideBySide(ctx, len(frames), framesAtOnce(), func(i int) (err error) {
			frame := &frames[i]
			frame.at = footage.Frames[i].At
			name := media.Rendition{Form: media.FormScan, Of: t.rendition.Of, Time: media.Span{From: frame.at}, Languages: t.rendition.Languages}
			frame.text, err = s.piece(ctx, t, name, ledger.Effort{Pages: 1}, func() ([]byte, error) {
				picture, err := video.Frame(ctx, frame.at, sampleStep(t.rendition.Time))
				if err != nil || picture == nil {
					return nil, err
				}
				return s.readPicture(ctx, inMemory(picture), 1)
			})
			if errors.As(err, &frame.refusal) {
				return nil
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		text, facts, err := screenText(frames)
		if err != nil {
			return nil, err
		}
		if facts.Seconds = footage.Seconds; footage.More {
			facts.Warnings = append(facts.Warnings, media.Warning{Code: media.WarnFramesLeftOut, Message: "The picture also changes between those frames."})
		}
		facts.Text, err = s.storeText(ctx, t, text, false)
		return &facts, err
	})
}

// chooseFrames gives the frames' times, but not their images.
func (s *Service) chooseFrames(ctx context.Context, t task, video *ffmpeg.Recording) (*media.Footage, error) {
	if !video.HasPicture {
		return nil, media.Refuse(media.Corrupt, "it has no picture")
	}
	span, step := t.rendition.Time, sampleStep(t.rendition.Time)
	var all watched
	for n := 0; all.Samples == n*stretchSamples && (span.To == 0 || span.From+time.Duration(all.Samples)*step < span.To); n++ {
		if time.Duration(all.Samples)*step > media.LongestRecording {
			return nil, tooLong()
		}
		stretch, err := s.watch(ctx, t, video, n)
		if _, damaged := errors.AsType[*media.Refusal](err); err != nil && (!damaged || n == 0) {
			return nil, err
		}
		all = watched{append(all.Sights, stretch.Sights...), all.Samples + stretch.Samples}
	}
	if all.Samples == 0 {
		return nil, media.Refuse(media.OutOfRange, "there is no picture at that time")
	}
	at := func(sample int) time.Duration { return span.From + time.Duration(sample)*step }
	chosen, more := scenes.Choose(all.Sights, all.Samples, media.MostFrames)
	footage := &media.Footage{More: more, Seconds: at(all.Samples).Seconds(), Silent: video.SoundTracks == 0}
	for _, sample := range chosen {
		footage.Frames = append(footage.Frames, media.Frame{At: at(sample)})
	}
	return footage, nil
}

// watched is what a stretch shows. Its sights count samples from the task's start.
type watched struct {
	Sights  []scenes.Sight `json:"sights"`
	Samples int            `json:"samples"`
}

// watch analyses the nth stretch of a task's span, or returns its stored result.
func (s *Service) watch(ctx context.Context, t task, video *ffmpeg.Recording, n int) (watched, error) {
	span, step := t.rendition.Time, sampleStep(t.rendition.Time)
	samples := func(first, end int) media.Span {
		to := span.From + time.Duration(end)*step
		return media.Span{From: span.From + time.Duration(first)*step, To: min(to, cmp.Or(span.To, to))}
	}
	first := n * stretchSamples
	lead := min(first, leadIn)
	name := media.Rendition{Form: media.FormFrames, Of: t.rendition.Of, Time: span, Pages: media.Range{First: n + 1, Last: n + 1}}
	return jsonPiece(ctx, s, t, name, t.effort(samples(first, first+stretchSamples), 0), func() (watched, error) {
		watcher := new(scenes.Watcher)
		err := video.Thumbnails(ctx, samples(first-lead, first+stretchSamples+leadOut), step, image.Pt(scenes.Width, scenes.Height), watcher.Show)
		sights := watcher.Sights(lead, lead+stretchSamples)
		seen := min(max(watcher.Samples-lead, 0), stretchSamples)
		for i := range sights {
			sights[i].First, sights[i].Last = sights[i].First+first-lead, sights[i].Last+first-lead
		}
		return watched{sights, seen}, err
	})
}

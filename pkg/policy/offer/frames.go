package offer

import (
	"cmp"
	"slices"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

// takeFrames gives a video's frames, or else why there are none. Both are zero
// while they are pending.
func (ref *Reference) takeFrames() (*media.Footage, wording.Reason) {
	if !ref.env.Does(media.FormFrames) {
		return nil, wording.Lacking(wording.Reason{}, wording.FFmpeg, "take frames from it")
	}
	r := media.Rendition{Form: media.FormFrames, Time: ref.Read.time, MinDimension: ref.leastEdge(), MaxDimension: ref.smallEdge(), MaxBytes: ref.smallBytes()}
	if _, why := ref.await(r); why.Code != "" || ref.pending {
		return nil, why
	}
	footage := ref.Outcomes[ref.Task(r)].Footage
	ref.tellEnd("picture", footage.Seconds)
	return footage, wording.Reason{}
}

// offerFrames offers a video's frames, followed by its transcript if it has one. Each
// further form shortens the frames or the transcript, whichever costs more.
func offerFrames(l *list, footage *media.Footage) {
	// Remarks on the whole video come before the frames.
	told := slices.DeleteFunc(l.origin, func(loss wording.Loss) bool { return loss == wording.Transcribed() })
	l.origin = []wording.Loss{wording.Transcribed()}
	var texts []Form
	if l.Facts.Text != nil {
		words := &list{Reference: l.Reference}
		offerText(words, nil)
		if texts = words.forms; len(texts) == 0 {
			told = append(told, wording.Untranscribed(words.why))
		}
	}
	n := l.mostImages(len(footage.Frames))
	if n < len(footage.Frames) {
		l.ruleOut(wording.OverLimit(&l.Room, fit.Images))
	}
	// A long transcript must leave room for some frames, and frames for a short
	// transcript.
	for n > 0 {
		frames := l.priced(framesForm(l.Reference, footage, told, n, nil), l.why)
		if len(texts) == 0 {
			l.offer(frames)
			n /= 2
			continue
		}
		l.offer(framesForm(l.Reference, footage, told, n, &texts[0]))
		if tokens := texts[0].Cost[fit.Tokens]; len(texts) > 1 && tokens > max(frames.Cost[fit.Tokens], l.Most[fit.Tokens]/2) {
			texts = texts[1:]
		} else {
			n /= 2
		}
	}
	for i := range texts {
		l.offer(framesForm(l.Reference, footage, told, 0, &texts[i]))
	}
}

// framesForm is the form for the n most informative frames, and then a text, if any.
func framesForm(ref *Reference, footage *media.Footage, told []wording.Loss, n int, text *Form) Form {
	f := Form{Whole: true}
	if text != nil {
		f = *text
	}
	if f.Whole = f.Whole && n == ref.mostImages(len(footage.Frames)); n > 0 {
		f.As = wire.AsFrames
	}
	shown := slices.SortedFunc(slices.Values(footage.Frames[:n]), func(a, b media.Frame) int { return cmp.Compare(a.At, b.At) })
	f.write = func(d *draft) {
		why := cmp.Or(d.why, wording.NoRoom)
		label := []string{wording.Label("Video", ref.Title, wording.Duration(ref.Facts.Seconds))}
		for _, loss := range told {
			label = append(label, d.lose(loss))
		}
		if n == 0 {
			label = append(label, d.lose(wording.PictureLeftOut(why)))
		} else if label = append(label, d.lose(wording.Sampled(n, footage.More))); n < len(footage.Frames) {
			label = append(label, d.lose(wording.FewerFrames(why)))
		}
		d.remark(append(label, ref.ifItCanRead(wording.LookCloser))...)
		for _, frame := range shown {
			d.say(wording.FrameLabel(frame.At))
			d.addImage(ref, frame.Image)
		}
		if d.Coverage = ""; text != nil {
			d.why = cmp.Or(text.Why, d.why)
			text.write(d)
		}
		if n > 0 {
			d.Coverage = wording.FramesCoverage(n, d.Coverage)
		}
	}
	return f
}

package offer

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

// This file puts a recording into words, for a model that cannot be sent it.

// offerUnplayable offers a recording's words, after a video's frames if the model
// takes images.
func offerUnplayable(l *list, block dialect.Block) {
	why, isVideo := l.why, block == dialect.Video
	_, blind := l.refusesImages()
	if why.Code != "" {
		l.origin = append(l.origin, wording.NotItself(map[bool]string{false: "recording", true: "video"}[isVideo], why))
	}
	l.tellStretch()
	var footage *media.Footage
	var whyNoPicture wording.Reason
	if isVideo && !blind {
		footage, whyNoPicture = l.takeFrames()
	}
	transcript, whyNoSpeech := l.transcribe()
	var screen *media.Text
	if isVideo && blind {
		screen, whyNoPicture = l.readScreen()
	}
	if footage != nil && footage.Silent {
		whyNoSpeech = wording.NoSound
	}
	whyNoWords := l.adoptTimeline(transcript, screen)

	if l.pending {
		l.offer(comingForm(l.Reference, isVideo && !blind && whyNoPicture.Code == "", whyNoSpeech.Code == "", isVideo && blind && whyNoPicture.Code == ""))
		return
	}
	if footage == nil && l.Facts.Text == nil {
		if l.unconverted {
			whyNoSpeech = wording.Reason{}
		}
		l.ruleOut(wording.Both(why, cmp.Or(whyNoWords, l.whyNothing(whyNoPicture, whyNoSpeech, blind))))
		return
	}
	if whyNoPicture.Code != "" {
		l.origin = append(l.origin, wording.PictureLeftOut(whyNoPicture))
	}
	if whyNoSpeech = cmp.Or(whyNoSpeech, whyNoWords); whyNoSpeech.Code != "" {
		l.origin = append(l.origin, wording.Untranscribed(whyNoSpeech))
	}
	if screen != nil {
		l.originAdvice = l.ifItCanRead(wording.LookCloser)
	}
	if footage != nil {
		offerFrames(l, footage)
	} else {
		offerText(l, nil)
	}
}

// whyNothing joins why a recording gives neither pictures nor speech.
func (ref *Reference) whyNothing(picture, speech wording.Reason, blind bool) wording.Reason {
	switch {
	case picture == speech:
		return picture
	case picture.Code == "" || ref.env.Does(media.FormTranscript) || ref.env.Does(media.FormFrames):
		return wording.Both(picture, speech)
	case blind:
		return wording.Lacking(wording.Reason{}, wording.SpeechService+", or "+wording.FFmpeg+" and Tesseract,", "put it into words")
	}
	return wording.Lacking(wording.Reason{}, wording.FFmpeg+" and "+wording.SpeechService, "give its frames and its speech")
}

// comingForm stands for work that has not ended. It is never sent: it only supplies the
// delivery that a file's record shows.
func comingForm(ref *Reference, frames, transcript, screenText bool) Form {
	f := Form{As: wire.AsText, Whole: true, write: func(d *draft) {
		d.remark(d.caveats(ref, nil), d.lose(wording.ToBeMade(frames, transcript, screenText)))
	}}
	if frames {
		f.As = wire.AsFrames
	}
	return f
}

func (ref *Reference) transcribes() bool {
	return ref.env.Does(media.FormTranscript) && (ref.env.Does(media.FormSound) || media.Transcribable(ref.Facts.MIME, ref.Original.Size))
}

// transcribe gives all that is said, or else why there is nothing. Both are zero
// while it is pending.
func (ref *Reference) transcribe() (*media.Text, wording.Reason) {
	if !ref.env.Does(media.FormTranscript) {
		return nil, wording.Lacking(wording.Reason{}, wording.SpeechService, "transcribe it")
	} else if !ref.transcribes() {
		return nil, wording.Lacking(wording.Reason{}, wording.FFmpeg, "transcribe a file of this size or type")
	}
	made, why := ref.await(media.Rendition{Form: media.FormTranscript})
	switch {
	case made == nil:
		return nil, why
	case made.Warns(media.WarnNoSound):
		return nil, wording.NoSound
	case made.Text == nil:
		why = wording.NoSpeech
	default:
		ref.origin = append(ref.origin, wording.Transcribed())
	}
	ref.tellWarnings(made)
	ref.tellEnd("sound", made.Seconds)
	return made.Text, why
}

// readScreen is transcribe for the text in a video's frames.
func (ref *Reference) readScreen() (*media.Text, wording.Reason) {
	if !ref.env.Does(media.FormFrames) || !ref.env.Does(media.FormOCR) {
		return nil, wording.Lacking(wording.Reason{}, wording.FFmpeg+" and Tesseract", "read its frames")
	}
	made, why := ref.await(media.Rendition{Form: media.FormScreenText, Time: ref.Read.time, Languages: ref.env.OCRLanguages})
	if made == nil {
		return nil, why
	} else if made.Text == nil {
		return nil, wording.NoScreenText
	}
	ref.origin = append(ref.origin, wording.ScreenRecognised(made.Figures))
	ref.tellWarnings(made)
	ref.tellEnd("picture", made.Seconds)
	return made.Text, why
}

// adoptTimeline merges two texts' lines for the asked time, and makes the result the
// file's own text, so that every read works on it. Either text may be nil.
func (ref *Reference) adoptTimeline(transcript, screen *media.Text) (whyNot wording.Reason) {
	ref.Facts.Text = cmp.Or(transcript, screen)
	if ref.pending || transcript == nil || screen == nil && ref.Read.time == (media.Span{}) {
		return whyNot
	}
	merge := media.Rendition{Form: media.FormTimeline, Time: ref.Read.time}
	if screen != nil {
		merge.Text = screen.Whole.SHA256
	}
	made, why := ref.await(merge)
	if ref.Facts.Text = nil; made == nil {
		return why
	} else if ref.Facts.Text = made.Text; made.Text == nil {
		return wording.NothingThen
	}
	return whyNot
}

func (ref *Reference) tellWarnings(made *media.Facts) {
	for _, w := range made.Warnings {
		ref.origin = append(ref.origin, wording.Warned(w))
	}
}

func (ref *Reference) tellStretch() {
	if ref.Read.time != (media.Span{}) {
		ref.origin = append(ref.origin, wording.Stretch(ref.Read.time))
	}
}

// tellEnd tells of a track that stops well before it should, as in a damaged file.
func (ref *Reference) tellEnd(track string, seconds float64) {
	const slack = 3
	if due := cmp.Or(ref.Read.time.To.Seconds(), ref.Facts.Seconds); seconds > 0 && ref.Facts.Seconds > 0 && seconds+slack < due {
		ref.origin = append(ref.origin, wording.EndsEarly(track, seconds))
	}
}

// transcribeFor gives a recording its text if a read is about the text, whatever the
// model can take. It is the same text that the model gets without a read, so that the
// lines have the same numbers.
func (ref *Reference) transcribeFor(args map[string]any) {
	if !isRecording(ref.Facts.Kind) || word(args["as"]) != asText && unset(args["lines"]) && unset(args["find"]) {
		return
	}
	if !unset(args["time"]) {
		if ref.Read.time, ref.mistake = parseTime(args["time"], ref.Facts.Seconds); ref.mistake.Code != "" {
			return
		}
	}
	ref.tellStretch()
	transcript, whyNoSpeech := ref.transcribe()
	var screen *media.Text
	var whyNoPicture wording.Reason
	_, blind := ref.refusesImages()
	if ref.isVideo() && (blind || whyNoSpeech.Code != "") {
		screen, whyNoPicture = ref.readScreen()
	}
	switch whyNoWords := ref.adoptTimeline(transcript, screen); {
	case ref.pending || ref.Facts.Text == nil:
		ref.mistake = cmp.Or(whyNoWords, ref.whyNothing(whyNoPicture, whyNoSpeech, true), wording.NoText)
	case transcript == nil:
		ref.origin = append(ref.origin, wording.Untranscribed(whyNoSpeech))
	case screen == nil && ref.isVideo():
		ref.origin = append(ref.origin, wording.PictureLeftOut(cmp.Or(whyNoPicture, wording.AsAsked)))
	}
}

// parseTime reads "1:30-2:00", "1:30-", or one moment, which starts a short stretch.
func parseTime(value any, seconds float64) (media.Span, wording.Reason) {
	const moment, latest = 5 * time.Second, 10_000 * time.Hour
	end := time.Duration(math.Ceil(seconds)) * time.Second
	first, last, isRange := strings.Cut(strings.ReplaceAll(scalar(value), "–", "-"), "-")
	from, fromOK := media.ParseClock(first)
	to, toOK := media.ParseClock(last)
	switch {
	case !isRange || toOK && to == from:
		to, toOK = from+moment, true
	case strings.TrimSpace(last) == "":
		to, toOK = latest, true
	}
	if to = min(to, cmp.Or(end, latest)); !fromOK || !toOK || to <= from {
		return media.Span{}, wording.BadTime(seconds)
	} else if to == latest {
		to = 0
	}
	return media.Span{From: from, To: to}, wording.Reason{}
}

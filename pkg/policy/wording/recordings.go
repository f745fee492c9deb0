package wording

import (
	"time"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// The engines that work on recordings, as Lacking names them.
const (
	FFmpeg        = "FFmpeg"
	SpeechService = "a speech service"
)

// AsTranscript replaces the list of file types for a model that gets recordings
// only as transcripts.
const AsTranscript = "as a transcript"

// Why a recording gives no words.
var (
	NoSound      = Reason{wire.ReasonUnreadable, "it has no sound"}
	NoSpeech     = Reason{wire.ReasonUnreadable, "no speech was found in it"}
	NoScreenText = Reason{wire.ReasonUnreadable, "OCR found no legible words in its frames"}
	NothingThen  = Reason{wire.ReasonBadRead, "no words were found at that time"}
)

// FewRecordings is for the later recordings inside a file.
func FewRecordings(most int) Reason {
	return Reason{wire.ReasonOverLimit, "engines work on no more than " + Count(most, "recording") + " inside a file, unless a read asks for another"}
}

// BadTime is for a time range that makes no sense, or that the recording does not have.
func BadTime(seconds float64) Reason {
	if seconds <= 0 {
		return mistake(`time must be one range, such as "0:10-0:40"`)
	}
	return mistake(`time must be one range within "0:00-%s"`, Position(seconds))
}

// Position gives a time in a recording to the second.
func Position(seconds float64) string {
	return media.Clock(time.Duration(seconds * float64(time.Second)).Round(time.Second))
}

// Converted is for sound that goes in another type.
func Converted(to string, why Reason) Loss {
	loss := because("It was converted to "+media.TypeOf(to).Description+" with one channel", why)
	return accepted(media.WarnConverted, loss.Sentence)
}

// NotItself is for a "recording" or a "video" that goes as words or frames.
func NotItself(noun string, why Reason) Loss {
	return because("The "+noun+" itself is not included", why)
}

// Stretch is the part of a recording that a read names.
func Stretch(s media.Span) Loss { return Only("the part "+s.String(), AsAsked) }

// Transcribed is for a transcript.
func Transcribed() Loss {
	return accepted(wire.ReasonTranscribed, "Its speech was transcribed by a machine, and may have mistakes and gaps. "+
		"Each line starts with its time. Speakers, tone and other sounds are not marked.")
}

// Untranscribed is for a video that goes without its speech.
func Untranscribed(why Reason) Loss {
	loss := because("There is no transcript of it", why)
	loss.Accepted = why == NoSound
	return loss
}

// ScreenRecognised is for the text of some frames.
func ScreenRecognised(frames int) Loss {
	return accepted(wire.ReasonRecognised, `The lines marked "On screen" are the new text in each of `+Count(frames, "frame")+
		", taken where the picture changes. It was recognised"+mayErr)
}

// PictureLeftOut is for a video that goes as its speech alone.
func PictureLeftOut(why Reason) Loss { return because("The video's picture is not included", why) }

// EndsEarly is for a "sound" or a "picture" that stops before the stated length.
func EndsEarly(track string, seconds float64) Loss {
	return Loss{Code: wire.ReasonUnreadable, Sentence: "Its " + track + " ends, or cannot be decoded, after " + Position(seconds) + "."}
}

// Sampled is for a video's frames. more says that the video also changes between them.
func Sampled(frames int, more bool) Loss {
	sentence := "It is shown in " + Count(frames, "frame") + ", chosen where the picture changes."
	if more {
		sentence += " Some changes between these frames are not shown."
	}
	return accepted(wire.ReasonSampled, sentence)
}

// FewerFrames is for frames that were taken, and are not sent.
func FewerFrames(why Reason) Loss { return because("Other frames are left out", why) }

// ToBeMade is for what engines have yet to make of a recording.
func ToBeMade(frames, transcript, screenText bool) Loss {
	var things []string
	for i, comes := range []bool{frames, transcript, screenText} {
		if comes {
			things = append(things, [...]string{"frames chosen where its picture changes", "a machine's transcript", "the text that OCR finds in its frames"}[i])
		}
	}
	loss := Loss{Code: wire.ReasonTranscribed, Sentence: "The model gets " + List(things) + "."}
	if !transcript {
		loss.Code = wire.ReasonSampled
	}
	return loss
}

// FrameLabel stands before a frame.
func FrameLabel(at time.Duration) string { return "[Frame at " + media.Clock(at) + "]" }

// FramesCoverage adds some frames to a transcript's coverage, which may be empty.
func FramesCoverage(frames int, text string) string {
	if text == "" {
		return Count(frames, "frame")
	}
	return Count(frames, "frame") + ", and " + text + " of its transcript"
}

// LookCloser tells how to get more of a video.
const LookCloser = "To look closer at a part, call " + wire.ReadToolName + ` with "time".`

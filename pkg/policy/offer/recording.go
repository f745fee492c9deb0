package offer

import (
	"cmp"
	"math"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/policy/profile"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

const (
	// uriBytes is room for a provider's name for an uploaded file.
	uriBytes = 512
	// mostRecordings is how many recordings inside a file engines work on without a read.
	mostRecordings = 5
)

// offerRecording offers audio or video in the first way that the model can take:
// as it is, converted, or as frames and words.
func offerRecording(l *list, block dialect.Block) {
	if l.Read.wantsText() {
		offerText(l, nil)
		return
	}
	if l.Read.time == (media.Span{}) {
		offerPlayable(l, l.Reference, block)
	}
	if len(l.forms) > 0 {
		return
	}
	if l.allowance.recordings++; l.allowance.recordings > mostRecordings && (l.env.Does(media.FormSound) || l.transcribes()) {
		l.ruleOut(wording.Both(l.why, wording.FewRecordings(mostRecordings)))
		return
	}
	if block == dialect.Audio {
		offerConverted(l)
	}
	if len(l.forms) == 0 {
		offerUnplayable(l, block)
	}
}

// offerPlayable offers a recording, or a conversion of it: inline, and then by upload.
func offerPlayable(l *list, ref *Reference, block dialect.Block) {
	switch taken := l.Abilities.Types[ref.Facts.MIME] != ""; {
	case l.textOnly:
		l.ruleOut(wording.TextOnly)
	case !taken && l.Extensions(block) == "":
		l.ruleOut(l.model.TakesNo(string(block)))
	case !taken:
		l.ruleOut(l.model.TakesOnly(string(block), "this format", l.Extensions(block)))
	case l.Abilities.VorbisOnly && ref.Facts.Codec != "" && ref.Facts.Codec != "Vorbis":
		l.ruleOut(l.model.TakesOnly(ref.Facts.Codec, "Ogg", "Vorbis"))
	default:
		if ref.Facts.Patches == nil {
			l.offer(recordingForm(ref, block, wire.AsNative))
		} else {
			l.ruleOut(wording.Located)
		}
		if l.uploads() {
			l.offer(recordingForm(ref, block, wire.AsProviderFile, ref.work(media.Rendition{Form: media.FormUpload}, media.Rendered{})))
		}
	}
}

// offerConverted offers sound in a type that the model takes.
func offerConverted(l *list) {
	why, seconds := l.why, l.length(2_000)
	to, found := l.encodingFor(seconds)
	if !found {
		return
	}
	if !l.env.Does(media.FormSound) {
		if !l.transcribes() {
			l.ruleOut(wording.Lacking(why, wording.FFmpeg, "convert it"))
			l.unconverted = true
		}
		return
	}
	made, failure := l.await(media.Rendition{Form: media.FormSound, Time: l.Read.time, Encoding: to})
	converted := *l.Reference
	converted.origin = []wording.Loss{wording.Converted(to.MIME, cmp.Or(why, wording.AsAsked))}
	converted.tellStretch()
	switch {
	case l.pending:
		made = &media.Facts{Seconds: float64(seconds), Sendable: &media.Object{Size: seconds * to.BytesPerSecond}}
	case made == nil || made.Sendable == nil:
		l.ruleOut(wording.Both(why, cmp.Or(failure, wording.NoSound)))
		l.unconverted = true
		return
	case l.Read.time == media.Span{}:
		converted.tellEnd("sound", made.Seconds)
	}
	converted.Original = *made.Sendable
	converted.Facts = media.Facts{Recipe: media.Recipe, Kind: l.Facts.Kind, MIME: to.MIME, Seconds: made.Seconds, Warnings: made.Warnings}
	offerPlayable(l, &converted, dialect.Audio)
	// An object without a hash has not been made yet, so there is nothing to upload.
	for i := 0; l.pending && i < len(l.forms); i++ {
		l.forms[i].work = nil
	}
	l.pending = l.pending && len(l.forms) > 0
}

// encodingFor finds the best encoding in which sound of this length leaves half of the
// request for other files. Failing that it gives the smallest encoding, if that can be
// sent at all.
func (ref *Reference) encodingFor(seconds int64) (to media.SoundEncoding, found bool) {
	inline := ref.inlineBytes()
	for _, e := range media.SoundEncodings() {
		size := seconds * e.BytesPerSecond
		if ref.Abilities.Types[e.MIME] == "" || size > media.LargestSound || size > inline && !ref.uploads() || found && e.BytesPerSecond > to.BytesPerSecond {
			continue
		}
		if to, found = e, true; size <= inline/2 {
			break
		}
	}
	_, cost := recordingCost(ref, dialect.Audio)
	return to, found && !ref.textOnly && ref.Holds(&cost)
}

// recordingForm is the form for the file itself or, given that work, its upload.
func recordingForm(ref *Reference, block dialect.Block, as wire.As, upload ...work) Form {
	return Form{As: as, work: upload, Whole: true, write: func(d *draft) {
		p := dialect.Piece{Block: block, Object: ref.sendable(), Type: ref.Abilities.Types[ref.Facts.MIME]}
		noun, cost := recordingCost(ref, block)
		if upload != nil {
			p.Object, p.URI, cost[fit.RequestBytes] = media.Object{}, d.result(upload[0]).URI, uriBytes
		}
		d.Coverage = wording.Duration(ref.Facts.Seconds)
		label := wording.Label(noun, ref.Title, d.Coverage)
		if block == dialect.Video && ref.Abilities.SilentVideo {
			label = wording.Join(label, d.lose(wording.Silent()))
		}
		d.addLabelled(ref, wording.Join(label, d.caveats(ref, nil)), p, cost)
	}}
}

// length is the number of seconds of a recording that are asked for. If the recording
// does not state its length, the length is estimated from a low bit rate.
func (ref *Reference) length(bytesPerSecond int64) int64 {
	seconds := ref.Facts.Seconds
	if seconds <= 0 {
		seconds = float64(ref.Original.Size/bytesPerSecond + 1)
	}
	if span := ref.Read.time; span.To > 0 {
		seconds = min(seconds, (span.To-span.From).Seconds()+1)
	}
	return int64(math.Ceil(min(seconds, 1e9)))
}

// recordingCost takes 16 kbit/s for a low bit rate, or 200 for video.
func recordingCost(ref *Reference, block dialect.Block) (noun string, cost fit.Cost) {
	if block == dialect.Video {
		n := ref.length(25_000)
		return "Video", fit.Cost{fit.VideoFiles: 1, fit.VideoSeconds: n, fit.Tokens: ref.Dearest(func(r *profile.Rates) int64 { return n * r.VideoTokens })}
	}
	n := ref.length(2_000)
	return "Recording", fit.Cost{fit.AudioFiles: 1, fit.AudioSeconds: n, fit.Tokens: ref.Dearest(func(r *profile.Rates) int64 { return n * r.AudioTokens })}
}

package policy

import (
	"math"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// uriBytes is room for a provider's name for an uploaded file.
const uriBytes = 512

// offerRecording offers audio or video: inline, and then by upload.
func (l *ladder) offerRecording() {
	kind := l.Facts.Kind
	switch taken := l.abilities.Types[l.Facts.MIME] != ""; {
	case l.textOnly:
		l.ruleOut(whyTextOnly)
	case !taken && l.extensions(kind) == "":
		l.ruleOut(l.whyNotTaken(string(kind)))
	case !taken:
		l.ruleOut(l.whyNotTaken(string(kind)+" in this format") + ", only " + l.extensions(kind))
	case l.abilities.VorbisOnly && l.Facts.Codec != "" && l.Facts.Codec != "Vorbis":
		l.ruleOut(l.whyNotTaken(l.Facts.Codec+" in Ogg") + ", only Vorbis")
	default:
		l.offer(l.recording(nil))
		if l.uploads() && l.ProviderRefusal != "" {
			l.ruleOut("Gemini refused it: " + clause(l.ProviderRefusal))
		} else if l.uploads() {
			l.offer(l.recording([]Need{{FileID: l.ID, ProviderFile: true}}))
		}
	}
}

// recording is the form for the original or, given its need, an uploaded copy.
func (m *mention) recording(upload []Need) form {
	f := form{as: wire.AsNative, needs: upload, whole: true}
	if upload != nil {
		f.as = wire.AsProviderFile
	}
	f.compose = func(_ string, s *Supplies) (v view) {
		p := Piece{Kind: m.Facts.Kind, Object: m.Original, Type: m.abilities.Types[m.Facts.MIME]}
		noun, cost := m.recordingCost()
		if upload != nil {
			p.Object, cost[requestBytes] = media.Object{}, uriBytes
			if s != nil {
				p.URI = s.ProviderURIs[upload[0]]
			}
		}
		label := noun + " " + m.title + "."
		if v.coverage = m.duration(); v.coverage != "" {
			label = noun + " " + m.title + ", " + v.coverage + "."
		}
		if p.Kind == media.KindVideo && m.abilities.SilentVideo {
			label = join(label, v.lose("This model gets its pictures, but not its sound."))
		}
		m.labelled(&v, join(label, v.warn(m.Facts.Warnings)), p, cost)
		return v
	}
	return f
}

func (m *mention) recordingCost() (noun string, cost load) {
	n := m.seconds()
	if m.Facts.Kind == media.KindVideo {
		return "Video", load{videoFiles: 1, videoSeconds: n, tokens: n * m.dearest(func(r *rates) int64 { return r.VideoTokens })}
	}
	return "Recording", load{audioFiles: 1, audioSeconds: n, tokens: n * m.dearest(func(r *rates) int64 { return r.AudioTokens })}
}

// seconds is the recording's length. One that does not state it is taken to be
// as long as a low bit rate would make it: 16 kbit/s, or 200 for video.
func (m *mention) seconds() int64 {
	const century = 100 * 365 * 24 * 3600
	switch {
	case m.Facts.Seconds > 0:
		return int64(math.Ceil(min(m.Facts.Seconds, century)))
	case m.Facts.Kind == media.KindVideo:
		return m.Original.Size/25_000 + 1
	}
	return m.Original.Size/2_000 + 1
}

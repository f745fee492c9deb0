// Package speech cuts a recording's sound into clips, and has an OpenAI-compatible
// endpoint transcribe them.
package speech

import (
	"bytes"
	"encoding/binary"
	"math"
	"time"

	"github.com/attache/attache/internal/ffmpeg"
	"github.com/attache/attache/pkg/media"
)

const (
	bytesPerSecond = 2 * ffmpeg.SampleRate
	// LongestClip is 3.8 MB, well within any endpoint's limit, and little to lose
	// in a crash.
	LongestClip = 2 * time.Minute
	// tick is the interval over which loudness is measured.
	tick      = 20 * time.Millisecond
	tickBytes = int(bytesPerSecond * tick / time.Second)
)

// Clip is a part of a recording's sound.
type Clip struct {
	From time.Duration
	// Samples are as ffmpeg writes them.
	Samples []byte
}

// Span is the clip's place in its recording.
func (c Clip) Span() media.Span {
	return media.Span{From: c.From, To: c.From + time.Duration(len(c.Samples))*time.Second/bytesPerSecond}
}

// Trimmed is the clip without the silence at its ends, for which a speech model
// makes up words, and charges. It reports whether there is anything to hear.
func (c Clip) Trimmed() (_ Clip, audible bool) {
	const faintest = 12 // of 32,768, which is -69 dB
	const margin = int(200 * time.Millisecond / tick)
	first, end := -1, 0
	for i, energy := range c.energies() {
		if energy > faintest*faintest*int64(tickBytes)/2 {
			if end = i + 1 + margin; first < 0 {
				first = max(i-margin, 0)
			}
		}
	}
	if first < 0 {
		return Clip{}, false
	}
	return Clip{c.From + time.Duration(first)*tick, c.Samples[first*tickBytes : min(end*tickBytes, len(c.Samples))]}, true
}

// energies has the sum of the squared samples for each tick.
func (c Clip) energies() []int64 {
	energies := make([]int64, len(c.Samples)/tickBytes)
	for i := 0; i < len(energies)*tickBytes; i += 2 {
		sample := int64(int16(binary.LittleEndian.Uint16(c.Samples[i:])))
		energies[i/tickBytes] += sample * sample
	}
	return energies
}

// cut divides a clip at the quietest moment between three quarters of length and length.
func (c Clip) cut(length time.Duration) (head, rest Clip) {
	const pause = int(400 * time.Millisecond / tick)
	ticks := int(length / tick)
	energies := Clip{Samples: c.Samples[:ticks*tickBytes]}.energies()
	at, least := ticks, int64(math.MaxInt64)
	for start := ticks * 3 / 4; start+pause <= ticks; start++ {
		var sum int64
		for _, energy := range energies[start : start+pause] {
			sum += energy
		}
		if sum <= least {
			at, least = start+pause/2, sum
		}
	}
	return Clip{c.From, c.Samples[:at*tickBytes]}, Clip{c.From + time.Duration(at)*tick, bytes.Clone(c.Samples[at*tickBytes:])}
}

// Splitter cuts the samples that are written to it into clips, at pauses. The same
// sound always gives the same clips.
type Splitter struct {
	Longest time.Duration
	// Each may keep its clip.
	Each func(Clip) error
	rest Clip
}

func (s *Splitter) Write(samples []byte) (int, error) {
	s.rest.Samples = append(s.rest.Samples, samples...)
	// The margin keeps the last clip from being too short for an endpoint.
	for s.rest.Span().To-s.rest.From > s.Longest {
		var head Clip
		head, s.rest = s.rest.cut(s.Longest - time.Second)
		if err := s.Each(head); err != nil {
			return 0, err
		}
	}
	return len(samples), nil
}

// Close hands on the last clip.
func (s *Splitter) Close() error { return s.Each(s.rest) }

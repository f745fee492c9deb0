package media

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// The forms of rendition that are made of audio or video. All but a transcript
// cover only the rendition's Time.
const (
	// FormTranscript yields Facts whose Text is what is said, or nil if nothing is.
	// Each line starts with its time.
	FormTranscript Form = "transcript"
	// FormSound yields Facts whose Sendable is the sound in the given Encoding.
	FormSound Form = "sound"
	// FormFrames yields Footage.
	FormFrames Form = "frames"
	// FormScreenText yields Facts whose Text is what OCR finds in those frames.
	// Each line starts with its time. Their Figures counts the frames.
	FormScreenText Form = "screen_text"
	// FormTimeline yields Facts whose Text has the timed lines of two texts, Of and
	// Text, in order. The second may be left out.
	FormTimeline Form = "timeline"
)

// LongestRecording is the most that engines work on at once.
const LongestRecording = 12 * time.Hour

// Span is a stretch of a recording. Without a To, it runs to the end.
type Span struct {
	From time.Duration `json:"from,omitempty"`
	To   time.Duration `json:"to,omitempty"`
}

// String gives "1:30-2:00", "1:30-", or "" for all of a recording.
func (s Span) String() string {
	switch {
	case s == Span{}:
		return ""
	case s.To == 0:
		return Clock(s.From) + "-"
	}
	return Clock(s.From) + "-" + Clock(s.To)
}

// Clock gives "1:30", "1:02:03" or, between two seconds, "1:30.5".
func Clock(at time.Duration) string {
	text := clock(int(at / time.Second))
	if tenths := at % time.Second / (time.Second / 10); tenths > 0 {
		text += "." + strconv.Itoa(int(tenths))
	}
	return text
}

// ParseClock reads what Clock writes, and also "90" and "1m30s". It keeps tenths
// of a second.
func ParseClock(text string) (time.Duration, bool) {
	const units = "hms"
	fields := strings.Split(strings.TrimSpace(text), ":")
	if len(fields) > len(units) || strings.ContainsAny(text, "+-") {
		return 0, false
	}
	if !strings.ContainsAny(text, units) {
		text = ""
		for i, field := range fields {
			text += field + string(units[len(units)-len(fields)+i])
		}
	}
	at, err := time.ParseDuration(strings.TrimSpace(text))
	return at.Truncate(time.Second / 10), err == nil
}

// SoundEncoding is a way to store sound, with one channel and a constant rate.
type SoundEncoding struct {
	MIME           string `json:"mime"`
	BytesPerSecond int64  `json:"bytes_per_second"`
}

// The types that sound is converted to.
const (
	MP3 = "audio/mpeg"
	WAV = "audio/wav"
)

// SoundEncodings lists those of a FormSound, best first.
func SoundEncodings() []SoundEncoding {
	return []SoundEncoding{{MP3, 8000}, {MP3, 4000}, {MP3, 2000}, {WAV, 32_000}}
}

// LargestSound bounds a FormSound, which is held in memory.
const LargestSound = 128 << 20

// LargestTranscribable is OpenAI's limit on one file.
const LargestTranscribable = 25_000_000

// Transcribable reports whether speech services take a file as it is.
func Transcribable(mime string, size int64) bool {
	return size <= LargestTranscribable &&
		slices.Contains([]string{MP3, WAV, "audio/flac", "audio/ogg", "audio/mp4", "audio/webm", "video/mp4", "video/webm"}, mime)
}

// MostFrames is how many frames a FormFrames yields at most.
const MostFrames = 16

// Footage is what is shown of a video.
type Footage struct {
	// Frames are ordered by how much they add, so a caller with less room takes the
	// first few.
	Frames []Frame `json:"frames"`
	// More says that the picture has changes which none of them shows.
	More bool `json:"more,omitempty"`
	// Seconds is where the picture, or the stretch that was asked for, ends.
	Seconds float64 `json:"seconds"`
	// Silent says that the video has no sound track.
	Silent bool `json:"silent,omitempty"`
}

// Frame is the picture that a video shows at some time.
type Frame struct {
	At    time.Duration `json:"at"`
	Image Object        `json:"image"`
}

// The warnings of a transcript or a converted sound.
const (
	WarnNoSound       = "no_sound"
	WarnTracksLeftOut = "tracks_left_out"
)

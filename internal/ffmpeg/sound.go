package ffmpeg

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"slices"
	"strconv"

	"github.com/attache/attache/pkg/media"
)

// SampleRate is the rate of Samples in Hz, which is the rate that speech models use.
const SampleRate = 16_000

// Samples writes a stretch of the sound as mono 16-bit little-endian PCM.
func (r *Recording) Samples(ctx context.Context, s media.Span, out io.Writer) error {
	return r.sound(ctx, s, out, SampleRate, "-f", "s16le")
}

// Convert returns a stretch of the sound, with none of the file's tags.
func (r *Recording) Convert(ctx context.Context, s media.Span, to media.SoundEncoding) ([]byte, error) {
	var sound bytes.Buffer
	out := &capped{&sound, media.LargestSound}
	if to.MIME == media.WAV {
		// FFmpeg cannot go back in a pipe to write the sizes.
		err := r.Samples(ctx, s, out)
		return WAV(sound.Bytes()), err
	}
	rate := SampleRate
	if to.BytesPerSecond >= 8000 {
		rate *= 2
	}
	err := r.sound(ctx, s, out, rate,
		"-c:a", "libmp3lame", "-b:a", strconv.FormatInt(8*to.BytesPerSecond, 10), "-id3v2_version", "0", "-write_xing", "0", "-f", "mp3")
	return sound.Bytes(), err
}

// sound fills the track's gaps with silence, so that its times match the video's.
func (r *Recording) sound(ctx context.Context, s media.Span, out io.Writer, rate int, format ...string) error {
	return r.run(ctx, out, stretch(s), append([]string{
		"-map", "0:a:0", "-ac", "1", "-af", "aresample=" + strconv.Itoa(rate) + ":async=1:first_pts=0",
	}, format...)...)
}

// WAV puts a header before what Samples wrote.
func WAV(samples []byte) []byte {
	const pcm, channels, sampleBytes = 1, 1, 2
	u32 := func(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }
	return slices.Concat(
		[]byte("RIFF"), u32(36+len(samples)), []byte("WAVEfmt "), u32(16), []byte{pcm, 0, channels, 0},
		u32(SampleRate), u32(SampleRate*sampleBytes), []byte{sampleBytes, 0, 8 * sampleBytes, 0},
		[]byte("data"), u32(len(samples)), samples)
}

// Package ffmpeg gets the sound and the pictures out of a recording.
//
// FFmpeg is told which demuxer to use and may use no other, so a playlist or a
// reference inside a file opens nothing. It needs version 5.1 or later, and only
// what an LGPL build has.
package ffmpeg

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/attache/attache/internal/engine"
	"github.com/attache/attache/pkg/media"
)

const (
	// cpuCap is for one run, which decodes a whole audio track, or some minutes of video.
	cpuCap = 25 * time.Minute
	// memoryCap and mostPixels allow for 8K.
	memoryCap  = 2 << 30
	mostPixels = 8192 * 4608
)

// Recording is audio or video in a file. Concurrent calls take turns. Its methods
// report a fault of the file as a *media.Refusal.
type Recording struct {
	// SoundTracks is the number of audio tracks. Only the first is used.
	SoundTracks int
	HasPicture  bool

	file    *os.File
	demuxer string
	// turn lets one FFmpeg run at a time, since each may take memoryCap.
	turn sync.Mutex
}

// Open finds the tracks of a file whose type has been detected.
func Open(ctx context.Context, file *os.File, mime string) (*Recording, error) {
	r := &Recording{file: file, demuxer: demuxerOf(mime, file)}
	if r.demuxer == "" {
		return nil, media.Refuse(media.UnsupportedMedia, "it is not a recording or a video")
	}
	// Unlike the log, this listing contains no text from the file, which could imitate a track.
	var listing bytes.Buffer
	err := r.run(ctx, &capped{&listing, 1 << 20}, nil, "-map", "0:a?", "-map", "0:V:0?", "-c", "copy", "-t", "0", "-f", "framehash")
	for line := range strings.Lines(listing.String()) {
		if strings.HasPrefix(line, "#media_type") && strings.HasSuffix(line, "audio\n") {
			r.SoundTracks++
		} else if strings.HasPrefix(line, "#media_type") {
			r.HasPicture = true
		}
	}
	return r, err
}

func demuxerOf(mime string, file io.ReaderAt) string {
	switch _, subtype, _ := strings.Cut(mime, "/"); subtype {
	case "aac", "aiff", "amr", "flac", "ogg", "wav":
		return subtype
	case "mp4", "quicktime", "3gpp":
		return "mov"
	case "webm", "matroska":
		return "matroska"
	case "x-ms-wma", "x-ms-wmv":
		return "asf"
	case "x-msvideo":
		return "avi"
	case "x-flv":
		return "flv"
	case "mpeg":
		if mime == media.MP3 {
			return "mp3"
		}
		var start [4]byte
		if _, err := file.ReadAt(start[:], 0); err == nil && string(start[:]) == "\x00\x00\x01\xb3" {
			return "mpegvideo" // a bare stream of pictures
		}
		return "mpeg"
	}
	return ""
}

// run has FFmpeg write to out. The options are for its input and its output.
func (r *Recording) run(ctx context.Context, out io.Writer, input []string, output ...string) error {
	r.turn.Lock()
	defer r.turn.Unlock()
	// On some systems the program shares this descriptor, including its offset.
	if _, err := r.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	var log lastWords
	watched := &watchedWriter{Writer: out}
	err := engine.Command{
		Program: "ffmpeg", File: r.file, Stdout: watched, Stderr: &log, CPU: cpuCap, Memory: memoryCap,
		Args: r.arguments(input, output),
	}.Run(ctx)
	switch {
	case watched.err != nil:
		return watched.err
	case !errors.Is(err, engine.ErrGaveUp):
		return err
	case wasInterrupted(err, log):
		return errors.New("run ffmpeg: a signal stopped it")
	}
	// Another build, or another try, may do better with the same file.
	notTheFile := regexp.MustCompile(`(?i)unknown (encoder|input format)|unrecognized option|no such filter|decod(er|ing).*(not|no decoder) found|` +
		`resource temporarily unavailable|permission denied|no such file`)
	if unknownToAll := regexp.MustCompile(`(codec|for:) none`); notTheFile.Match(log) && !unknownToAll.Match(log) {
		return fmt.Errorf("%w: this FFmpeg lacks a codec or an option, or could not run", err)
	}
	return media.Refuse(media.Corrupt, "FFmpeg cannot decode it: it is damaged, protected or too large")
}

// wasInterrupted recognises SIGTERM and SIGINT, which FFmpeg catches before it exits
// with 255. Newer versions also exit with 255 for EPERM, the error that some of
// their demuxers give for a damaged file.
func wasInterrupted(err error, log []byte) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 255 && !bytes.Contains(log, []byte("Operation not permitted"))
}

func (r *Recording) arguments(input, output []string) []string {
	return slices.Concat(
		// Each thread's stack and buffers count against the cap on memory.
		[]string{"-nostdin", "-loglevel", "error", "-filter_threads", "1", "-threads", "4", "-max_pixels", strconv.Itoa(mostPixels)},
		[]string{"-protocol_whitelist", "file", "-format_whitelist", r.demuxer, "-f", r.demuxer}, input, []string{"-i", "file:" + engine.FilePath},
		[]string{"-map_metadata", "-1", "-map_chapters", "-1", "-fflags", "+bitexact", "-threads", "1"}, output, []string{"pipe:1"})
}

// stretch returns the options that limit the input to a span.
func stretch(s media.Span) (options []string) {
	if s.From > 0 {
		options = append(options, "-ss", seconds(s.From))
	}
	if s.To > 0 {
		options = append(options, "-t", seconds(s.To-s.From))
	}
	return options
}

func seconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', 3, 64) }

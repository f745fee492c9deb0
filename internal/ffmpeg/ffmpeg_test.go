package ffmpeg_test

import (
	"bytes"
	"errors"
	"image"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/image/bmp"

	"github.com/attache/attache/internal/engine"
	"github.com/attache/attache/internal/ffmpeg"
	"github.com/attache/attache/internal/ffmpeg/ffmpegtest"
	"github.com/attache/attache/pkg/media"
)

func TestMain(m *testing.M) {
	engine.LaunchIfChild()
	os.Exit(m.Run())
}

const (
	tone = "-f lavfi -i sine=d=2 "
	// film is black, and white from its first second on.
	film = "-f lavfi -i color=black:s=176x144:d=2:r=25,drawbox=c=white:t=fill:enable='gte(t,1)' "
	step = time.Second / 2
)

func open(t *testing.T, data []byte, mime string) (*ffmpeg.Recording, error) {
	t.Helper()
	file, err := engine.Spool(bytes.NewReader(data))
	must(t, err)
	t.Cleanup(func() { file.Close() })
	return ffmpeg.Open(t.Context(), file, mime)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shades gives a letter for each thumbnail: Black or White.
func shades(t *testing.T, r *ffmpeg.Recording, span media.Span) (letters string) {
	t.Helper()
	must(t, r.Thumbnails(t.Context(), span, step, image.Pt(8, 8), func(pixels []byte) { letters += string("BW"[pixels[0]/128]) }))
	return letters
}

func TestEveryContainerGivesItsSoundAndItsPicture(t *testing.T) {
	for mime, recipe := range map[string]string{
		"audio/mpeg": "a.mp3", "audio/wav": "a.wav", "audio/aac": "a.aac", "audio/flac": "a.flac", "audio/ogg": "a.opus", "audio/mp4": "a.m4a",
		"audio/x-ms-wma": "a.wma", "audio/webm": "a.webm", "audio/matroska": "a.mka", "audio/aiff": "a.aiff",
		"video/mp4": "a.mp4 -c:v mpeg4", "video/quicktime": "a.mov -c:v mpeg4", "video/mpeg": "a.mpg", "video/webm": "a.webm -c:v libvpx",
		"video/matroska": "a.mkv -c:v mpeg4 -c:a aac", "video/x-msvideo": "a.avi", "video/x-ms-wmv": "a.wmv", "video/x-flv": "a.flv", "video/3gpp": "a.3gp -c:a aac",
	} {
		t.Run(mime, func(t *testing.T) {
			name, codecs, _ := strings.Cut(recipe, " ")
			isVideo := strings.HasPrefix(mime, "video")
			r, err := open(t, ffmpegtest.Make(t, name, tone+map[bool]string{true: film}[isVideo]+codecs), mime)
			must(t, err)
			var samples bytes.Buffer
			must(t, r.Samples(t.Context(), media.Span{}, &samples))
			if seconds := float64(samples.Len()) / 2 / ffmpeg.SampleRate; seconds < 1.8 || seconds > 2.2 || r.SoundTracks != 1 || r.HasPicture != isVideo {
				t.Errorf("%+v has %.2f s of sound", r, seconds)
			}
			if isVideo {
				if got := shades(t, r, media.Span{To: time.Minute}); !strings.HasPrefix(got, "BB") || !strings.HasSuffix(got, "W") || len(got) > 5 {
					t.Errorf("the thumbnails are %s", got)
				}
			}
		})
	}
}

func TestEveryTypeHasADemuxer(t *testing.T) {
	ffmpegtest.Make(t, "a.wav", tone)
	for _, typ := range append(media.Types(media.KindAudio), media.Types(media.KindVideo)...) {
		// FFmpeg has run, and has known the demuxer, if it gives up on the file or lists nothing.
		_, err := open(t, []byte("nothing"), typ.MIME)
		if refusal, _ := errors.AsType[*media.Refusal](err); err != nil && (refusal == nil || refusal.Code != media.Corrupt) {
			t.Errorf("%s: %v", typ.MIME, err)
		}
	}
}

// A screen recorder writes no frames while nothing moves.
func TestTheFrameAtATimeIsTheOneOnTheScreen(t *testing.T) {
	sparse := "-f lavfi -i color=black:s=160x120:d=30:r=1,drawbox=c=white:t=fill:enable='between(t,10,19)',select='not(mod(n,10))+eq(n,29)' -fps_mode vfr -c:v mpeg4"
	r, err := open(t, ffmpegtest.Make(t, "a.mp4", sparse), "video/mp4")
	must(t, err)
	if got := shades(t, r, media.Span{From: 19 * time.Second, To: 21 * time.Second}); got != "WWBB" {
		t.Errorf("the thumbnails are %s, want WWBB", got)
	}
	frame, err := r.Frame(t.Context(), 15*time.Second, step)
	must(t, err)
	picture, err := bmp.Decode(bytes.NewReader(frame))
	must(t, err)
	if red, _, _, _ := picture.At(5, 5).RGBA(); red < 0x8000 {
		t.Error("the frame at 0:15 is not the one from 0:10")
	}
	if got := shades(t, r, media.Span{From: time.Minute, To: 2 * time.Minute}); got != "" {
		t.Errorf("after the end there are the thumbnails %s", got)
	}
}

func TestAFrameIsUprightAndInItsTrueShape(t *testing.T) {
	video := ffmpegtest.Make(t, "a.mp4", film+"-vf setsar=2 -c:v mpeg4")
	// A phone that is held upright writes a quarter turn into the track's matrix.
	const one, minusOne, zero = "\x00\x01\x00\x00", "\xff\xff\x00\x00", "\x00\x00\x00\x00"
	track := bytes.Index(video, []byte("tkhd"))
	turned := append(bytes.Clone(video[:track]), bytes.Replace(video[track:], []byte(one+zero+zero+zero+one), []byte(zero+one+zero+minusOne+zero), 1)...)
	for want, data := range map[float64][]byte{352.0 / 144: video, 144.0 / 352: turned} {
		r, err := open(t, data, "video/mp4")
		must(t, err)
		frame, err := r.Frame(t.Context(), 0, step)
		must(t, err)
		size, err := bmp.DecodeConfig(bytes.NewReader(frame))
		if shape := float64(size.Width) / float64(size.Height); err != nil || shape < want*0.98 || shape > want*1.02 {
			t.Errorf("the frame is %dx%d (%v), want the shape %.2f", size.Width, size.Height, err, want)
		}
	}
}

func TestConvertedSoundHasItsRateAndNoTags(t *testing.T) {
	r, err := open(t, ffmpegtest.Make(t, "a.m4a", "-f lavfi -i sine=d=20 -metadata location=+48.8577+002.2950/ -metadata title=Paris"), "audio/mp4")
	must(t, err)
	for _, to := range media.SoundEncodings() {
		sound, err := r.Convert(t.Context(), media.Span{From: 5 * time.Second, To: 15 * time.Second}, to)
		must(t, err)
		if seconds := float64(len(sound)) / float64(to.BytesPerSecond); seconds < 9.9 || seconds > 10.3 {
			t.Errorf("%v: the size is that of %.2f s", to, seconds)
		}
		if bytes.Contains(sound, []byte("48.8577")) || bytes.Contains(sound, []byte("Paris")) {
			t.Errorf("%v has the file's tags", to)
		}
		if again, err := open(t, sound, to.MIME); err != nil || again.SoundTracks != 1 {
			t.Errorf("%v cannot be read: %v", to, err)
		}
	}
}

func TestAFaultOfTheWriterIsNotTheFiles(t *testing.T) {
	r, err := open(t, ffmpegtest.Make(t, "a.wav", "-f lavfi -i sine=d=60"), "audio/wav")
	must(t, err)
	closed, err := os.Open(os.DevNull)
	must(t, err)
	closed.Close()
	if err := r.Samples(t.Context(), media.Span{}, closed); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// A service manager that stops the server signals each of its processes.
func TestASignalIsNotTheFilesFault(t *testing.T) {
	if _, err := exec.LookPath("pgrep"); err != nil {
		t.Skip("pgrep is not installed")
	}
	r, err := open(t, ffmpegtest.Make(t, "a.wav", "-f lavfi -i sine=d=60"), "audio/wav")
	must(t, err)
	// FFmpeg catches the first two. SIGHUP is of no use here, since nohup makes FFmpeg ignore it.
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGKILL} {
		// FFmpeg is still running at its first write, since the rest does not fit the pipe.
		stop := sync.OnceValue(func() error {
			child, _ := exec.Command("pgrep", "-P", strconv.Itoa(os.Getpid()), "ffmpeg").Output()
			pid, err := strconv.Atoi(strings.TrimSpace(string(child)))
			if err != nil {
				return err
			}
			return syscall.Kill(pid, signal)
		})
		err := r.Samples(t.Context(), media.Span{}, writerFunc(func(p []byte) (int, error) { return len(p), stop() }))
		must(t, stop())
		if _, refused := errors.AsType[*media.Refusal](err); refused || err == nil {
			t.Errorf("after the signal %q, got %v", signal, err)
		}
	}
}

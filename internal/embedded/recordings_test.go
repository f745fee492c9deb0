package embedded_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/jpeg"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/attache/attache/internal/e2e"
	"github.com/attache/attache/internal/ffmpeg/ffmpegtest"
	"github.com/attache/attache/internal/servetest"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

const takesOnlyText = "ollama/llama3.2"

// beeps is a sound with a beep in the first second of every twenty.
func beeps(seconds int) string {
	return fmt.Sprintf("-f lavfi -i sine=d=%d:r=16000,volume='lt(mod(t,20),1)':eval=frame ", seconds)
}

// listener is a speech endpoint that hears "Beep." wherever a sound starts.
type listener struct {
	*httptest.Server
	mu    sync.Mutex
	heard [][]byte
	// before, if set, sees each file first, and gives a status to fail with or 0.
	before func(file []byte) int
}

func newListener(t *testing.T, before func([]byte) int) *listener {
	l := &listener{before: before}
	l.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		part, _, err := r.FormFile("file")
		if err != nil || r.Header.Get("Authorization") != "Bearer speech-key" {
			http.Error(w, "no file or no key", http.StatusBadRequest)
			return
		}
		file, _ := io.ReadAll(part)
		if l.before != nil {
			if status := l.before(file); status != 0 {
				w.WriteHeader(status)
				return
			}
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		l.heard = append(l.heard, file)
		_ = json.NewEncoder(w).Encode(map[string]any{"text": "Beep.", "segments": beepsIn(file)})
	}))
	t.Cleanup(l.Close)
	return l
}

func beepsIn(wav []byte) (segments []map[string]any) {
	const header, second = 44, 32_000
	for i, last := header, -second; bytes.HasPrefix(wav, []byte("RIFF")) && i+1 < len(wav); i += 2 {
		if int16(binary.LittleEndian.Uint16(wav[i:])) > 1000 {
			if at := float64(i-header)/second + 0.1; i-last > second {
				segments = append(segments, map[string]any{"start": at, "end": at + 1, "text": "Beep."})
			}
			last = i
		}
	}
	return segments
}

func (l *listener) calls() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.heard)
}

func (l *listener) env(more ...string) []string {
	return append(more, "ATTACHE_TRANSCRIBE_URL="+l.URL, "ATTACHE_TRANSCRIBE_API_KEY=speech-key")
}

// sentAs is what a model gets of a file, or of a read of it.
func sentAs(user e2e.Caller, model, id string, read map[string]any) (wire.Item, e2e.Content) {
	user.T.Helper()
	req := e2e.Request(id)
	if req.Model = model; read != nil {
		req.Refs = append(req.Refs, wire.Ref{ID: id, Turn: 2, Read: read})
	}
	items := e2e.Decode[wire.Expansion](expandUntil(user, req, http.StatusConflict), http.StatusOK).Items
	return items[len(items)-1], e2e.Open(user.T, items[len(items)-1])
}

func wantWords(t testing.TB, text string, words ...string) {
	t.Helper()
	for _, w := range words {
		if !strings.Contains(text, w) {
			t.Errorf("%q is not in:\n%s", w, text)
		}
	}
}

func beepLines(from, to time.Duration) (lines string) {
	for at := from * time.Second; at < to*time.Second; at += 20 * time.Second {
		lines += "[" + media.Clock(at) + "] Beep.\n"
	}
	return lines
}

func TestARecordingIsTranscribedOnceAndErasedWithItsUser(t *testing.T) {
	t.Parallel()
	begin := make(chan struct{})
	endpoint := newListener(t, func([]byte) int { <-begin; return 0 })
	memo := ffmpegtest.Make(t, "memo.opus", beeps(300)+"-compression_level 0")
	server := servetest.Start(t, servetest.Options{Env: endpoint.env(servetest.WithEngines(t, "ffmpeg"))})
	user := target(server).NewUser(t)

	id := user.Send(wire.CreateRequest{Name: "memo.opus", Model: takesOnlyText}, memo).ID
	if working := e2e.Decode[wire.Attachment](user.Get(id), http.StatusOK).Working; !slices.Equal(working, []wire.Activity{wire.Transcribing}) {
		t.Errorf("after its upload the record shows %v", working)
	}
	close(begin)
	item, content := sentAs(user, takesOnlyText, id, nil)
	wantWords(t, content.Text, "transcribed by a machine", ">\n"+beepLines(0, 300))
	wantWords(t, item.Reason, "The recording itself is not included", "transcribed by a machine")

	_, content = sentAs(user, takesOnlyText, id, map[string]any{"time": "2:00-3:00"})
	wantWords(t, content.Text, "only the part 2:00-3:00", ">\n"+beepLines(120, 180)+"\n</file>")
	_, content = sentAs(user, e2e.Claude, id, map[string]any{"find": "4:20"})
	wantWords(t, content.Text, "14", "[4:20] Beep.")
	_, content = sentAs(user, e2e.Claude, id, map[string]any{"search": "beep"})
	wantWords(t, content.Text, "] Beep.", "transcribed by a machine")

	objects, calls := storedObjects(t, server.Dir), endpoint.calls()
	if again, _ := sentAs(user, takesOnlyText, id, nil); !slices.EqualFunc(again.Parts, item.Parts, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }) {
		t.Error("a second expand gives other bytes")
	}
	if calls > 4 || endpoint.calls() != calls || !slices.Equal(objects, storedObjects(t, server.Dir)) {
		t.Errorf("five minutes took %d calls and then %d, or a second expand stored something", calls, endpoint.calls())
	}
	erase(t, server, user)
}

func erase(t *testing.T, server *servetest.Server, user e2e.Caller) {
	t.Helper()
	if status := user.Call("DELETE", "/v1/user", nil).Status; status >= 300 {
		t.Fatalf("erasing the user gave %d", status)
	}
	pruneIn(t, server, 2*day, nil, "--dry-run=false")
	wantNothingStored(t, server.Dir, user.User)
}

func TestAfterACrashOnlyTheUnfinishedClipIsSent(t *testing.T) {
	t.Parallel()
	var arrived atomic.Int32
	crashed := make(chan struct{})
	endpoint := newListener(t, func([]byte) int {
		if arrived.Add(1) == 3 {
			<-crashed
			return http.StatusBadGateway
		}
		return 0
	})
	memo := ffmpegtest.Make(t, "memo.flac", beeps(245))
	env := endpoint.env(servetest.WithEngines(t, "ffmpeg"))
	server := servetest.Start(t, servetest.Options{Env: env})
	user := target(server).NewUser(t)
	id := user.Send(wire.CreateRequest{Name: "memo.flac", Model: takesOnlyText}, memo).ID
	for giveUp := time.Now().Add(time.Minute); (countStored(t, server, "/piece-") < 2 || arrived.Load() < 3) && time.Now().Before(giveUp); {
		time.Sleep(20 * time.Millisecond)
	}
	server.Kill()
	close(crashed)

	servetest.Start(t, servetest.Options{Addr: server.Addr(), Dir: server.Dir, Env: env})
	if _, content := sentAs(user, takesOnlyText, id, nil); !strings.Contains(content.Text, beepLines(0, 245)) || endpoint.calls() != 3 {
		t.Errorf("three clips took %d calls, and gave:\n%s", endpoint.calls(), content.Text)
	}
}

func TestAnOutageGivesANoteAndDoesNotMarkTheFile(t *testing.T) {
	t.Parallel()
	down := newListener(t, func([]byte) int { return http.StatusServiceUnavailable })
	server := servetest.Start(t, servetest.Options{Env: down.env()})
	user := target(server).NewUser(t)
	id := user.Upload("memo.wav", recording(8000, 1)).ID
	if item, _ := sentAs(user, takesOnlyText, id, nil); item.As != wire.AsNote || !strings.Contains(item.Reason, "a later turn will try again") {
		t.Errorf("it goes as %s: %s", item.As, item.Reason)
	}
	if countStored(t, server, "/rendition-") > 0 {
		t.Error("the outage was stored as an outcome")
	}
}

func countStored(t *testing.T, server *servetest.Server, part string) int {
	return len(slices.DeleteFunc(storedObjects(t, server.Dir), func(path string) bool { return !strings.Contains(path, part) }))
}

func TestWithoutFFmpegASmallFileIsSentWholeButForItsLocation(t *testing.T) {
	t.Parallel()
	memo := ffmpegtest.Make(t, "memo.m4a", beeps(2)+"-metadata location=+48.8577+002.2950/ -movflags use_metadata_tags")
	endpoint := newListener(t, nil)
	user := target(servetest.Start(t, servetest.Options{Env: endpoint.env()})).NewUser(t)
	_, content := sentAs(user, takesOnlyText, user.Upload("memo.m4a", memo).ID, nil)
	wantWords(t, content.Text, "[0:00] Beep.")
	if place := []byte("48.8577"); !bytes.Contains(memo, place) || endpoint.calls() != 1 || len(endpoint.heard[0]) != len(memo) || bytes.Contains(endpoint.heard[0], place) {
		t.Error("the endpoint did not get the file without its location, once")
	}
}

func TestSoundIsConvertedForAModelThatTakesAnotherType(t *testing.T) {
	t.Parallel()
	memo := ffmpegtest.Make(t, "memo.webm", beeps(30)+"-metadata location=+48.8577+002.2950/ -live 1")
	user := target(servetest.Start(t, servetest.Options{Env: []string{servetest.WithEngines(t, "ffmpeg")}})).NewUser(t)
	id := user.Upload("memo.webm", memo).ID
	for _, model := range []string{"openai/gpt-audio", "gemini/gemini-2.5-flash"} {
		item, content := sentAs(user, model, id, nil)
		if wantWords(t, item.Reason, "converted to an MP3"); item.As != wire.AsNative || len(content.Media) != 1 || bytes.Contains(content.Media[0], []byte("48.8577")) {
			t.Fatalf("%s gets it as %s, in %d parts, or with its location", model, item.As, len(content.Media))
		}
		if sent := user.Upload("sent", content.Media[0]); sent.MIME != media.MP3 || sent.Seconds < 29.9 || sent.Seconds > 30.3 {
			t.Errorf("%s gets %v s of %s", model, sent.Seconds, sent.MIME)
		}
	}
	if item, _ := sentAs(user, "openai/gpt-audio", id, map[string]any{"time": "0:10-0:20"}); item.Coverage != "10s" {
		t.Errorf("a read of ten seconds gives %q: %s", item.Coverage, item.Reason)
	}
}

// screenRecording shows 24 pages for 9 seconds each, and an error from 2:59 to 3:02,
// which is where two stretches of the scan meet.
func screenRecording(t *testing.T) []byte {
	parsed, _ := opentype.Parse(goregular.TTF)
	face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 15, DPI: 72})
	dir, script := t.TempDir(), ""
	show := func(page int, seconds int, message string) {
		screen := image.NewRGBA(image.Rect(0, 0, 960, 540))
		draw.Draw(screen, screen.Rect, image.White, image.Point{}, draw.Src)
		for row := range 12 {
			line := strings.Repeat([]string{"harbour ", "ferry timetable ", "tickets on board ", "tide ", "cargo manifest "}[(page+row*page/5+row)%5], 2+(page+row)%4)
			(&font.Drawer{Dst: screen, Src: image.Black, Face: face, Dot: fixed.P(40+page*3, 40+30*row)}).DrawString(line)
		}
		(&font.Drawer{Dst: screen, Src: image.NewUniform(color.Gray{Y: 60}), Face: face, Dot: fixed.P(640, 510)}).DrawString(message)
		var data bytes.Buffer
		path := filepath.Join(dir, fmt.Sprint(len(script), ".png"))
		if err := png.Encode(&data, screen); err != nil || os.WriteFile(path, data.Bytes(), 0o600) != nil {
			t.Fatal("cannot write a picture")
		}
		script += fmt.Sprintf("file %s\nduration %d\n", path, seconds)
	}
	for page := range 24 {
		if page != 19 {
			show(page, 9, "")
			continue
		}
		show(page, 8, "")
		show(page, 3, "Error 4417: payment was declined")
		show(page, 3, "")
	}
	if err := os.WriteFile(filepath.Join(dir, "script"), []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	return ffmpegtest.Make(t, "screen.mp4", "-f concat -safe 0 -i "+dir+"/script "+beeps(210)+"-vf fps=2 -c:v mpeg4 -q:v 3 -g 40")
}

func showsTheError(t *testing.T, frames [][]byte) (shows []bool) {
	for _, frame := range frames {
		picture, _, err := image.Decode(bytes.NewReader(frame))
		if err != nil {
			t.Fatal(err)
		}
		dark := 0
		for x := 640; x < 860; x++ {
			if red, _, _, _ := picture.At(x, 505).RGBA(); red < 0xa000 {
				dark++
			}
		}
		shows = append(shows, dark > 10)
	}
	return shows
}

func TestAnErrorThatShowsForThreeSecondsReachesEveryModel(t *testing.T) {
	t.Parallel()
	engines := servetest.WithEngines(t, "ffmpeg", "tesseract")
	server := servetest.Start(t, servetest.Options{Env: newListener(t, nil).env(engines)})
	user := target(server).NewUser(t)
	id := user.Upload("screen.mp4", screenRecording(t)).ID

	for _, read := range []map[string]any{nil, {"time": "2:55-3:05"}} {
		item, content := sentAs(user, e2e.Claude, id, read)
		times := regexp.MustCompile(`\[Frame at (.*)\]`).FindAllStringSubmatch(content.Text, -1)
		i := slices.Index(showsTheError(t, content.Media), true)
		if item.As != wire.AsFrames || len(times) != len(content.Media) || len(times) > media.MostFrames || i < 0 || times[i][1] < "2:59" || times[i][1] >= "3:02" {
			t.Fatalf("the error is in frame %d of %v, sent as %s: %s", i, times, item.As, item.Reason)
		}
		wantWords(t, content.Text, "[3:00] Beep.", "chosen where the picture changes", "transcribed by a machine")
	}

	item, content := sentAs(user, takesOnlyText, id, nil)
	wantWords(t, item.Reason, "The video itself is not included", "by OCR", "transcribed by a machine")
	if !regexp.MustCompile(`(?s)\[2:40\] Beep.*\] On screen: [^\n]*Error 4417: payment was declined.*\[3:20\] Beep`).MatchString(content.Text) {
		t.Errorf("the error is not in its place:\n%s", content.Text)
	}
	erase(t, server, user)
}

func TestDamagedSilentAndOverlongRecordingsSayWhatIsMissing(t *testing.T) {
	t.Parallel()
	endpoint := newListener(t, nil)
	user := target(servetest.Start(t, servetest.Options{Env: endpoint.env(servetest.WithEngines(t, "ffmpeg"), "ATTACHE_DAILY_MINUTES=1")})).NewUser(t)
	const damagedWithNoLength = `-f lavfi -i sine=d=9 -bsf:a noise=amount='if(gte(n\,10),300,0)' -seekable 0`
	unknownCodec := bytes.ReplaceAll(ffmpegtest.Make(t, "a.m4a", beeps(2)), []byte("esds"), []byte("free"))
	for _, c := range []struct {
		data   []byte
		reason string
	}{
		{ffmpegtest.Make(t, "a.mp3", "-f lavfi -i anullsrc=d=5"), "no speech was found in it"},
		{ffmpegtest.Make(t, "a.mp4", "-f lavfi -i color=d=1 -c:v mpeg4"), "There is no transcript of it, because it has no sound"},
		{ffmpegtest.Make(t, "a.mka", beeps(2)+beeps(2)+"-map 0 -map 1 -c flac"), "Only the first of its 2 sound tracks"},
		{ffmpegtest.Make(t, "a.mp4", beeps(2)+"-f lavfi -i color=d=9 -c:v mpeg4"), "Its sound ends, or cannot be decoded, after 0:02"},
		{ffmpegtest.Make(t, "a.mp4", "-f lavfi -i color=s=16x16:r=1/1000:d=44000 -c:v mjpeg"), "it is longer than 12 hours"},
		{ffmpegtest.Make(t, "a.flac", damagedWithNoLength), "The end of its sound cannot be decoded"},
		{ffmpegtest.Make(t, "a.flac", beeps(110)), "daily limit"},
		{bytes.ReplaceAll(unknownCodec, []byte("mp4a"), []byte("zzzz")), "FFmpeg cannot decode it"},
	} {
		item, content := sentAs(user, e2e.Claude, user.Upload("file", c.data).ID, nil)
		wantWords(t, item.Reason, c.reason)
		wantWords(t, content.Text, c.reason)
	}
	if endpoint.calls() != 3 {
		t.Errorf("the endpoint had %d calls, and only three files are to be heard", endpoint.calls())
	}
}

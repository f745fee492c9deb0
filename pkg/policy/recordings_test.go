package policy_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/internal/fixture"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy"
	"github.com/attache/attache/pkg/policy/offer"
	"github.com/attache/attache/pkg/wire"
)

const hears = "openai/gpt-audio"

var (
	withFFmpeg = []media.Form{media.FormSound, media.FormFrames}
	withSpeech = []media.Form{media.FormTranscript}
	withBoth   = slices.Concat(withFFmpeg, withSpeech)
	withAll    = append(slices.Clone(withBoth), media.FormOCR)
)

func recordingChat(t *testing.T, model string, engines []media.Form) *chat {
	c := newChat(t, model)
	c.env.Tasks = engines
	return c
}

func TestARecordingGoesInTheBestWayThatTheEnginesAllow(t *testing.T) {
	for _, test := range []struct {
		model, mime string
		size        int64
		engines     []media.Form
		as          wire.As
		reason      string
		tasks       int
	}{
		{hears, media.MP3, 1e6, withAll, wire.AsNative, "", 0},
		{gemini, "video/mp4", 1e6, withAll, wire.AsNative, "", 0},
		{hears, "audio/mp4", 1e6, withAll, wire.AsNative, "converted to an MP3 recording with one channel, because this model does not take audio in this format", 1},
		{hears, media.WAV, 1e8, withAll, wire.AsNative, "converted to an MP3 recording with one channel, because it is over this request's limit", 1},
		{hears, "audio/mp4", 1e6, withSpeech, wire.AsText, "transcribed by a machine", 1},
		{hears, "audio/mp4", 1e6, nil, wire.AsNote, "only .mp3, .wav, and the service needs FFmpeg to convert it (see attache doctor).", 0},
		{haiku, "audio/mp4", 1e6, withFFmpeg, wire.AsNote, "does not take audio, and the service needs a speech service to transcribe it", 0},
		{haiku, "audio/mp4", 1e8, withSpeech, wire.AsNote, "needs FFmpeg to transcribe a file of this size or type", 0},
		{haiku, "video/mp4", 2e9, withAll, wire.AsFrames, "It is shown in 13 frames", 2},
		{haiku, "video/mp4", 1e6, withFFmpeg, wire.AsFrames, "There is no transcript of it, because the service needs a speech service", 1},
		{haiku, "video/mp4", 1e6, withSpeech, wire.AsText, "The video's picture is not included, because the service needs FFmpeg", 1},
		{haiku, "video/mp4", 1e6, nil, wire.AsNote, "the service needs FFmpeg and a speech service", 0},
		{textOnly, "video/mp4", 1e6, withAll, wire.AsText, `The lines marked "On screen"`, 3},
		{textOnly, "video/mp4", 1e6, withBoth, wire.AsText, "needs FFmpeg and Tesseract to read its frames", 1},
	} {
		c := recordingChat(t, test.model, test.engines)
		id := c.Recording("talk", test.mime, 60, test.size)
		item := c.attach(id).last()
		if item.As != test.as || !strings.Contains(item.Reason, test.reason) || test.reason == "" && item.Reason != "" || len(c.Ran) != test.tasks {
			t.Errorf("%+v: it goes as %s after %d tasks: %s", test, item.As, len(c.Ran), item.Reason)
		}
		// A record tells the same before any work is done, and lists that work.
		target, _ := load(t, "").Target(test.model, nil, "")
		foreseen, tasks := policy.Delivery(target, false, c.Files[id], c.env, offer.Outcomes{})
		if refused := policy.Refusal(target, c.Files[id], c.env) != nil; foreseen.As != test.as || len(tasks) != min(test.tasks, 2) || refused != (test.as == wire.AsNote) {
			t.Errorf("%+v: it is foreseen as %s with %d tasks (refused: %t)", test, foreseen.As, len(tasks), refused)
		}
	}
}

func TestAVideoIsItsFramesInOrderAndThenItsTranscript(t *testing.T) {
	c := recordingChat(t, haiku, withAll)
	c.ReadTool = true
	id := c.Recording("demo.mp4", "video/mp4", 7, 1e6)
	wantTold(t, c.attach(id).last(),
		`[Video "demo.mp4" (id att_0), 7s. The video itself is not included, because this model does not take video. It is shown in 2 frames, chosen where the picture changes. To look closer at a part, call read_attachment with "time".]`,
		"[Frame at 0:00]", "{image}", "[Frame at 0:05]", "{image}",
		`[Its speech was transcribed by a machine, and may have mistakes and gaps. Each line starts with its time. Speakers, tone and other sounds are not marked.]`,
		`<file name="demo.mp4" id="att_0">`, "{text}", "</file>")
}

func TestTheMostTellingFramesStayWhenRoomIsShort(t *testing.T) {
	c := recordingChat(t, haiku, withAll)
	c.Limits = &wire.Limits{Images: new(2)}
	item := c.attach(c.Recording("demo.mp4", "video/mp4", 60, 1e6)).last()
	if text := told(item); strings.Count(text, "{image}") != 2 || !strings.Contains(text, "[Frame at 1:00]") || !strings.Contains(item.Reason, "Other frames are left out, because it is over this request's limit of 2 images") {
		t.Errorf("the model gets:\n%s", text)
	}
	// Ten hours of speech leave room for frames.
	c = recordingChat(t, haiku, withAll)
	item = c.attach(c.Recording("day.mp4", "video/mp4", 36_000, 1e9)).last()
	if item.As != wire.AsFrames || !strings.Contains(item.Reason, "Cut here") {
		t.Errorf("it goes as %s: %s", item.As, item.Reason)
	}
}

func TestReadsOfARecording(t *testing.T) {
	for _, test := range []struct {
		model, mime string
		args        map[string]any
		want        string
	}{
		{gemini, "video/mp4", map[string]any{"time": "1:30-1:40"}, "[Frame at 1:35]"},
		{haiku, "video/mp4", map[string]any{"time": 90, "as": "image"}, "only the part 1:30-1:35"},
		{haiku, "video/mp4", map[string]any{"time": "1m30s – 2:00.5"}, "only the part 1:30-2:00.5"},
		{haiku, "audio/mp4", map[string]any{"time": "9:00-"}, "only the part 9:00-10:00"},
		{hears, media.MP3, map[string]any{"time": "1:00-1:20"}, `Recording "talk" (id att_0), 20s.`},
		{hears, media.MP3, map[string]any{"lines": "2-3"}, "only lines 2-3 of 61"},
		{textOnly, "video/mp4", map[string]any{"time": "0:00-0:20", "lines": "2"}, "only line 2 of 18"},
		{haiku, "audio/mp4", map[string]any{"time": "10:00-11:00"}, `time must be one range within "0:00-10:00"`},
		{haiku, "audio/mp4", map[string]any{"time": "2:00-1:00", "find": "x"}, "time must be one range"},
		{haiku, "audio/mp4", map[string]any{"time": "1:2:3:4"}, "time must be one range"},
		{haiku, "audio/mp4", map[string]any{"time": "99999999999999999999"}, "time must be one range"},
		{haiku, "audio/mp4", map[string]any{"pages": "1"}, "it takes time"},
	} {
		c := recordingChat(t, test.model, withAll)
		c.ReadTool = true
		id := c.Recording("talk", test.mime, 600, 1e6)
		if text := told(c.attach(id).read(id, test.args)); !strings.Contains(text, test.want) {
			t.Errorf("%+v gives:\n%s", test, text)
		}
	}
}

func TestNothingIsMadeOfARecordingUntilItIsReadOnDemand(t *testing.T) {
	c := recordingChat(t, haiku, withAll)
	c.Mode = wire.ModeOnDemand
	id := c.Recording("demo.mp4", "video/mp4", 60, 1e6)
	if item := c.attach(id).last(); item.ReasonCode != wire.ReasonOnDemand || len(c.Ran) > 0 {
		t.Errorf("after %d tasks: %s", len(c.Ran), item.Reason)
	}
	if item := c.read(id, map[string]any{}); item.As != wire.AsFrames {
		t.Errorf("a read gives %s: %s", item.As, item.Reason)
	}
}

func TestOnlyAFewRecordingsOfAnArchiveAreTranscribedUnasked(t *testing.T) {
	c := recordingChat(t, textOnly, withAll)
	var songs []string
	for i := range 12 {
		songs = append(songs, c.Recording(strconv.Itoa(i)+".mp3", media.MP3, 20, 1e5))
	}
	id := c.Archive("album.zip", 0, songs...)
	if item := c.attach(id).last(); len(c.Ran) != 5 || !strings.Contains(item.Reason, "no more than 5 recordings") {
		t.Errorf("after %d tasks: %s", len(c.Ran), item.Reason)
	}
	if item := c.read(id, map[string]any{"member": "11.mp3"}); !strings.Contains(item.Reason, "transcribed by a machine") {
		t.Errorf("a read of the last gives %s: %s", item.As, item.Reason)
	}
}

func TestARecordingWithoutWordsSaysSo(t *testing.T) {
	c := recordingChat(t, textOnly, withAll)
	item := c.attach(c.Recording(fixture.Wordless, "video/mp4", 60, 1e6)).last()
	if want := "OCR found no legible words in its frames, and no speech was found in it"; item.As != wire.AsNote || !strings.Contains(item.Reason, want) {
		t.Errorf("it goes as %s: %s", item.As, item.Reason)
	}
}

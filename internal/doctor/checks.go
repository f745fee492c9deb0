package doctor

import (
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/attache/attache/internal/config"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

//go:embed samples/*.png samples/*.mp? samples/*.zip samples/notice.*
var ownSamples embed.FS

// word is written or spoken in each of those samples.
const word = "harbour"

// Only the models' profiles are used. No model is called.
const (
	takesAll    = "gemini/gemini-2.5-pro"
	takesImages = "anthropic/claude-sonnet-4-6"
	takesText   = "ollama/llama3.1"
)

// check is one sample, the model to expand it for, and the result to expect.
type check struct {
	name, sample, model string
	read                map[string]any
	passes              func(wire.Item) bool
	// lacks and toGet are set for an optional engine. lacks recognises the answer of a service
	// without the engine, and toGet says how to add it.
	lacks func(wire.Item) bool
	toGet string
}

func checks() []check {
	return []check{
		{name: "image", sample: "photo.jpg", model: takesImages, passes: goesAs(wire.AsNative)},
		{name: "PDF", sample: "report.pdf", model: takesImages, read: map[string]any{"pages": "1", "as": "image"}, passes: goesAs(wire.AsPageImages)},
		{name: "Office", sample: "notice.docx", model: takesText, passes: holds(word)},
		{name: "text", sample: "notice.txt", model: takesText, passes: holds(word)},
		{name: "archive", sample: "bundle.zip", model: takesText, passes: holds(word)},
		{name: "audio", sample: "memo.mp3", model: takesAll, passes: goesAs(wire.AsNative)},
		{name: "video", sample: "clip.mp4", model: takesAll, passes: goesAs(wire.AsNative)},
		{
			name: "OCR", sample: "sign.png", model: takesText, passes: holds("by OCR", word),
			lacks: needs("Tesseract"), toGet: "OCR needs Tesseract. " + install("tesseract-ocr", config.Tesseract),
		},
		{
			name: "frames", sample: "clip.mp4", model: takesImages, passes: goesAs(wire.AsFrames),
			lacks: needs(wording.FFmpeg), toGet: "Video frames need FFmpeg, which also converts audio. " + install("ffmpeg", config.FFmpeg),
		},
		{
			name: "speech", sample: "memo.mp3", model: takesText, passes: goesAs(wire.AsText),
			lacks: needs(wording.SpeechService), toGet: "Set transcribe_url to an OpenAI-compatible endpoint or, on AWS, amazon_transcribe to true.",
		},
		{
			name: "describer", sample: "photo.jpg", model: takesText, passes: holds(`origin="description"`),
			lacks: func(item wire.Item) bool { return !strings.Contains(item.Reason, "no description") },
			toGet: "Set describe_model to have pictures described for text-only models.",
		},
	}
}

func install(debianPackage, program string) string {
	return fmt.Sprintf(`Run "make engines", "apt-get install %s" or "brew install %s", have it on PATH, and start the server again. `+
		`On AWS, add %[2]s to the setting engines.`, debianPackage, program)
}

func goesAs(form wire.As) func(wire.Item) bool {
	return func(item wire.Item) bool { return item.As == form }
}

func holds(texts ...string) func(wire.Item) bool {
	return func(item wire.Item) bool {
		parts, _ := json.Marshal(item.Parts) // they were decoded from JSON
		unquoted := strings.ReplaceAll(string(parts), `\"`, `"`)
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(unquoted, text) })
	}
}

// needs recognises the reason that the service gives when it lacks an engine.
func needs(engine string) func(wire.Item) bool {
	return func(item wire.Item) bool { return strings.Contains(item.Reason, "needs "+engine) }
}

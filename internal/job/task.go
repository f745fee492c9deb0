package job

import (
	"fmt"
	"time"

	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// Engine is what does a task's work.
type Engine int

// The engines.
const (
	// Decoders work in the sandbox.
	Decoders Engine = iota + 1
	// GeminiFiles is Gemini's Files API.
	GeminiFiles
	// Recordings are FFmpeg and the speech service.
	Recordings
	// OCR is Tesseract.
	OCR
	// Describer is the model that describe_model names.
	Describer
)

// Method says how the tasks of one form are done.
type Method struct {
	Engine Engine
	// Work names such a task in a message.
	Work string
	// Remote marks work that streams the file to a service and mostly waits.
	// It takes a lease from its first try.
	Remote bool
	// Activity marks an engine's work. Such work starts at upload, shows in the file's record,
	// and holds up a turn only for a short while.
	Activity wire.Activity
	// Lasts is how long an outcome stays valid. Zero means for ever.
	Lasts time.Duration
}

// MethodOf fails with ErrMalformed for a form that nothing makes.
func MethodOf(form media.Form) (Method, error) {
	switch form {
	case media.FormImage, media.FormPageImages, media.FormPDF, media.FormExcerpt, media.FormInner, media.FormFacts,
		media.FormSearch, media.FormBookmarks, media.FormCollection, media.FormTables, media.FormSQL:
		return Method{Engine: Decoders, Work: "making a view of the file"}, nil
	case media.FormOCR:
		return Method{Engine: OCR, Work: "reading the text in its pictures", Activity: wire.ReadingText}, nil
	case media.FormDescription:
		return Method{Engine: Describer, Work: "describing its pictures", Activity: wire.Describing, Remote: true}, nil
	case media.FormTranscript:
		return Method{Engine: Recordings, Work: "transcribing it", Activity: wire.Transcribing, Remote: true}, nil
	case media.FormSound:
		return Method{Engine: Recordings, Work: "converting it", Activity: wire.Converting}, nil
	case media.FormFrames:
		return Method{Engine: Recordings, Work: "taking frames from it", Activity: wire.Converting}, nil
	case media.FormScreenText:
		return Method{Engine: Recordings, Work: "reading the text in its frames", Activity: wire.ReadingText}, nil
	case media.FormTimeline:
		return Method{Engine: Recordings, Work: "making a view of the file"}, nil
	case media.FormUpload:
		// Gemini keeps a file for 48 hours. The last hour is a safety margin.
		return Method{Engine: GeminiFiles, Work: "sending the file to Gemini", Remote: true, Lasts: 47 * time.Hour}, nil
	}
	return Method{}, fmt.Errorf("%w: unknown form %.40q", ErrMalformed, form)
}

// Current sets a rendition's Period to the period that contains now. An outcome is stored
// only once, so an outcome that expires is replaced under a new name.
func (m Method) Current(r media.Rendition, bundle string, now time.Time) media.Rendition {
	if m.Lasts > 0 {
		r.Period = int(now.Sub(ledger.TimeOf(bundle)) / m.Lasts)
	}
	return r
}

// Task converts a rendition to a ledger.Task.
func (m Method) Task(r media.Rendition, bundle string) ledger.Task {
	task := ledger.Task{Bundle: bundle, Name: store.RenditionName(r), Lease: ledger.LeaseLife, Quick: true, Activity: m.Activity}
	if m.Activity != "" {
		task.Lease, task.Quick = ledger.EngineLease, false
	} else if m.Remote {
		task.Lease, task.Quick = ledger.LongestRun, false
	}
	return task
}

package job

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/attache/attache/internal/config"
	"github.com/attache/attache/internal/gemini"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/internal/observe"
	"github.com/attache/attache/internal/store"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy"
	"github.com/attache/attache/pkg/policy/offer"
	"github.com/attache/attache/pkg/policy/profile"
	"github.com/attache/attache/pkg/policy/wording"
)

// Deps are the dependencies that all the jobs share.
type Deps struct {
	Settings  config.Settings
	Catalogue *profile.Catalogue
	Records   *store.Records
	Objects   store.Objects
	// Runner is nil in the process function.
	Runner Runner
	// Gemini is nil unless a key is configured. Only process and prune call it.
	Gemini *gemini.Files
	// SpeechJobs is set only in process and prune, for Amazon Transcribe.
	SpeechJobs SpeechJobs
	observe.Observer
}

// Env tells the plan what this deployment can do.
func (d Deps) Env() offer.Env {
	env := offer.Env{TextChars: d.Settings.TextChars, Converter: d.Settings.ConverterURL != "", OCRLanguages: d.Settings.OCRLanguages, OCRPages: d.Settings.OCRPages}
	if d.Settings.DescribeModel != "" {
		env.Tasks = append(env.Tasks, media.FormDescription)
	}
	if d.Settings.Has(config.Tesseract) {
		env.Tasks = append(env.Tasks, media.FormOCR)
	}
	if d.Settings.Has(config.FFmpeg) {
		env.Tasks = append(env.Tasks, media.FormSound, media.FormFrames)
	}
	if d.Settings.TranscribeURL != "" || d.Settings.AmazonTranscribe {
		env.Tasks = append(env.Tasks, media.FormTranscript)
	}
	if d.Gemini != nil {
		env.Tasks = append(env.Tasks, media.FormUpload)
	}
	return env
}

// Judge is the ledger.Judge that checks a pending file against the settings, and against the
// models that it was uploaded for.
func (d Deps) Judge(f *ledger.File, facts media.Facts) *media.Refusal {
	if refusal := d.Settings.Media.Narrow(0, f.Pending.Kinds).Admit(facts.Kind, f.Size); refusal != nil {
		return refusal
	}
	models := f.Pending.Models
	if len(models) == 0 {
		return nil
	}
	target, err := d.Catalogue.Target(models[0], models[1:], "")
	if err != nil {
		return nil // the profiles changed since the upload began; expand will decide
	}
	return policy.Refusal(target, planFile(f, ledger.Content{Facts: facts}), d.Env())
}

// PlanFile converts a file's record to the input of the plan. Only a file with figures or
// members costs a read of the bucket.
func (d Deps) PlanFile(ctx context.Context, user ledger.UserID, f *ledger.File) (offer.File, error) {
	file := offer.File{ID: f.ID, Name: f.Name}
	switch {
	case !d.Settings.Enabled:
		file.Absence = wording.SwitchedOff
	case f.Content != nil:
		return d.withContents(ctx, store.Place{User: user, Bundle: f.Content.Bundle}, planFile(f, *f.Content))
	case f.Refusal != nil:
		file.Absence = wording.Rejected(f.Refusal)
	default:
		file.Absence = wording.NotUploaded
	}
	return file, nil
}

func (d Deps) withContents(ctx context.Context, place store.Place, file offer.File) (offer.File, error) {
	if file.Facts.Contents == nil {
		return file, nil
	}
	data, err := store.ReadObject(ctx, d.Objects, place.Object(file.Facts.Contents.SHA256, file.Original.SHA256))
	if errors.Is(err, store.ErrNoObject) || err == nil && json.Unmarshal(data, &file.Contents) != nil {
		d.Log.ErrorContext(ctx, "object lost", "user", place.User, "id", file.ID)
		return offer.File{ID: file.ID, Name: file.Name, Absence: wording.Lost}, nil
	}
	return file, err
}

func planFile(f *ledger.File, content ledger.Content) offer.File {
	facts := content.Facts.Named(f.Name)
	return offer.File{ID: f.ID, Name: f.Name, Facts: facts, Original: media.Object{SHA256: content.SHA256, Size: f.Size, MIME: facts.MIME}}
}

package wire

import (
	"encoding/json"

	"github.com/attache/attache/pkg/media"
)

// Model says what one model can be given.
type Model struct {
	Name          string          `json:"name"`
	Format        Format          `json:"format"`
	Known         bool            `json:"known" doc:"False if the model is unknown, in which case conservative limits are assumed."`
	Warnings      []media.Warning `json:"warnings,omitempty" doc:"Present when the model's abilities or limits are a guess."`
	AcceptedMedia []AcceptedMedia `json:"accepted_media" nullable:"false"`
	Limits        Limits          `json:"limits"`
	ReadTool      json.RawMessage `json:"read_tool" doc:"The read_attachment tool's definition, in this format."`
	Instructions  string          `json:"instructions" doc:"A line for the system prompt."`
}

// AcceptedMedia is one kind of file that a model can use in some form.
type AcceptedMedia struct {
	Kind       media.Kind `json:"kind"`
	As         As         `json:"as" doc:"The best form in which the model gets this kind."`
	Types      []string   `json:"types" nullable:"false"`
	Extensions []string   `json:"extensions" nullable:"false"`
	MaxBytes   int64      `json:"max_bytes"`
}

// ModelList offers names for a model picker.
type ModelList struct {
	Models []ModelName `json:"models" nullable:"false"`
}

// ModelName names one model, as an example of a family of models that share their limits.
type ModelName struct {
	Name  string `json:"name"`
	Label string `json:"label"`
}

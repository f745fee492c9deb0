package wire

import (
	"encoding/json"
	"fmt"

	"github.com/attache/attache/pkg/media"
)

// MaxRefs is the most references that one expand call takes.
const MaxRefs = 2000

// Format is the request shape of a provider's API.
type Format string

// The wire formats.
const (
	Anthropic       Format = "anthropic"
	BedrockConverse Format = "bedrock-converse"
	OpenAIResponses Format = "openai-responses"
	OpenAIChat      Format = "openai-chat"
	Gemini          Format = "gemini"
	Ollama          Format = "ollama"
)

// As is the form in which a file reaches a model.
type As string

// The forms.
const (
	AsNative       As = "native"
	AsText         As = "text"
	AsPreview      As = "preview"
	AsPageImages   As = "page_images"
	AsFrames       As = "frames"
	AsProviderFile As = "provider_file"
	AsNote         As = "note"
)

// Values of the options in an ExpandRequest and a Ref.
const (
	InMessage       = "message"
	InToolResult    = "tool_result"
	AfterToolResult = "after_tool_result"
	DetailHigh      = "high"
	DegradeText     = "text"
	ModeOnDemand    = "on_demand"
	DeliveryInline  = "inline"
	DeliveryLinked  = "linked"
)

// AllFiles is the id with which a read searches all the files earlier in the history.
const AllFiles = "*"

// ReadToolName is the name of the tool with which a model reads more.
const ReadToolName = "read_attachment"

// ExpandRequest lists the references of a whole history, in order.
type ExpandRequest struct {
	Model        string   `json:"model" minLength:"1" maxLength:"2048" doc:"The model's name, as host/model."`
	Conversation string   `json:"conversation" minLength:"1" maxLength:"256"`
	Refs         []Ref    `json:"refs" maxItems:"2000"`
	Format       Format   `json:"format,omitempty" enum:"anthropic,bedrock-converse,openai-responses,openai-chat,gemini,ollama"`
	Fallbacks    []string `json:"fallbacks,omitempty" maxItems:"8" doc:"Other models that must accept the same parts."`
	Budget       *Budget  `json:"budget,omitempty"`
	Limits       *Limits  `json:"limits,omitempty" doc:"Overrides of the model's profile."`
	RestTokens   int      `json:"rest_tokens,omitempty" minimum:"0" maximum:"1000000000" doc:"About how many tokens the request has besides its attachments: the chat, the system prompt and the tools."`
	Vision       bool     `json:"vision,omitempty" doc:"States that a self-hosted model sees images."`
	Citations    *bool    `json:"citations,omitempty" doc:"False turns citations off. Claude on Converse then gets a PDF's text, and images of the pages that have none."`
	Detail       string   `json:"detail,omitempty" enum:"auto,high"`
	Degrade      string   `json:"degrade,omitempty" enum:"text" doc:"Send no images, PDFs, audio or video. Each file is sent as text if it has any, and otherwise as a note."`
	Strict       bool     `json:"strict,omitempty" doc:"Fail with would_degrade instead of sending a reduced form of a file."`
	ReadTool     bool     `json:"read_tool,omitempty" doc:"The model has the read_attachment tool."`
	Mode         string   `json:"mode,omitempty" enum:"eager,on_demand"`
	Delivery     string   `json:"delivery,omitempty" enum:"inline,linked"`
	Verify       []string `json:"verify,omitempty" doc:"The sha256 of each blob of an earlier response that was missing or did not match its hash. The service checks those blobs itself, and sends a note for a file whose blob is lost."`
}

// Ref is one mention of a file.
type Ref struct {
	ID    string `json:"id" doc:"An id, with or without the attachment: prefix. In a search, * means all earlier files."`
	Turn  int    `json:"turn" required:"false" minimum:"0" doc:"The zero-based index of the message that carries the reference."`
	In    string `json:"in,omitempty" enum:"message,tool_result,after_tool_result" doc:"Where the reference is. after_tool_result means a user's message that follows tool results, with no reply from the model in between."`
	Owner string `json:"owner,omitempty" maxLength:"1024" doc:"The user whose file it is, if not the caller's. Take it from your own record of the message, never from a browser. A read needs no owner."`
	// Read is untyped because a model writes it: a mistake in it must become
	// a note, not a failed call.
	Read map[string]any `json:"read,omitzero" doc:"The read_attachment arguments other than id: search, outline, pages, lines, sheet, find, sql, crop, as, member, figure."`
}

// UnmarshalJSON takes an id and a read of any type, since a model wrote them. A read that is
// not an object becomes an unknown argument, which the model is then told about.
func (r *Ref) UnmarshalJSON(data []byte) error {
	var loose struct {
		ID, Read  any
		Turn      int
		In, Owner string
	}
	err := json.Unmarshal(data, &loose)
	*r = Ref{Turn: loose.Turn, In: loose.In, Owner: loose.Owner}
	r.ID, _ = loose.ID.(string)
	if text, ok := loose.Read.(string); ok { // as OpenAI gives a call's arguments
		_ = json.Unmarshal([]byte(text), &r.Read)
	} else {
		r.Read, _ = loose.Read.(map[string]any)
	}
	if r.Read == nil && loose.Read != nil {
		r.Read = map[string]any{fmt.Sprint(loose.Read): true}
	}
	return err
}

// Budget bounds what all the attachments of a request may take.
type Budget struct {
	Tokens *int   `json:"tokens,omitempty" minimum:"1"`
	Bytes  *int64 `json:"bytes,omitempty" minimum:"1"`
}

// Limits are a model's limits for one whole request. A nil field means no limit or, in a
// request, that the model's profile applies.
type Limits struct {
	ContextTokens *int   `json:"context_tokens,omitempty" minimum:"1"`
	RequestBytes  *int64 `json:"request_bytes,omitempty" minimum:"1"`
	Images        *int   `json:"images,omitempty" minimum:"0"`
	ImageBytes    *int64 `json:"image_bytes,omitempty" minimum:"1"`
	ImagePixels   *int   `json:"image_pixels,omitempty" minimum:"1" doc:"The longest side of an image, in pixels."`
	Documents     *int   `json:"documents,omitempty" minimum:"0"`
	DocumentBytes *int64 `json:"document_bytes,omitempty" minimum:"1"`
	Pages         *int   `json:"pages,omitempty" minimum:"0"`
	AudioFiles    *int   `json:"audio_files,omitempty" minimum:"0"`
	VideoFiles    *int   `json:"video_files,omitempty" minimum:"0"`
}

// Expansion is the answer to an ExpandRequest.
type Expansion struct {
	Format   Format   `json:"format"`
	Items    []Item   `json:"items" nullable:"false" doc:"One for each reference, in order."`
	Inserts  []Insert `json:"inserts" nullable:"false"`
	Prefixes []Prefix `json:"prefixes" nullable:"false"`
	Usage    Usage    `json:"usage"`
	// Warnings are about the request as a whole, such as an unknown model.
	Warnings      []media.Warning `json:"warnings,omitempty"`
	NumCtx        int             `json:"num_ctx,omitempty" doc:"For Ollama: the context size to send as options.num_ctx."`
	RequestFields json.RawMessage `json:"request_fields,omitempty" doc:"For Ollama: fields to add to the request. They make Ollama return an error when the context overflows, instead of silently dropping messages."`
	ToolChoice    json.RawMessage `json:"tool_choice,omitempty" doc:"With mode on_demand: the tool choice to send, which makes the model read a new file first."`
	Blobs         []Blob          `json:"blobs,omitempty" doc:"With linked delivery: the large values that were left out of the parts, to be downloaded."`
}

// StoredExpansion stands in for an Expansion that is too large for Lambda.
type StoredExpansion struct {
	ResultURL string `json:"result_url" doc:"The URL of the full response. Fetch it without credentials."`
}

// Item answers one Ref.
type Item struct {
	ID string `json:"id"`
	Delivery
	Parts []json.RawMessage `json:"parts" nullable:"false" doc:"Put these parts into the message or the tool result, unchanged."`
}

// Insert holds whole messages to place after a turn's tool results.
type Insert struct {
	AfterTurn int               `json:"after_turn"`
	Messages  []json.RawMessage `json:"messages" nullable:"false"`
}

// Prefix is a hash of all the parts up to and including a turn.
type Prefix struct {
	Turn int    `json:"turn"`
	Hash string `json:"hash"`
}

// Usage is how many tokens and bytes the attachments use, and the most that they may use.
type Usage struct {
	Tokens    int                `json:"tokens"`
	Bytes     int64              `json:"bytes"`
	ByKind    map[media.Kind]int `json:"by_kind" doc:"Tokens for each kind of file."`
	MaxTokens int                `json:"max_tokens"`
	MaxBytes  int64              `json:"max_bytes"`
}

// Encodings of a Blob.
const (
	EncodingBase64 = "base64"
	EncodingUTF8   = "utf-8"
)

// Blob is a value that linked delivery leaves out. To put it back, append the
// encoded bytes and then Suffix to the string at each pointer.
type Blob struct {
	SHA256   string   `json:"sha256"`
	Size     int64    `json:"size"`
	URL      string   `json:"url" doc:"Fetch it without credentials. Valid for 15 minutes."`
	Pointers []string `json:"pointers" nullable:"false" doc:"JSON pointers into the response, each to a string."`
	Encoding string   `json:"encoding" enum:"base64,utf-8"`
	Suffix   string   `json:"suffix,omitempty"`
}

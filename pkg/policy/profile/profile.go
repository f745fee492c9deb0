package profile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

// profile is what one model on one host takes. docs/models.md describes each
// field for operators.
type profile struct {
	Format wire.Format `json:"format"`
	Abilities
	Quotas
	Rates
}

// Abilities says which media a model takes, and where.
type Abilities struct {
	Vision bool `json:"vision"`
	PDF    bool `json:"pdf"`
	// Types maps each audio or video type that is taken to the API's name for it.
	Types            map[string]string `json:"types"`
	InToolResult     []dialect.Block   `json:"in_tool_result"`
	BesideToolResult []dialect.Block   `json:"beside_tool_result"`
	FilesAPI         bool              `json:"files_api"`
	ForcedTool       bool              `json:"forced_tool"`
	Citations        bool              `json:"citations"`
	NeedsCitations   bool              `json:"needs_citations"`
	SelfHosted       bool              `json:"self_hosted"`
	DropsOverflow    bool              `json:"drops_overflow"`
	ControlTokens    bool              `json:"control_tokens"`
	MarkupTokens     bool              `json:"markup_tokens"`
	// MinImagePixels is the shortest side that is taken.
	MinImagePixels int  `json:"min_image_pixels"`
	Spacer         bool `json:"spacer"`
	RefusesCMYK    bool `json:"refuses_cmyk"`
	SilentVideo    bool `json:"silent_video"`
	VorbisOnly     bool `json:"vorbis_only"`

	// CitesUnevenly says that one of several models would lose a PDF's figures
	// without citations, and another refuses them.
	CitesUnevenly bool
}

// LacksCitations reports whether a model would get only the text of a PDF.
func (a *Abilities) LacksCitations() bool { return a.NeedsCitations && !a.Citations }

// Quotas are a model's limits. They hold for a whole request, except those on the size
// of one image or document.
type Quotas struct {
	ContextTokens int64 `json:"context_tokens"`
	RequestBytes  int64 `json:"request_bytes"`
	TextBytes     int64 `json:"text_bytes"`

	Images      int64 `json:"images"`
	ImageBytes  int64 `json:"image_bytes"`
	ImagePixels int64 `json:"image_pixels"`
	// DetailPixels is the longest edge that the model makes use of.
	DetailPixels int64 `json:"detail_pixels"`
	// Above ManyImages images and documents, ManyImagePixels bounds every edge.
	ManyImages      int64 `json:"many_images"`
	ManyImagePixels int64 `json:"many_image_pixels"`

	Documents          int64 `json:"documents"`
	DocumentBytes      int64 `json:"document_bytes"`
	AllDocumentBytes   int64 `json:"all_document_bytes"`
	Pages              int64 `json:"pages"`
	ImagesAndDocuments int64 `json:"images_and_documents"`
	ImagesAndPages     int64 `json:"images_and_pages"`

	AudioFiles   int64 `json:"audio_files"`
	AudioSeconds int64 `json:"audio_seconds"`
	VideoFiles   int64 `json:"video_files"`
	VideoSeconds int64 `json:"video_seconds"`
}

// Unlimited is beyond any request, yet far from overflow.
const Unlimited = 1 << 50

func (q *Quotas) fields() []*int64 {
	return []*int64{
		&q.ContextTokens, &q.RequestBytes, &q.TextBytes,
		&q.Images, &q.ImageBytes, &q.ImagePixels, &q.DetailPixels, &q.ManyImages, &q.ManyImagePixels,
		&q.Documents, &q.DocumentBytes, &q.AllDocumentBytes, &q.Pages, &q.ImagesAndDocuments, &q.ImagesAndPages,
		&q.AudioFiles, &q.AudioSeconds, &q.VideoFiles, &q.VideoSeconds,
	}
}

func noQuotas() Quotas {
	var q Quotas
	for _, field := range q.fields() {
		*field = Unlimited
	}
	return q
}

// narrow keeps the lower of each pair of limits.
func (q *Quotas) narrow(other Quotas) {
	theirs := other.fields()
	for i, mine := range q.fields() {
		*mine = min(*mine, *theirs[i])
	}
}

// Override applies a request's limits. They never grant an ability, so limits
// that a backend sends with every request are safe with a text-only model.
func (q *Quotas) Override(l *wire.Limits) {
	if l == nil {
		return
	}
	set(&q.ContextTokens, l.ContextTokens)
	set(&q.RequestBytes, l.RequestBytes)
	set(&q.ImageBytes, l.ImageBytes)
	set(&q.ImagePixels, l.ImagePixels)
	set(&q.DocumentBytes, l.DocumentBytes)
	set(&q.AudioFiles, l.AudioFiles)
	set(&q.VideoFiles, l.VideoFiles)
	// Raising a limit would do nothing while a combined limit that includes it stayed
	// lower.
	set(&q.Images, l.Images, &q.ImagesAndDocuments, &q.ImagesAndPages)
	set(&q.Documents, l.Documents, &q.ImagesAndDocuments)
	set(&q.Pages, l.Pages, &q.ImagesAndPages)
}

func set[N int | int64](limit *int64, value *N, shared ...*int64) {
	if value == nil {
		return
	}
	*limit = min(int64(*value), Unlimited)
	for _, sum := range shared {
		*sum = max(*sum, *limit)
	}
}

// narrow keeps what both models take.
func (a *Abilities) narrow(other Abilities) {
	a.Vision = a.Vision && other.Vision
	a.PDF = a.PDF && other.PDF
	a.CitesUnevenly = a.CitesUnevenly || a.Citations != other.Citations
	maps.DeleteFunc(a.Types, func(mime, name string) bool { return other.Types[mime] != name })
	a.InToolResult = common(a.InToolResult, other.InToolResult)
	a.BesideToolResult = common(a.BesideToolResult, other.BesideToolResult)
	a.FilesAPI = a.FilesAPI && other.FilesAPI
	a.ForcedTool = a.ForcedTool && other.ForcedTool
	a.NeedsCitations = a.NeedsCitations || other.NeedsCitations
	a.SelfHosted = a.SelfHosted && other.SelfHosted
	a.DropsOverflow = a.DropsOverflow || other.DropsOverflow
	a.ControlTokens = a.ControlTokens || other.ControlTokens
	a.MarkupTokens = a.MarkupTokens || other.MarkupTokens
	a.MinImagePixels = max(a.MinImagePixels, other.MinImagePixels)
	a.Spacer = a.Spacer || other.Spacer
	a.RefusesCMYK = a.RefusesCMYK || other.RefusesCMYK
	a.SilentVideo = a.SilentVideo || other.SilentVideo
	a.VorbisOnly = a.VorbisOnly || other.VorbisOnly
}

func common(a, b []dialect.Block) []dialect.Block {
	return slices.DeleteFunc(a, func(block dialect.Block) bool { return !slices.Contains(b, block) })
}

// confine removes what a format has no way to write, whatever a rule says.
func (a *Abilities) confine(format dialect.Traits) {
	a.Vision = a.Vision && slices.Contains(format.Blocks, dialect.Image)
	a.PDF = a.PDF && slices.Contains(format.Blocks, dialect.PDF)
	a.InToolResult = common(a.InToolResult, format.InToolResult)
	a.Citations = a.Citations && format.Citations
	a.NeedsCitations = a.NeedsCitations && format.Citations
	a.MarkupTokens = a.MarkupTokens && a.ControlTokens
	a.FilesAPI = a.FilesAPI && format.Uploads
	a.ForcedTool = a.ForcedTool && !format.NoForcedTool
	a.Spacer = a.Spacer || format.Spacer
	maps.DeleteFunc(a.Types, func(mime, name string) bool { return name == "" || !slices.Contains(format.Blocks, blockOf(mime)) })
}

// blockOf gives the block that carries a recording.
func blockOf(mime string) dialect.Block {
	top, _, _ := strings.Cut(mime, "/")
	return dialect.Block(top)
}

func recordingTypes() []media.Type {
	return slices.Concat(media.Types(media.KindAudio), media.Types(media.KindVideo))
}

// check finds values that no plan could follow.
func (p *profile) check() error {
	if p.Format != "" && !slices.Contains(formats(), p.Format) {
		return fmt.Errorf("format %q is not one of %s", p.Format, wording.List(formats()))
	}
	for _, field := range p.fields() {
		if *field < 0 || *field > Unlimited {
			return fmt.Errorf("%d cannot be a limit", *field)
		}
	}
	if min(p.ContextTokens, p.RequestBytes, p.ImagePixels, p.DetailPixels, p.ManyImagePixels) == 0 {
		return errors.New("context_tokens, request_bytes and limits in pixels must be above 0")
	}
	if p.MinImagePixels < 0 || p.MinImagePixels > 512 {
		return errors.New("min_image_pixels must be from 0 to 512")
	}
	for _, block := range slices.Concat(p.InToolResult, p.BesideToolResult) {
		if !slices.Contains(media.Kinds(), media.Kind(block)) {
			return fmt.Errorf("kind %q is not one of %s", block, wording.List(media.Kinds()))
		}
	}
	for mime := range p.Types {
		if !slices.ContainsFunc(recordingTypes(), func(t media.Type) bool { return t.MIME == mime }) {
			return fmt.Errorf("types: %q is not an audio or video type that Attaché detects", mime)
		}
	}
	return p.Rates.check()
}

func formats() []wire.Format { return slices.Sorted(maps.Keys(dialect.All())) }

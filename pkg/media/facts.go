// Package media is the vocabulary that the rest of Attaché shares: the
// catalogue of file types, what is known about a file once it is prepared, and
// why one is refused. It links no decoder; those live in its subpackages.
package media

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// Recipe is the version of today's readers. Raise it when they give a different
// result for the same bytes, so that a new upload does not share the old result.
const Recipe = 1

// Facts is what preparing a file found out. It depends on the bytes alone,
// never on the name, so files with the same content share it.
//
// Facts are stored: a JSON name here is part of the storage format.
type Facts struct {
	// Recipe is the version of the readers that made these facts.
	Recipe int `json:"recipe,omitempty"`

	Kind Kind   `json:"kind"`
	MIME string `json:"mime"`
	// Description says what a file of the kind "other" is, as a noun phrase.
	Description string `json:"description,omitempty"`

	// Width and Height are those of the upright original.
	Width   int     `json:"width,omitempty"`
	Height  int     `json:"height,omitempty"`
	Resized bool    `json:"resized,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
	// Codec is that of an Ogg file's sound: Vorbis, Opus, FLAC or Speex.
	Codec string `json:"codec,omitempty"`

	// Pages counts a PDF's pages, a presentation's slides, or a TIFF's pages if it
	// has several.
	Pages            int   `json:"pages,omitempty"`
	PagesWithoutText []int `json:"pages_without_text,omitempty"`
	// PagesWithComments lists a PDF's pages that have comments, which are in its
	// text but not in an image of the page.
	PagesWithComments []int `json:"pages_with_comments,omitempty"`
	// Encrypted marks a PDF that opens without a password, which providers
	// refuse all the same.
	Encrypted bool `json:"encrypted,omitempty"`
	// Malformed marks a PDF with junk before its header, or a structure that
	// needed repair. A provider may refuse the original; a FormPDF is sound.
	Malformed bool `json:"malformed,omitempty"`
	// CMYK marks a PDF with CMYK images or colour profiles, which Nova refuses.
	CMYK bool `json:"cmyk,omitempty"`
	// Sheets names a workbook's first sheets, as many as a stored record has
	// room for, and UnlistedSheets counts the rest. The text has them all.
	Sheets         []string `json:"sheets,omitempty"`
	UnlistedSheets int      `json:"unlisted_sheets,omitempty"`
	// Encoding names the encoding of a text file that was not UTF-8.
	Encoding string `json:"encoding,omitempty"`

	// Model is an image's model copy.
	Model *Object `json:"model,omitempty"`
	// Thumbnail is an uploaded image at no more than ThumbnailEdge.
	Thumbnail *Object `json:"thumbnail,omitempty"`
	// Text is absent when the file has none, or it could not be read.
	Text *Text `json:"text,omitempty"`
	// Source is the markup that Text was made from, for a page, a notebook or a
	// mail.
	Source *Text `json:"source,omitempty"`
	// Sendable is a copy without location data. It goes to a provider in place of an
	// original that has some.
	Sendable *Object `json:"sendable,omitempty"`
	// Patches removes the location from an original that is too large to copy. It is
	// the JSON of a list of Patch.
	Patches *Object `json:"patches,omitempty"`
	// Figures counts the pictures that the text marks, and Members the files inside.
	// Contents is the JSON of a list of Inner, with the figures and members that were
	// prepared at upload.
	Figures  int     `json:"figures,omitempty"`
	Members  int     `json:"members,omitempty"`
	Contents *Object `json:"contents,omitempty"`
	// OutOfTime says that reading stopped at its deadline, so that another try
	// might get further.
	OutOfTime bool `json:"out_of_time,omitempty"`

	Warnings []Warning `json:"warnings,omitempty"`
}

// MostListedPages keeps a list of pages small enough to store in a record. The
// warning about pages without text still covers them all.
const MostListedPages = 4999

// ThumbnailEdge bounds the long edge of a thumbnail, in pixels.
const ThumbnailEdge = 256

// SheetCount is the number of a workbook's sheets.
func (f Facts) SheetCount() int { return len(f.Sheets) + f.UnlistedSheets }

// Paged reports whether the text is divided by page, slide or sheet headings.
func (f Facts) Paged() bool { return f.Pages > 0 || len(f.Sheets) > 0 }

// Warns reports whether the facts have a warning with this code.
func (f Facts) Warns(code string) bool {
	return slices.ContainsFunc(f.Warnings, func(w Warning) bool { return w.Code == code })
}

// Object describes stored bytes, which are addressed by their hash.
type Object struct {
	SHA256 string `json:"sha256"`
	Size   int64  `json:"size"`
	MIME   string `json:"mime,omitempty"`
	Width  int    `json:"width,omitempty"`
	Height int    `json:"height,omitempty"`
}

// NewObject describes data.
func NewObject(data []byte, mime string) Object {
	sum := sha256.Sum256(data)
	return Object{SHA256: hex.EncodeToString(sum[:]), Size: int64(len(data)), MIME: mime}
}

// Text describes a file's text, and the two passages of it that are kept ready
// to send. When the text is short, all three are one object.
type Text struct {
	// Whole is the text as extracted: not cut and not escaped.
	Whole Object `json:"whole"`
	Lines int    `json:"lines"`
	// Sent is the text up to MaxSentChars.
	Sent Passage `json:"sent"`
	// Preview is the text up to PreviewLines and PreviewBytes.
	Preview Passage `json:"preview"`
	// Outline goes with the start of a long text that has headings or sheets.
	Outline *Passage `json:"outline,omitempty"`
}

// IsLong reports whether a model that has the read tool gets only the preview.
// A table may get only a preview when it is shorter.
func (t *Text) IsLong() bool { return t.Whole.Size > 50<<10 || t.Lines > 2000 }

// How much of a text goes to a model.
const (
	MaxSentChars  = 300_000
	PreviewLines  = 50
	PreviewBytes  = 8 << 10
	OutlineTokens = 600
)

// Passage is a piece of a file's text, escaped so that it cannot close the
// <document> or <file> tag around it. The tag is not part of it.
type Passage struct {
	Object `json:"object"`
	// JSONSize bounds the bytes that it takes inside a JSON string.
	JSONSize int64 `json:"json_size"`
	// Tokens is an estimate that errs high.
	Tokens int `json:"tokens"`
	// Lines and Pages say which lines and pages (or slides) of the whole text
	// it reaches into.
	Lines Range `json:"lines,omitzero"`
	Pages Range `json:"pages,omitzero"`
	// Cut says that it stops before the end of what was asked for.
	Cut bool `json:"cut,omitempty"`
	// MidLine says that the cut falls inside the last line.
	MidLine bool `json:"mid_line,omitempty"`
	// Column is the character at which the passage starts, if that is inside a line.
	// If the passage is cut inside its last line, LineLength counts that line's
	// characters, and Stop those before the cut.
	Column     int `json:"column,omitempty"`
	Stop       int `json:"stop,omitempty"`
	LineLength int `json:"line_length,omitempty"`
	// HeaderLines counts the lines that repeat a table's header at its start.
	HeaderLines int `json:"header_lines,omitempty"`
	// Matches counts all the matches of a find, or all the entries of an outline,
	// whether or not the passage shows them.
	Matches int `json:"matches,omitempty"`
}

// Warning tells of something that a model will not see, or that was guessed.
// Its message is a whole sentence that does not name the file.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Warning codes.
const (
	WarnFramesLeftOut    = "frames_left_out"
	WarnPagesLeftOut     = "pages_left_out"
	WarnPagesWithoutText = "pages_without_text"
	WarnFiguresLeftOut   = "figures_left_out"
	WarnEncodingGuessed  = "encoding_guessed"
	WarnTextIncomplete   = "text_incomplete"
	WarnLegacyFormat     = "legacy_format"
	WarnConverted        = "converted"
	WarnXFAForm          = "xfa_form"
	// WarnTextUnreadable marks a valid file whose text could not be extracted. Such a
	// result is not shared, so uploading the file again tries again.
	WarnTextUnreadable = "text_unreadable"
)

// Prepared is what a reader returns. The reader fills in the facts that it found,
// and MIME only to correct the detected type. The other facts are derived from the
// type and from the bytes here.
type Prepared struct {
	Facts Facts
	// Model and Thumbnail are made of an image.
	Model, Thumbnail *Image
	// Text and Source are valid UTF-8, or nil when there is none.
	Text, Source []byte
	// Sendable is the original without its location, if it has one. A reader
	// that streams its file gives Patches instead.
	Sendable []byte
	Patches  []Patch
	// Figures[0] is the picture that the text marks as figure 1.
	Figures []Figure
	// Members come most useful first.
	Members []Member
}

// Image is an encoded JPEG or PNG that any provider accepts.
type Image struct {
	Data          []byte
	MIME          string
	Width, Height int
}

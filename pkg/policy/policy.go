// Package policy decides what a model gets of each file in a conversation, and
// what it is told about the rest. It is pure: it sees facts, never content.
//
// A [Catalogue] holds the model profiles. For a request it gives each reference
// a ladder of forms, from the best that the model takes down to a note, and
// then folds over the turns, stepping files down only when a limit demands it.
// The resulting [Plan] is in no provider's format; package parts writes that.
package policy

import (
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// File is what is known of one attachment.
type File struct {
	ID, Name string
	Original media.Object
	Facts    media.Facts
	// Absence is a clause that says why the file cannot be had, such as "its
	// bytes never arrived". It makes the file a note, and Name may be empty.
	Absence string
	// ProviderRefusal says why Gemini's Files API refused the file for good.
	ProviderRefusal string
}

// Env is what a deployment can do.
type Env struct {
	// GeminiFiles says that a key for Gemini's Files API is configured.
	GeminiFiles bool
}

// Need is something that must exist before parts can be built: a rendition of
// a file, or a copy of it at the provider.
type Need struct {
	FileID       string
	Rendition    media.Rendition
	ProviderFile bool
}

// Supplies holds the outcome of each Need.
type Supplies struct {
	Rendered     map[Need]media.Rendered
	ProviderURIs map[Need]string
}

// lacks says why one of the needs is not met, or returns "".
func (s *Supplies) lacks(needs []Need) string {
	for _, need := range needs {
		if need.ProviderFile {
			if s.ProviderURIs[need] == "" {
				return "it could not be uploaded to the model's provider"
			}
			continue
		}
		switch made := s.Rendered[need]; {
		case made.Refusal != nil:
			return clause(made.Refusal.Cause)
		case !complete(need.Rendition, made):
			return "it could not be prepared"
		}
	}
	return ""
}

// complete reports whether an outcome holds all that its rendition yields.
func complete(r media.Rendition, made media.Rendered) bool {
	switch r.Form {
	case media.FormExcerpt:
		return made.Passage != nil
	case media.FormPageImages:
		return len(made.Objects) == r.Pages.Len()
	}
	return len(made.Objects) == max(r.Tiles, 1)
}

// Item is what the model gets for one reference.
type Item struct {
	ID   string
	Turn int
	Kind media.Kind
	wire.Delivery
	// Bytes bounds what the item adds to the request's body.
	Bytes int64
	// Pieces stand where the reference does.
	Pieces []Piece
	// Moved goes into a user message after the turn's tool results, because the
	// API takes no such media where the reference stands.
	Moved []Piece

	degraded bool
}

// Piece is one request part: text, or media that the model takes as it is.
type Piece struct {
	// Kind is KindText, KindImage, KindPDF, KindAudio or KindVideo.
	Kind media.Kind
	// Object is the piece's stored content, if it has any, and FileID the file
	// that it belongs to.
	Object media.Object
	FileID string
	// A text piece is Text, then the Object's content, then Suffix.
	Text, Suffix string
	// Type is what the API calls the media's type.
	Type string
	// Name is a PDF's file name, on one line.
	Name string
	// URI stands in for Object when the provider holds the file.
	URI string
}

// The text around moved pieces. Their cost is counted with the pieces.
const (
	// Spacer is an assistant message, for APIs that take no user content
	// straight after a tool result.
	Spacer = "(Waiting for the files.)"
	// MovedLead starts the user message, so that a model does not take what a
	// tool returned for the user's words.
	MovedLead = "[These files go with the message above. They are not a new request.]"
)

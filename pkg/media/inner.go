package media

import "strconv"

// Figure is a picture inside a document, as its reader found it.
type Figure struct {
	// Read returns the picture's file, in whatever format it has.
	Read func() ([]byte, error)
}

// Member is a file inside an archive, a mail or a PDF, as its reader found it.
type Member struct {
	// Path is unique in its container. It is never used as a path on disk.
	Path string
	Size int64
	// ListedOnly marks what is sent only when a read asks for it.
	ListedOnly bool
	// Read fails with a *Refusal if the member is locked, damaged or too large.
	Read func() ([]byte, error)
}

// Inner is a member or a figure that has been prepared like a file. Its objects
// are stored with those of the upload that holds it.
type Inner struct {
	// Path is set for a member. Figure is set for a picture, with the line of
	// the whole text that first marks it.
	Path   string `json:"path,omitempty"`
	Figure int    `json:"figure,omitempty"`
	Line   int    `json:"line,omitempty"`

	Original Object `json:"original,omitzero"`
	Facts    Facts  `json:"facts,omitzero"`
	// Refusal says why it could not be prepared.
	Refusal *Refusal `json:"refusal,omitempty"`
	// Contents are its own members and figures that are kept ready.
	Contents []Inner `json:"contents,omitempty"`
}

// FigureMark stands in a text where its picture n does. It does not say
// "Figure", since a document numbers its own captions that way.
func FigureMark(n int, description string) string {
	if description != "" {
		description = ": " + description
	}
	return "[Picture " + strconv.Itoa(n) + description + "]"
}

package media

// Kind is the family of a file, which decides how it is prepared.
type Kind string

// The kinds of file.
const (
	KindImage  Kind = "image"
	KindPDF    Kind = "pdf"
	KindOffice Kind = "office"
	KindText   Kind = "text"
	KindAudio  Kind = "audio"
	KindVideo  Kind = "video"
	KindOther  Kind = "other"
)

// Kinds lists every kind.
func Kinds() []Kind {
	return []Kind{KindImage, KindPDF, KindOffice, KindText, KindAudio, KindVideo, KindOther}
}

// Type is a file format.
type Type struct {
	Kind Kind
	MIME string
	// Extensions have their dot; the usual one is first.
	Extensions []string
	// Description is a noun phrase, such as "a ZIP archive".
	Description string
}

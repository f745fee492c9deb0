package media

import "strconv"

// Range is a run of pages or lines, counted from 1, with both ends included.
type Range struct {
	First int `json:"first"`
	Last  int `json:"last"`
}

// Len is the number of pages or lines in the range.
func (r Range) Len() int {
	if r == (Range{}) {
		return 0
	}
	return r.Last - r.First + 1
}

// Within returns the part of the range that lies in another, and whether
// there is any.
func (r Range) Within(other Range) (Range, bool) {
	r = Range{First: max(r.First, other.First), Last: min(r.Last, other.Last)}
	return r, r.Len() > 0
}

// String gives "3-5", "3" for a range of one, or "" for none.
func (r Range) String() string {
	if r.Len() == 0 {
		return ""
	}
	if r.First == r.Last {
		return strconv.Itoa(r.First)
	}
	return strconv.Itoa(r.First) + "-" + strconv.Itoa(r.Last)
}

// Runs groups ascending page numbers into ranges of at most longest pages.
func Runs(numbers []int, longest int) []Range {
	var ranges []Range
	for _, n := range numbers {
		if last := len(ranges) - 1; last >= 0 && ranges[last].Last == n-1 && ranges[last].Len() < longest {
			ranges[last].Last = n
		} else {
			ranges = append(ranges, Range{First: n, Last: n})
		}
	}
	return ranges
}

// Rect is a region of the upright original, in pixels.
type Rect struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Form is the sort of thing that a rendition is.
type Form string

// The forms of rendition.
const (
	// FormImage is an image's Crop, or all of it, cut into Tiles equal bands
	// from top to bottom. It yields one image for each band.
	FormImage Form = "image"
	// FormPageImages yields one image for each of a PDF's Pages.
	FormPageImages Form = "page_images"
	// FormPDF yields one unencrypted PDF that holds only Pages.
	FormPDF Form = "pdf"
	// FormExcerpt yields one passage of a file's text, narrowed by Pages,
	// Sheet and Lines: that text, its matches for Find, or its Outline.
	FormExcerpt Form = "excerpt"
	// FormSearch yields the Ranking for Search, narrowed likewise.
	FormSearch Form = "search"
	// FormBookmarks yields the outline of a PDF's bookmarks on Pages.
	FormBookmarks Form = "bookmarks"
	// FormCollection yields the Collection of the file's members.
	FormCollection Form = "collection"
	// FormTables yields an overview of a file's tables, with the first Rows of
	// each: a Passage and its Answer.
	FormTables Form = "tables"
	// FormSQL yields the result of a query on a file's tables: a Passage and its
	// Answer.
	FormSQL Form = "sql"
	// FormInner yields one Inner: the file's Member or its Figure.
	FormInner Form = "inner"
	// FormFacts yields the Facts that today's readers find in the file.
	FormFacts Form = "facts"
	// FormUpload yields the URI of a copy that the model's provider holds.
	FormUpload Form = "upload"
	// FormOCR yields Facts. Their Text is the words in an image, or a document's whole
	// text with the pages of PageList recognised, and is nil if there are no words.
	// Their PagesWithoutText are the pages of PageList on which OCR found none.
	FormOCR Form = "ocr"
	// FormScan is a step of FormOCR. It yields the grey pixels of one image or
	// page, cleaned for OCR, or nothing if that is blank.
	FormScan Form = "scan"
	// FormDescription yields Facts whose Text is what a model says of an image.
	FormDescription Form = "description"
)

// Rendition asks for a view of a file that is made on demand and stored once. It
// can be compared with ==, and states its own limits on size, so that a plan can
// reserve room for the view before it exists.
type Rendition struct {
	// Recipe is that of the facts that the rendition belongs to.
	Recipe int `json:"recipe,omitempty"`
	// Of is what the rendition is made from, unless that is the file as its
	// record describes it.
	Of Source `json:"of,omitzero"`

	Form  Form  `json:"form"`
	Pages Range `json:"pages,omitzero"`
	Lines Range `json:"lines,omitzero"`
	// Column is the character, from 1, at which the first of Lines is entered.
	Column  int    `json:"column,omitempty"`
	Sheet   string `json:"sheet,omitempty"`
	Find    string `json:"find,omitempty"`
	Search  string `json:"search,omitempty"`
	Outline bool   `json:"outline,omitempty"`
	Crop    Rect   `json:"crop,omitzero"`
	Tiles   int    `json:"tiles,omitempty"`
	SQL     string `json:"sql,omitempty"`
	Rows    int    `json:"rows,omitempty"`
	// Member is a path, which may go on inside a nested archive: "a.zip/b.txt".
	Member string `json:"member,omitempty"`
	Figure int    `json:"figure,omitempty"`
	// Patches is the hash of the list of Patch that an upload is sent through.
	Patches string `json:"patches,omitempty"`
	// PageList is the JSON of the page numbers for OCR, and Pages is then all of the
	// file's pages. Text is the hash of the text that the file has without OCR.
	PageList  string `json:"page_list,omitempty"`
	Text      string `json:"text,omitempty"`
	Languages string `json:"languages,omitempty"`
	// Time is a stretch of a recording, and Encoding what its sound is converted to.
	Time     Span          `json:"time,omitzero"`
	Encoding SoundEncoding `json:"encoding,omitzero"`
	// Period tells apart the successive outcomes of a form that expires, such as an
	// upload to a provider. The service sets it, not the plan.
	Period int `json:"period,omitempty"`

	// MaxDimension bounds the long edge of each image.
	MaxDimension int `json:"max_dimension,omitempty"`
	// MinDimension is the side to which a thinner image is padded with white, on
	// the right and below.
	MinDimension int `json:"min_dimension,omitempty"`
	// MaxBytes bounds each object, and a passage's JSONSize.
	MaxBytes int64 `json:"max_bytes"`
	// MaxTokens bounds a passage's Tokens.
	MaxTokens int `json:"max_tokens,omitempty"`
	// MaxChars bounds a passage's characters, in place of MaxSentChars.
	MaxChars int `json:"max_chars,omitempty"`
}

// Source names a stored object to render: a text for an excerpt or a search, and otherwise
// the original of a file, a member or a figure.
type Source struct {
	SHA256 string `json:"sha256"`
	// MIME is the type of the original.
	MIME string `json:"mime"`
	// Paged says that the text has page, slide or sheet headings.
	Paged bool `json:"paged,omitempty"`
	// Seconds is the length that a recording states, for an engine's task.
	Seconds float64 `json:"seconds,omitempty"`
}

// Rendered is the stored outcome of a Rendition. One of its fields is set.
type Rendered struct {
	// Objects holds the images, in order, or the PDF.
	Objects    []Object    `json:"objects,omitempty"`
	Passage    *Passage    `json:"passage,omitempty"`
	Ranking    *Ranking    `json:"ranking,omitempty"`
	Collection *Collection `json:"collection,omitempty"`
	Inner      *Inner      `json:"inner,omitempty"`
	Facts      *Facts      `json:"facts,omitempty"`
	Footage    *Footage    `json:"footage,omitempty"`
	URI        string      `json:"uri,omitempty"`
	// Answer goes with a Passage about tables. The rendition's limits hold for both
	// together.
	Answer *Answer `json:"answer,omitempty"`
	// Overdue says that the work has failed for so long, through no fault of the
	// file, that the turn goes on without it. It is never stored.
	Overdue bool `json:"-"`
	// PutOff says that the user's daily limit allows no such work until the next
	// day. It is never stored either.
	PutOff bool `json:"-"`
	// Refusal says why the rendition can never be made.
	Refusal *Refusal `json:"refusal,omitempty"`
}

package media

// Ranking is what a search found in one text, or in one Collection. It has the
// counts from which the hits of several files can be ranked together.
type Ranking struct {
	// Passages counts the passages that were searched, and Length their letters.
	Passages int   `json:"passages"`
	Length   int64 `json:"length"`
	// Terms are those of the query that occur.
	Terms []Term `json:"terms,omitempty"`
	Hits  []Hit  `json:"hits,omitempty"`
}

// Term is a word of a query, a pair of its words, or a run of its letters.
type Term struct {
	Key    uint64  `json:"key,string"`
	Weight float64 `json:"weight"`
	// Passages counts the passages that hold the term.
	Passages int `json:"passages"`
}

// Hit is a passage that a search found.
type Hit struct {
	Member string `json:"member,omitempty"`
	Page   int    `json:"page,omitempty"`
	Sheet  string `json:"sheet,omitempty"`
	// Counts says how often the passage holds each of the Ranking's Terms.
	Counts []int `json:"counts"`
	Length int   `json:"length"`
	// Snippets are versions of the passage, longest first, each cut around what
	// matches best.
	Snippets []Snippet `json:"snippets"`
}

// Snippet is some of a hit's text, escaped as a Passage is.
type Snippet struct {
	Text  string `json:"text"`
	Lines Range  `json:"lines"`
	// Column is the character at which the first line is entered, or 0.
	Column int `json:"column,omitempty"`
}

// CollectionMIME is the type of a Collection's object.
const CollectionMIME = "application/x-attache-collection"

// Collection holds the texts of a file's members, at any depth, as one object.
type Collection struct {
	Object `json:"object"`
	// Wordless has the paths of members with content that is not text: pictures,
	// sound or scanned pages.
	Wordless []string `json:"wordless,omitempty"`
	// Unread counts the other members whose text is missing or incomplete.
	Unread int `json:"unread,omitempty"`
}

// Entry is a line of an outline.
type Entry struct {
	Title string
	// Level is 1 at the top.
	Level int
	// Page is its place in a text that has pages, and Lines otherwise.
	Page  int
	Lines Range
}

package markdown

import (
	"slices"
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/media"
)

// Figure is a sort of content that text cannot carry.
type Figure string

// The sorts of figure.
const (
	Picture   Figure = "Picture"
	Chart     Figure = "Chart"
	Diagram   Figure = "Diagram"
	Shape     Figure = "Shape"
	Recording Figure = "Recording"
	Object    Figure = "Embedded object"
)

// Figure returns the mark that stands in a figure's place, and sees to it that
// the facts warn of it. The description may be empty.
func (w *Writer) Figure(figure Figure, description string) string {
	if !slices.Contains(w.figures, figure) {
		w.figures = append(w.figures, figure)
	}
	if description = oneLine(description); description != "" {
		description = ": " + description
	}
	return "[" + string(figure) + " not shown" + description + "]"
}

func (w *Writer) warnOfFigures() {
	if len(w.figures) == 0 {
		return
	}
	var list string
	for i, figure := range w.figures {
		switch i {
		case 0:
			list = string(figure) + "s"
		case len(w.figures) - 1:
			list += " and " + strings.ToLower(string(figure)) + "s"
		default:
			list += ", " + strings.ToLower(string(figure)) + "s"
		}
	}
	w.Warn(media.WarnFiguresLeftOut, list+" are left out; the text marks their places.")
}

// NoteKind is what a note's number is prefixed with.
type NoteKind string

// The kinds of note.
const (
	Footnote NoteKind = ""
	Endnote  NoteKind = "end"
	Comment  NoteKind = "comment"
)

// Note returns the mark that refers to a note. The note itself follows the
// paragraph, list or table, so that an excerpt has both.
func (w *Writer) Note(kind NoteKind, text string) string {
	if isBlank(text) {
		return ""
	}
	w.noteCounts[kind]++
	mark := "[^" + string(kind) + strconv.Itoa(w.noteCounts[kind]) + "]"
	w.notes = append(w.notes, mark+": "+joinLines(text, "<br>")+"\n")
	w.gather(entryCost)
	return mark
}

func (w *Writer) writeNotes() {
	if w.captured || len(w.notes) == 0 {
		return
	}
	w.separate(false)
	for _, note := range w.notes {
		w.write(note)
	}
	w.notes = nil
}

// Signed puts a comment's author before its text.
func Signed(author, text string) string {
	// Excel types the author's name into the comment itself.
	if text = strings.TrimSpace(text); author == "" || text == "" || strings.HasPrefix(text, author+":") {
		return text
	}
	return author + ": " + text
}

package markdown

import "bytes"

// Line gathers the runs of one paragraph.
type Line struct {
	w        *Writer
	runs     Runs
	anchored []Placed
}

// Line starts a paragraph.
func (w *Writer) Line() *Line { return &Line{w: w} }

// Add appends text in a style.
func (l *Line) Add(text string, style Style) {
	if text == "" || l.w.full {
		return
	}
	if style != l.runs.style {
		l.w.gather(len(style.Link))
	}
	if l.runs.text == nil {
		l.runs.text, l.w.spare = l.w.spare, nil
	}
	l.runs.Add(text, style)
	l.w.gather(len(text))
	if l.runs.Len() > l.w.maxBytes {
		l.w.Fill()
	}
}

// Plain appends text in no style.
func (l *Line) Plain(text string) { l.Add(text, Style{}) }

// IsBlank reports whether the paragraph has no text so far.
func (l *Line) IsBlank() bool { return len(bytes.TrimSpace(l.runs.text)) == 0 }

// Anchor has the blocks that write writes follow the paragraph.
func (l *Line) Anchor(write func()) { l.AnchorAt(Box{}, write) }

// AnchorAt is Anchor for a shape whose place is known.
func (l *Line) AnchorAt(box Box, write func()) {
	if fragment := l.w.SetAside(write); !fragment.IsEmpty() {
		l.anchored = append(l.anchored, Placed{fragment, box})
		l.w.gather(entryCost)
	}
}

// Role is the part that a paragraph plays. The zero Role is body text.
type Role struct {
	// Heading is a heading's level, from 1.
	Heading int
	// Label is a number as the document shows it, or Bullet.
	Label string
	// Level is a list item's depth, from 0.
	Level int
}

// Bullet labels the items of a list that is not numbered.
const Bullet = "-"

// End writes the paragraph, and then what is anchored to it.
func (l *Line) End(role Role) {
	text := l.runs.String()
	if l.runs.text != nil {
		l.w.spare, l.runs = l.runs.text[:0], Runs{}
	}
	switch {
	case role.Heading > 0 && role.Label != Bullet && !isBlank(text):
		l.w.Heading(role.Heading, role.Label+" "+text)
	case role.Label != "":
		l.w.Item(role.Level, role.Label, text)
	default:
		l.w.Paragraph(text)
	}
	l.w.Arrange(l.anchored)
}

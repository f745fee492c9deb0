// Package markdown is the one writer behind every format that is read as a
// document. It decides how things look, keeps content from passing for a slide
// or sheet heading, and holds the text to its limit.
package markdown

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/internal/figure"
)

// Writer gathers a document's text and facts.
type Writer struct {
	out bytes.Buffer
	scope

	maxBytes int
	// gathered counts all bytes held outside out, on their way to it.
	gathered int
	full     bool
	onFull   func()
	// spare is the buffer of a paragraph that has ended, for the next to use.
	spare []byte

	notes       []string
	noteCounts  map[NoteKind]int
	figures     []Figure
	pictures    figure.Collector
	sheetNames  map[string]int
	mergesKnown bool
	// running has what Running was last given under each label.
	running map[string]running
	facts   media.Facts

	keepsValues bool
	values      []*media.Sheet
}

// scope is where blocks are going: to the document, or to a capture.
type scope struct {
	// start is where the scope's text begins in the output.
	start    int
	captured bool
	// flat asks for plain lines, since a cell or a note can hold no blocks.
	flat   bool
	inList bool
	// cut says that some text was cut short at the writer's limit.
	cut bool
}

// stopRoom is kept free for the line that says why the text stops.
const stopRoom = 128

// NewWriter returns a writer that calls onFull when it can take no more.
func NewWriter(maxBytes int, onFull func()) *Writer {
	return &Writer{maxBytes: maxBytes - stopRoom, onFull: onFull, noteCounts: map[NoteKind]int{}, sheetNames: map[string]int{}, running: map[string]running{}}
}

// Reserve makes room for size bytes, before anything is written. Room that
// goes unused is never touched, so it costs less than growing by copies.
func (w *Writer) Reserve(size int) { w.out = *bytes.NewBuffer(make([]byte, 0, min(size, w.maxBytes))) }

// Prepared returns what has been written.
func (w *Writer) Prepared() media.Prepared {
	w.writeNotes()
	w.warnOfFigures()
	if w.out.Len() == 0 {
		return media.Prepared{Facts: w.facts}
	}
	text, figures := numberFigures(w.out.Bytes(), w.pictures.Figures())
	return media.Prepared{Facts: w.facts, Text: text, Figures: figures}
}

// Paragraph writes text, which may hold line breaks.
func (w *Writer) Paragraph(text string) { w.block("", text, false) }

// cellBullet labels an item in a cell, where a hyphen could be a minus sign.
const cellBullet = "•"

// Item writes an item of a list, at a level counted from 0.
func (w *Writer) Item(level int, label, text string) {
	if w.flat && label == Bullet {
		label = cellBullet
	}
	if !isBlank(text) {
		w.block(strings.Repeat("   ", min(max(level, 0), 9)), strings.TrimSpace(label+" "+strings.TrimSpace(text)), true)
	}
}

// Heading writes a heading, at a level counted from 1.
func (w *Writer) Heading(level int, text string) {
	if text = oneLine(text); w.flat || text == "" {
		w.Paragraph(text)
		return
	}
	heading := strings.Repeat("#", min(max(level, 1), 6)) + " " + text
	if strings.HasPrefix(heading+" ", media.SheetHeading("")) {
		heading = strings.Replace(heading, ":", `\:`, 1)
	}
	w.ownLine(heading)
	w.writeNotes()
}

// Slide starts the next slide.
func (w *Writer) Slide(hidden bool) {
	if w.full {
		return
	}
	w.writeNotes()
	w.facts.Pages++
	w.ownLine(media.SlideHeading(w.facts.Pages))
	if hidden {
		w.ownLine("[This slide is hidden.]")
	}
}

// SpeakerNotes labels the notes that go with a slide.
const SpeakerNotes = "Speaker notes"

// Labelled writes a paragraph such as "Header: text", unless text is blank.
func (w *Writer) Labelled(label, text string) {
	if !isBlank(text) {
		w.Paragraph(label + ": " + strings.TrimSpace(text))
	}
}

// Fragment is blocks that have been set aside, to be placed elsewhere.
type Fragment struct{ blocks string }

// IsEmpty reports whether nothing was written.
func (f Fragment) IsEmpty() bool { return f.blocks == "" }

// SetAside returns the blocks that write writes, instead of keeping them.
func (w *Writer) SetAside(write func()) Fragment { return Fragment{w.capture(w.flat, write)} }

// Place writes a fragment.
func (w *Writer) Place(f Fragment) {
	if !f.IsEmpty() {
		w.separate(false)
		w.write(f.blocks)
		w.writeNotes()
	}
}

// Flatten returns what write writes as plain lines, for a cell or a note.
func (w *Writer) Flatten(write func()) string {
	text := strings.TrimSpace(w.capture(true, write))
	if isMerged(text) {
		return `\` + text // the file's own arrow must not pass for a merged cell
	}
	return text
}

func (w *Writer) capture(flat bool, write func()) string {
	outer := w.scope
	w.scope = scope{start: w.out.Len(), captured: true, flat: flat}
	write()
	text := string(w.out.Bytes()[w.start:])
	w.out.Truncate(w.start)
	w.scope = outer
	w.gather(len(text))
	return text
}

// Progress is a number that changes whenever content is taken in.
func (w *Writer) Progress() int { return w.gathered + w.out.Len() }

// Full reports whether the writer has reached its limit.
func (w *Writer) Full() bool { return w.full }

// Fill says that a reader has more text in hand than the writer could take.
func (w *Writer) Fill() {
	w.full = true
	w.onFull()
}

// MaxBytes is the most text that the writer takes.
func (w *Writer) MaxBytes() int { return w.maxBytes }

// entryCost is what a note or a shape takes besides its text.
const entryCost = 256

// gather accounts for bytes held on their way out, so that a few bytes of XML
// cannot claim much memory. A table's text is held twice: as a line, then as a
// cell.
func (w *Writer) gather(n int) {
	if w.gathered += n; w.gathered > 2*w.maxBytes {
		w.Fill()
	}
}

func (w *Writer) block(indent, text string, item bool) {
	if text = clean(text); isBlank(text) {
		return
	}
	w.separate(item)
	for line := range strings.Lines(text) {
		if line = strings.TrimRightFunc(line, unicode.IsSpace); line == "" {
			continue
		}
		w.write(indent)
		if trimmed := strings.TrimSpace(line); !w.flat && looksLikeHeading(trimmed) {
			w.write(`\`)
			line = trimmed
		}
		w.write(tighten(line))
		w.write("\n")
	}
	if !item {
		w.writeNotes()
	}
}

// ownLine writes a block that is the writer's own, and needs no escaping.
func (w *Writer) ownLine(line string) {
	w.separate(false)
	w.write(line)
	w.write("\n")
}

// separate starts a block. The items of a list stay together.
func (w *Writer) separate(item bool) {
	together := item && w.inList
	if w.out.Len() > w.start && !w.flat && !together {
		w.write("\n")
	}
	w.inList = item
}

// write takes nothing more once it has had to cut something short.
func (w *Writer) write(s string) {
	if w.cut {
		return
	}
	if room := w.maxBytes - w.out.Len(); len(s) > room {
		for room > 0 && !utf8.RuneStart(s[room]) {
			room--
		}
		s, w.cut = s[:room], true
		w.Fill()
	}
	w.out.WriteString(s)
}

// Warn records a warning, once.
func (w *Writer) Warn(code, message string) {
	if warning := (media.Warning{Code: code, Message: message}); !slices.Contains(w.facts.Warnings, warning) {
		w.facts.Warnings = append(w.facts.Warnings, warning)
	}
}

// StopShort ends the text with the reason why it is not whole.
func (w *Writer) StopShort(reason string) {
	w.writeNotes()
	if w.out.Len() == 0 {
		w.Warn(media.WarnTextUnreadable, "The text could not be read: "+reason+".")
		return
	}
	w.out.WriteString("\n[The text stops here: " + reason + ".]\n")
	w.Warn(media.WarnTextIncomplete, "Only the first part of the text was read: "+reason+".")
}

func looksLikeHeading(line string) bool {
	return strings.HasPrefix(line, "--- ") || line[0] == '#' && strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
}

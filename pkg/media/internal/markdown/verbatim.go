package markdown

import (
	"strings"
	"unicode"

	"github.com/attache/attache/pkg/media"
)

// Code writes a fenced block, in which blank lines and indentation are kept.
// The language may be empty.
func (w *Writer) Code(language, text string) {
	if w.flat || isBlank(text) {
		w.Paragraph(text)
		return
	}
	// The fence is longer than any run of backticks inside it.
	longest, run := 2, 0
	for i := strings.Index(text, "```"); i >= 0 && i < len(text); i++ {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	w.ownLine(fence + strings.ReplaceAll(oneLine(language), "`", ""))
	w.lines(text)
	w.write(fence + "\n")
}

// Verbatim writes plain text, or text that is Markdown already, as it is.
func (w *Writer) Verbatim(text string) {
	if !isBlank(text) {
		w.separate(false)
		w.lines(text)
	}
}

func (w *Writer) lines(text string) {
	text = clean(strings.ReplaceAll(text, "\r\n", "\n"))
	for line := range strings.Lines(strings.TrimLeft(strings.TrimRightFunc(text, unicode.IsSpace), "\n")) {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
		if _, passesForHeading := media.ParseHeading([]byte(line)); passesForHeading {
			w.write(`\`)
		}
		w.write(line)
		w.write("\n")
	}
}

// Quote marks the blocks that write writes as someone else's words.
func (w *Writer) Quote(write func()) {
	quoted := w.capture(w.flat, write)
	if quoted != "" {
		w.separate(false)
	}
	for line := range strings.Lines(quoted) {
		if w.write(">"); line[0] != '>' && line[0] != '\n' {
			w.write(" ")
		}
		w.write(line)
	}
}

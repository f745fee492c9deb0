package markdown

import (
	"regexp"
	"strings"
	"sync"
)

// PageNumber stands for a number that differs from page to page.
const PageNumber = "#"

// Margin adds a printed page's header or footer, unless it only numbers the page.
func (s *Sheet) Margin(label, text string) {
	if !saysNothing(text) {
		s.Remark(label, text)
	}
}

// Margins writes each different header or footer once.
func (w *Writer) Margins(label string, texts []string) {
	seen := map[string]bool{}
	for _, text := range texts {
		if words := oneLine(text); !seen[words] && !saysNothing(words) {
			seen[words] = true
			w.Labelled(label, text)
		}
	}
}

// The labels of what slides repeat.
const (
	SlideFooter = "Footer"
	SlideDate   = "Date"
)

// running is a footer or a date, and the last slide that had it.
type running struct {
	words string
	slide int
}

// Running writes a slide's footer or date, unless the slide before had the same.
func (w *Writer) Running(label, text string) {
	now, last := running{oneLine(text), w.facts.Pages}, w.running[label]
	if now.words == "" {
		return
	}
	if w.running[label] = now; now.words != last.words || now.slide > last.slide+1 {
		w.Labelled(label+" (repeats left out)", text)
	}
}

// saysNothing is true of a header or footer that only draws a line or numbers
// the page, such as "Page # of #".
func saysNothing(text string) bool {
	text = strings.Replace(strings.TrimPrefix(strings.TrimSpace(text), "Page"), PageNumber+" of "+PageNumber, "", 1)
	return strings.Trim(text, " \t\n/_-–—"+PageNumber) == ""
}

// marginCode matches a font, a colour, a size or a field in a page's header.
var marginCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`&("[^"]*"|K.{6}|\d+|.)`)
})

// MarginText drops the codes from a header or footer as Excel stores it.
func MarginText(text string) string {
	return marginCode().ReplaceAllStringFunc(text, func(code string) string {
		switch code {
		case "&&":
			return "&"
		case "&L", "&C", "&R":
			return " "
		case "&P", "&N":
			return PageNumber
		}
		return ""
	})
}

package pdf

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/pdf/internal/layout"
	"github.com/attache/attache/pkg/media/pdf/internal/pdfium"
)

// assemble joins pages into one text, and says what that text lacks.
func assemble(facts media.Facts, pages []page) (media.Prepared, error) {
	isDamaged := func(p page) bool { return p.state == damaged }
	hasText := slices.ContainsFunc(pages, func(p page) bool { return p.text != "" })
	if !hasText && !slices.ContainsFunc(pages, func(p page) bool { return !isDamaged(p) }) {
		return media.Prepared{}, refusal(pdfium.ErrDamaged)
	}
	facts.Malformed = facts.Malformed || slices.ContainsFunc(pages, isDamaged)
	listed := func(test func(page) bool) []int {
		all := numbers(pages, test)
		return all[:min(len(all), media.MostListedPages)]
	}
	facts.PagesWithoutText, facts.PagesWithComments = listed(page.withoutText), listed(page.hasComments)
	facts.Warnings = warnings(pages, hasText)
	if !hasText && !slices.ContainsFunc(pages, func(p page) bool { return len(p.notes) > 0 }) {
		return media.Prepared{Facts: facts}, nil
	}
	return media.Prepared{Facts: facts, Text: join(pages)}, nil
}

func join(pages []page) []byte {
	size := 0
	for _, p := range pages {
		size += p.size() + 32
	}
	text, words := make([]byte, 0, size), findSpellings(pages)
	for i, p := range pages {
		if i > 0 {
			text = append(text, '\n')
		}
		text = append(text, media.PageHeading(i+1)+"\n"...)
		if note := p.note(); note != "" {
			text = append(text, note+"\n"...)
		}
		text = p.appendText(text, words)
		for _, note := range p.notes {
			text = append(text, note+"\n"...)
		}
	}
	return text
}

// appendText writes the page's text with its edits, and each of its headings as
// one line of Markdown.
func (p page) appendText(text []byte, words spellings) []byte {
	edits := p.edits
	for _, t := range p.titles {
		if t.level > 0 {
			edits = append(edits, edit{t.start, t.end, headingLine(t.level, words.mend(p.text[t.start:t.end]))})
		}
	}
	slices.SortFunc(edits, func(a, b edit) int { return a.start - b.start })
	start, from := len(text), 0
	appendUpTo := func(end int) {
		content := words.mend(p.text[from:end])
		// A line that is left out leaves no blank line of its own behind.
		if len(text) == start || bytes.HasSuffix(text, []byte("\n\n")) {
			content = strings.TrimLeft(content, "\n")
		}
		text = appendContent(text, content)
	}
	for _, e := range edits {
		appendUpTo(e.start)
		text, from = append(text, e.text...), min(e.end+1, len(p.text))
	}
	appendUpTo(len(p.text))
	if len(text) > start && bytes.HasSuffix(text, []byte("\n\n")) {
		text = text[:len(text)-1]
	}
	return text
}

func headingLine(level int, lines string) string {
	marks, words := strings.Repeat("#", min(level, maxLevel))+" ", oneLine(layout.JoinLines(strings.Split(lines, "\n")))
	if _, isSheet := media.ParseHeading([]byte(marks + words)); isSheet {
		marks += `\`
	}
	return marks + words + "\n"
}

// appendContent puts a backslash before any line that would pass for a heading,
// or for the header of other pages.
func appendContent(text []byte, content string) []byte {
	for line := range strings.Lines(content) {
		line = strings.TrimRight(line, " \n")
		if passesForHeading(line) {
			text = append(text, '\\')
		}
		text = append(append(text, line...), '\n')
	}
	return text
}

func passesForHeading(line string) bool {
	if strings.HasPrefix(line, "#") {
		return strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
	}
	if strings.HasPrefix(line, "[") && media.RunsOver([]byte(line), media.Range{First: 1, Last: maxPages}) {
		return true
	}
	if !strings.Contains(line, "---") && !strings.Contains(line, "##") {
		return false
	}
	_, ok := media.ParseHeading([]byte(strings.Join(strings.Fields(line), " ")))
	return ok
}

// note tells the model what is missing from a page.
func (p page) note() string {
	switch {
	case p.lost() && p.withoutText():
		return "[The text of this page could not be read.]"
	case p.lost():
		return "[Some of the text of this page could not be read.]"
	case p.text == "" && p.hasImages:
		return "[This page has no text. It is a scan or a picture.]"
	case p.text == "" && p.withoutText():
		return "[This page has no text. It is blank, or holds only graphics.]"
	case p.withoutText():
		return "[This page is a scan or a picture, with text only in its margins.]"
	}
	return ""
}

func warnings(pages []page, hasText bool) []media.Warning {
	var all []media.Warning
	warn := func(code, format string, args ...any) {
		all = append(all, media.Warning{Code: code, Message: fmt.Sprintf(format, args...)})
	}
	if without := numbers(pages, func(p page) bool { return p.withoutText() && !p.lost() }); len(without) > 0 {
		warn(media.WarnPagesWithoutText, "There is no text to extract on %s; a scan or a picture can be read only as an image, or by OCR.", list(without))
	}
	switch lost := numbers(pages, page.lost); {
	case len(lost) > 0 && !hasText:
		warn(media.WarnTextUnreadable, "The text of the PDF could not be read.")
	case len(lost) > 0:
		warn(media.WarnTextIncomplete, "Some or all of the text on %s could not be read.", list(lost))
	case len(pages) == 1 && strings.Contains(pages[0].text, xfaPlaceholder):
		warn(media.WarnXFAForm, "The PDF is an XFA form, which only Adobe Reader can show; print it to a new PDF there, and attach that.")
	}
	return all
}

// xfaPlaceholder is on the one page that such a form has for other viewers.
const xfaPlaceholder = "If this message is not eventually replaced"

// numbers returns the numbers of the pages that pass a test.
func numbers(pages []page, test func(page) bool) []int {
	var found []int
	for i, p := range pages {
		if test(p) {
			found = append(found, i+1)
		}
	}
	return found
}

// list writes page numbers for a person: "pages 2, 5-9".
func list(numbers []int) string {
	const mostRanges = 10
	if len(numbers) == 1 {
		return fmt.Sprintf("page %d", numbers[0])
	}
	var ranges []string
	for len(numbers) > 0 && len(ranges) < mostRanges {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		ranges, numbers = append(ranges, media.Range{First: numbers[0], Last: numbers[n-1]}.String()), numbers[n:]
	}
	if len(numbers) > 0 {
		return fmt.Sprintf("pages %s and %d more", strings.Join(ranges, ", "), len(numbers))
	}
	return "pages " + strings.Join(ranges, ", ")
}

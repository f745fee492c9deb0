package media

import (
	"bytes"
	"strconv"
)

// The headings that divide extracted text. Each stands alone on a line. Readers
// escape any line of content that looks like a heading, because excerpts find
// pages and sheets by their headings.

// PageHeading starts a PDF's page.
func PageHeading(n int) string { return "--- Page " + strconv.Itoa(n) + " ---" }

// SlideHeading starts a presentation's slide.
func SlideHeading(n int) string { return "--- Slide " + strconv.Itoa(n) + " ---" }

// SheetHeading starts a workbook's sheet.
func SheetHeading(name string) string { return "## Sheet: " + name }

// Heading is a line that starts a page, a slide or a sheet.
type Heading struct {
	// Page is the number of a page or slide, and 0 for a sheet.
	Page  int
	Sheet string
}

// ParseHeading reads a line, with or without its line end, as a heading.
func ParseHeading(line []byte) (Heading, bool) {
	line = bytes.TrimSuffix(line, []byte("\n"))
	if name, ok := bytes.CutPrefix(line, []byte(SheetHeading(""))); ok {
		return Heading{Sheet: string(name)}, true
	}
	number, ok := bytes.CutPrefix(line, []byte("--- Page "))
	if !ok {
		number, ok = bytes.CutPrefix(line, []byte("--- Slide "))
	}
	number, closed := bytes.CutSuffix(number, []byte(" ---"))
	if !ok || !closed {
		return Heading{}, false
	}
	page, err := strconv.Atoi(string(number))
	return Heading{Page: page}, err == nil && page > 0
}

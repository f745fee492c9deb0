package media

import "strconv"

// The headings that divide extracted text. Each stands alone on a line, and
// preparers see to it that no line of content looks like one, because excerpts
// find pages and sheets by them.

// PageHeading starts a PDF's page.
func PageHeading(n int) string { return "--- Page " + strconv.Itoa(n) + " ---" }

// SlideHeading starts a presentation's slide.
func SlideHeading(n int) string { return "--- Slide " + strconv.Itoa(n) + " ---" }

// SheetHeading starts a workbook's sheet.
func SheetHeading(name string) string { return "## Sheet: " + name }

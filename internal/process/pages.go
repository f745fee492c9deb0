package process

import (
	"bytes"
	"fmt"

	"github.com/attache/attache/pkg/media"
)

// recognisedPage is what OCR made of a page. A refusal of one page does not affect the others.
type recognisedPage struct {
	text    []byte
	refusal *media.Refusal
}

func (p recognisedPage) orNote() []byte {
	switch {
	case p.refusal != nil:
		return fmt.Appendf(nil, "[This page has not been read: %s.]\n", p.refusal.Cause)
	case len(p.text) == 0:
		return []byte("[OCR found no legible words on this page.]\n")
	}
	return p.text
}

func firstRefusal(pages []recognisedPage) error {
	for _, p := range pages {
		if p.refusal != nil {
			return p.refusal
		}
	}
	return nil
}

// unreadPages is the text of a file that has only pictures.
func unreadPages(n int) (text []byte) {
	for page := 1; page <= n; page++ {
		text = fmt.Appendf(text, "%s\n[This page is a scan or a picture, and has not been read.]\n\n", media.PageHeading(page))
	}
	return bytes.TrimSuffix(text, []byte("\n"))
}

// withPages puts pages that were recognised in place of the notes that follow
// their headings.
func withPages(text []byte, pages map[int]recognisedPage) (merged []byte) {
	afterHeading := false
	for line := range bytes.Lines(text) {
		if !afterHeading || !bytes.HasPrefix(line, []byte("[")) {
			merged = append(merged, line...)
		}
		heading, _ := media.ParseHeading(line)
		var page recognisedPage
		if page, afterHeading = pages[heading.Page]; afterHeading {
			merged = append(merged, page.orNote()...)
		}
	}
	return merged
}

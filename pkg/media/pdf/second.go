package pdf

import (
	"context"
	"errors"
	"unicode"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media/pdf/internal/pdfium"
)

type opener func([]byte) (*pdfium.Document, error)

// second is PDFium, which is not started until it is needed.
type second struct {
	data []byte
	open opener

	doc *pdfium.Document
	err error
}

func (s *second) document() (*pdfium.Document, error) {
	if s.doc == nil && s.err == nil {
		s.doc, s.err = s.open(s.data)
	}
	return s.doc, s.err
}

func (s *second) close() {
	if s.doc != nil {
		s.doc.Close()
	}
}

func (s *second) countPages() (int, error) {
	doc, err := s.document()
	if err != nil {
		return 0, err
	}
	return doc.Pages, nil
}

func (s *second) rewrite() ([]byte, error) {
	doc, err := s.document()
	if err != nil {
		return nil, err
	}
	return doc.Rewrite()
}

// readSecond has PDFium read the pages that the first reader failed on or may
// have garbled.
func readSecond(ctx context.Context, s *second, pages []page) error {
	suspects, size := suspectPages(pages)
	if len(suspects) == 0 || size > maxTextBytes || ctx.Err() != nil {
		return nil
	}
	doc, err := s.document()
	switch {
	case pdfium.IsVerdict(err):
		return nil // the first reading stands
	case err != nil:
		return err
	case doc.Pages != len(pages):
		return nil // the two readers would number the pages differently
	}
	for _, i := range suspects {
		if size > maxTextBytes || ctx.Err() != nil {
			break
		}
		switch text, err := doc.Text(i + 1); {
		case err == nil:
			pages[i] = better(pages[i], text)
			size += len(text.Text)
		case !errors.Is(err, pdfium.ErrDamaged):
			return err
		case pages[i].state == unread:
			pages[i].state = damaged
		}
	}
	return nil
}

// suspectPages drops any text that is garbled, and returns the indexes of the
// pages that need a second reading, and the size of the text so far.
func suspectPages(pages []page) (suspects []int, size int) {
	for i := range pages {
		p := &pages[i]
		if isGarbled(p.text) {
			p.text, p.titles, p.margins, p.state = "", nil, nil, unmapped
		}
		if size += p.size(); p.state != sound && p.state != nameless && p.state != overLimit {
			suspects = append(suspects, i)
		}
	}
	return suspects, size
}

// shortestWord is how many unmapped glyphs in a row are taken for lost text. A
// few single ones are bullets, or the pieces of a large bracket.
const shortestWord = 4

// better returns the better reading of a page. The first reader has the better
// layout, so the second reader wins only by finding more text.
func better(p page, second pdfium.Text) page {
	text := clean(second.Text)
	if isGarbled(text) {
		p.state = unmapped
		return p
	}
	had, found := count(p.text, isAlphanumeric), count(text, isAlphanumeric)
	// The first reader can name some glyphs that the second cannot.
	named := count(p.text, isVisible) - count(text, isVisible)
	findsMore := found > had+had/50
	if findsMore {
		p.text, p.titles, p.margins, p.bare = text, nil, nil, false
	}
	matters := 10*second.Unmapped > max(had, found) || second.LongestUnmapped >= shortestWord
	// PDFium passes over a character that stands alone in a font that it lacks.
	unseen := min(p.dropped, p.shown-utf8.RuneCountInString(second.Text)-second.Unmapped)
	switch {
	case p.state == damaged:
	case matters && 2*named < second.Unmapped, unseen >= shortestWord:
		p.state = unmapped
	case p.state != unmapped || findsMore:
		p.state = sound
	}
	return p
}

func count(text string, is func(rune) bool) int {
	n := 0
	for _, r := range text {
		if is(r) {
			n++
		}
	}
	return n
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
func isVisible(r rune) bool      { return !unicode.IsSpace(r) }

package process

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/attache/attache/internal/job"
	"github.com/attache/attache/internal/ledger"
	"github.com/attache/attache/pkg/media"
)

// Recogniser is OCR.
type Recogniser interface {
	// Read returns a picture's text, or "" if it has no legible words. Read calls picture only
	// when it is ready to start. A blank picture is nil.
	Read(ctx context.Context, picture func() (*image.Gray, error)) (string, error)
}

// pagesAtOnce bounds the pages of one task that are read, or wait their turn.
const pagesAtOnce = 8

// recognise reads an image, or some pages side by side.
func (s *Service) recognise(ctx context.Context, t task) (media.Rendered, error) {
	r := t.rendition
	source, err := s.input(ctx, t, r.Of.SHA256)
	if err != nil {
		return media.Rendered{}, err
	}
	var facts media.Facts
	var text []byte
	if r.PageList == "" {
		text, err = s.readPage(ctx, t, source, 1)
	} else {
		text, facts.PagesWithoutText, err = s.readPages(ctx, t, source)
	}
	if refusal, ok := errors.AsType[*media.Refusal](err); ok {
		return media.Rendered{Refusal: refusal}, nil
	} else if err != nil {
		return media.Rendered{}, err
	}
	facts.Text, err = s.storeText(ctx, t, text, r.PageList != "")
	return media.Rendered{Facts: &facts}, err
}

// readPages runs OCR on the task's pages, and returns the file's whole text with those pages
// filled in, or nil if there is no text at all. It also lists the pages on which OCR found no
// words.
func (s *Service) readPages(ctx context.Context, t task, source *io.SectionReader) (text []byte, wordless []int, err error) {
	var numbers []int
	if err := json.Unmarshal([]byte(t.rendition.PageList), &numbers); err != nil {
		return nil, nil, fmt.Errorf("%w: %w", job.ErrMalformed, err)
	}
	results := make([]recognisedPage, len(numbers))
	err = sideBySide(ctx, len(numbers), pagesAtOnce, func(i int) (err error) {
		if results[i].text, err = s.readPage(ctx, t, source, numbers[i]); errors.As(err, &results[i].refusal) {
			return nil
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	pages := map[int]recognisedPage{}
	for i, n := range numbers {
		if pages[n] = results[i]; len(results[i].text) == 0 {
			wordless = append(wordless, n)
		}
	}
	if sha := t.rendition.Text; sha != "" {
		var extracted *io.SectionReader
		if extracted, err = s.input(ctx, t, sha); err == nil {
			text, err = io.ReadAll(extracted)
		}
	} else if len(wordless) == len(numbers) {
		return nil, wordless, firstRefusal(results)
	} else {
		text = unreadPages(t.rendition.Pages.Last)
	}
	return withPages(text, pages), wordless, err
}

// readPage reads one page of a task's source, or returns its stored text.
func (s *Service) readPage(ctx context.Context, t task, source *io.SectionReader, page int) ([]byte, error) {
	name := media.Rendition{Form: media.FormScan, Of: t.rendition.Of, Pages: media.Range{First: page, Last: page}, Languages: t.rendition.Languages}
	return s.piece(ctx, t, name, ledger.Effort{Pages: 1}, func() ([]byte, error) { return s.readPicture(ctx, source, page) })
}

// readPicture returns the text of any image, or of a page of a PDF or a TIFF. It fails with a
// *media.Refusal if the picture cannot be rendered, or always takes too long.
func (s *Service) readPicture(ctx context.Context, source *io.SectionReader, page int) ([]byte, error) {
	if s.OCR == nil {
		return nil, errors.New("there is no OCR engine")
	}
	text, err := s.OCR.Read(ctx, func() (*image.Gray, error) {
		scan := media.Rendition{Form: media.FormScan, Pages: media.Range{First: page, Last: page}}
		made, pixels, err := s.Decoders.Render(ctx, source, media.Facts{}, scan)
		if made.Refusal != nil {
			return nil, made.Refusal
		} else if err != nil || len(made.Objects) == 0 {
			return nil, err
		}
		o := made.Objects[0]
		if len(pixels[o.SHA256]) != o.Width*o.Height {
			return nil, errors.New("a decoder's picture is malformed")
		}
		return &image.Gray{Pix: pixels[o.SHA256], Stride: o.Width, Rect: image.Rect(0, 0, o.Width, o.Height)}, nil
	})
	return []byte(text), err
}

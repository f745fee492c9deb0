// Package pdf reads a PDF's text, draws its pages and copies some of them.
package pdf

import (
	"bytes"
	"context"
	"errors"

	reader "github.com/giraffesyo/pdf"

	"github.com/attache/attache/pkg/media"
)

// Prepare counts a PDF's pages and reads their text.
func Prepare(data []byte) (media.Prepared, error) {
	var p media.Prepared
	var text bytes.Buffer
	facts, err := read(data, reader.Options{Layout: reader.LayoutOptions{Mode: reader.LayoutContentOrder}}, func(page reader.Page) error {
		if len(page.Glyphs) == 0 {
			p.Facts.PagesWithoutText = append(p.Facts.PagesWithoutText, page.Number)
		}
		text.WriteString(media.PageHeading(page.Number) + "\n" + page.Text() + "\n")
		return nil
	})
	facts.PagesWithoutText = p.Facts.PagesWithoutText
	if p.Facts = facts; len(facts.PagesWithoutText) < facts.Pages {
		p.Text = bytes.ToValidUTF8(text.Bytes(), nil)
	}
	return p, err
}

// Inspect finds what can be known without reading any page.
func Inspect(data []byte) (media.Facts, error) {
	return read(data, reader.Options{Pages: []reader.PageRange{{First: 1 << 30}}}, func(reader.Page) error { return nil })
}

func read(data []byte, options reader.Options, yield func(reader.Page) error) (media.Facts, error) {
	doc, err := reader.ExtractPages(context.Background(), bytes.NewReader(data), int64(len(data)), options, yield)
	if errors.Is(err, reader.ErrPasswordRequired) {
		return media.Facts{}, media.Refuse(media.PasswordProtected, "the PDF needs a password to open")
	} else if err != nil {
		return media.Facts{}, media.Refuse(media.Corrupt, "the PDF is damaged")
	}
	return media.Facts{Pages: doc.PageCount, Encrypted: bytes.Contains(data, []byte("/Encrypt"))}, nil
}

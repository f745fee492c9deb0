// Package pdf reads a PDF's text, draws its pages and copies some of them.
//
// Text comes from the first reader, which is written in Go and is quick: it
// parses the file (internal/object), runs each page (internal/content, with
// internal/font) and puts the glyphs in reading order (internal/layout). The
// second reader is PDFium, which is slower to start but has seen far more files.
// It reads the pages that the first fails on or garbles, and does all the
// drawing and copying.
package pdf

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tetratelabs/wazero"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/pdf/internal/location"
	"github.com/attache/attache/pkg/media/pdf/internal/object"
	"github.com/attache/attache/pkg/media/pdf/internal/pdfium"
)

// Limits on reading. Text beyond the limits on bytes is marked as missing.
const (
	maxPages     = 50_000
	maxPageBytes = 4 << 20
	maxTextBytes = 64 << 20
)

// Precompile is the wasm.Precompiler of PDFium.
func Precompile(ctx context.Context, config wazero.RuntimeConfig) error {
	return pdfium.Precompile(ctx, config)
}

// Prepare counts a PDF's pages, reads their text and finds the files that are
// embedded in it. Text is nil if no page has any text or note.
func Prepare(data []byte) (media.Prepared, error) { return PrepareWithin(media.ReadingTime, data) }

// PrepareWithin is Prepare with another limit on time.
func PrepareWithin(readingTime time.Duration, data []byte) (media.Prepared, error) {
	ctx, cancel := context.WithTimeout(context.Background(), readingTime)
	defer cancel()
	return prepare(ctx, data, pdfium.Open)
}

func prepare(ctx context.Context, data []byte, open opener) (media.Prepared, error) {
	second := &second{data: data, open: open}
	defer second.close()
	facts, objects, err := inspect(data, second)
	if err != nil {
		return media.Prepared{}, err
	}
	doc, err := readDocument(objects, facts.Pages, second)
	if err != nil {
		return media.Prepared{}, err
	}
	facts.Malformed = facts.Malformed || doc.misleads
	pages := unreadPages(facts.Pages)
	readFirst(ctx, doc, pages)
	if err := readSecond(ctx, second, pages); err != nil {
		return media.Prepared{}, err
	}
	facts.OutOfTime = ctx.Err() != nil
	settleHeadings(pages, readBookmarks(doc))
	shortenMargins(pages)
	members, err := findMembers(doc, len(data), pages)
	if err != nil {
		return media.Prepared{}, err
	}
	prepared, err := assemble(facts, pages)
	if err != nil {
		return media.Prepared{}, err
	}
	var contents []object.Value
	if slices.ContainsFunc(pages, func(p page) bool { return !p.searched }) {
		contents = doc.Contents()
	}
	prepared.Members = members
	prepared.Sendable, err = withoutLocation(doc.File, contents)
	return prepared, err
}

// withoutLocation returns nil if the file has no location.
func withoutLocation(file *object.File, contents []object.Value) ([]byte, error) {
	data, err := location.Remove(file, contents)
	if err != nil {
		return nil, media.Refuse(media.TooLarge, "the pictures in the PDF unpack too far")
	}
	return data, nil
}

// Inspect finds what can be known of a PDF without reading any page.
func Inspect(data []byte) (media.Facts, error) {
	second := &second{data: data, open: pdfium.Open}
	defer second.close()
	facts, _, err := inspect(data, second)
	return facts, err
}

func inspect(data []byte, second *second) (media.Facts, *object.File, error) {
	if isCutShort(data) {
		return media.Facts{}, nil, media.Refuse(media.Corrupt, "the PDF is cut short; download or export it again")
	}
	pages, repaired, err := countPages(data)
	if errors.Is(err, pdfium.ErrDamaged) {
		pages, err = second.countPages()
		repaired = true
	}
	if err != nil {
		return media.Facts{}, nil, refusal(err)
	}
	if pages > maxPages {
		return media.Facts{}, nil, media.Refuse(media.TooLarge, "the PDF has %d pages, and the limit is %d", pages, maxPages)
	}
	objects := object.Parse(data)
	facts := scan(data, objects)
	facts.Pages, facts.Malformed = pages, facts.Malformed || repaired
	return facts, objects, nil
}

// refusal explains why a file did not open, if the file is at fault.
func refusal(err error) error {
	switch {
	case errors.Is(err, pdfium.ErrPassword):
		return media.Refuse(media.PasswordProtected, "the PDF needs a password; attach a copy that opens without one")
	case errors.Is(err, pdfium.ErrEncryption):
		return media.Refuse(media.PasswordProtected, "the PDF is locked by a certificate or by rights management; attach an unlocked copy")
	case errors.Is(err, pdfium.ErrDamaged):
		return media.Refuse(media.Corrupt, "the PDF is damaged, and its pages cannot be read")
	}
	return err
}

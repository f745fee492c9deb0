// Package pdf reads a PDF's text, draws its pages and copies some of them.
//
// Text comes from a reader written in Go, which is quick. PDFium, which is
// slower to start but has seen far more files, reads the pages that the first
// reader fails on or garbles, and does all the drawing and copying.
package pdf

import (
	"context"
	"errors"
	"time"

	"github.com/tetratelabs/wazero"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/pdf/internal/pdfium"
)

// Limits on reading. Pages beyond the last two are marked as unread.
const (
	maxPages     = 50_000
	maxTextBytes = 64 << 20
	// readingTime ends before the sandbox's limit does, so that the pages read
	// by then are kept.
	readingTime = 12 * time.Second
)

// Precompile is the wasm.Precompiler of PDFium.
func Precompile(ctx context.Context, config wazero.RuntimeConfig) error {
	return pdfium.Precompile(ctx, config)
}

// Prepare counts a PDF's pages and reads their text. Text is nil if no page
// has any.
func Prepare(data []byte) (media.Prepared, error) {
	ctx, cancel := context.WithTimeout(context.Background(), readingTime)
	defer cancel()
	return prepare(ctx, data)
}

func prepare(ctx context.Context, data []byte) (media.Prepared, error) {
	facts, first, err := inspect(data)
	if err != nil {
		return media.Prepared{}, err
	}
	pages := unreadPages(facts.Pages)
	if first.pages > 0 {
		readFirst(ctx, data, pages, first.filled)
	}
	if first.unmappedFont {
		doubtAll(pages)
	}
	if err := readSecond(ctx, data, pages); err != nil {
		return media.Prepared{}, err
	}
	facts.OutOfTime = ctx.Err() != nil
	return assemble(facts, pages)
}

// Inspect finds what can be known of a PDF without reading any page.
func Inspect(data []byte) (media.Facts, error) {
	facts, _, err := inspect(data)
	return facts, err
}

// inspect also returns what the first reader found, which is nothing if only
// the second can open the file.
func inspect(data []byte) (media.Facts, structure, error) {
	if isCutShort(data) {
		return media.Facts{}, structure{}, media.Refuse(media.Corrupt, "the PDF is cut short; download or export it again")
	}
	first, err := openFirst(data)
	pages := first.pages
	if errors.Is(err, pdfium.ErrDamaged) {
		pages, err = countPagesSecond(data)
	}
	if err != nil {
		return media.Facts{}, structure{}, refusal(err)
	}
	if pages > maxPages {
		return media.Facts{}, structure{}, media.Refuse(media.TooLarge, "the PDF has %d pages, and the limit is %d", pages, maxPages)
	}
	packed := packedObjects(data)
	first.unmappedFont = hasUnmappedFont(data) || hasUnmappedFont(packed)
	facts := scan(data, packed)
	facts.Pages, facts.Malformed = pages, facts.Malformed || first.repaired || first.pages == 0
	return facts, first, nil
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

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

// UseCache names the directory that Warm filled. Call it once, before any
// other function here. A cache that is missing, damaged, read-only or made for
// another processor costs a few seconds, once a process, and is never an error.
func UseCache(dir string) { pdfium.UseCache(dir) }

// Warm compiles PDFium into dir, so that no user's request has to. The result
// serves machines with the same operating system, architecture and basic
// instruction set. It is machine code: keep dir from other users.
func Warm(dir string) error { return pdfium.Warm(dir) }

// Prepare counts a PDF's pages and reads their text. Text is nil if no page
// has any.
func Prepare(data []byte) (media.Prepared, error) {
	ctx, cancel := context.WithTimeout(context.Background(), readingTime)
	defer cancel()
	return prepare(ctx, data)
}

func prepare(ctx context.Context, data []byte) (media.Prepared, error) {
	facts, opened, err := inspect(data)
	if err != nil {
		return media.Prepared{}, err
	}
	pages := unreadPages(facts.Pages)
	if opened {
		readFirst(ctx, data, pages)
	}
	if err := readSecond(ctx, data, pages); err != nil {
		return media.Prepared{}, err
	}
	return assemble(facts, pages)
}

// Inspect finds what can be known of a PDF without reading any page.
func Inspect(data []byte) (media.Facts, error) {
	facts, _, err := inspect(data)
	return facts, err
}

// inspect also reports whether the first reader could open the file.
func inspect(data []byte) (facts media.Facts, opened bool, err error) {
	if isCutShort(data) {
		return media.Facts{}, false, media.Refuse(media.Corrupt, "the PDF is cut short; download or export it again")
	}
	facts = scan(data)
	pages, repaired, err := countPages(data)
	if opened = err == nil; !opened && !errors.Is(err, pdfium.ErrPassword) {
		pages, err = countPagesSecond(data)
	}
	if err != nil {
		return media.Facts{}, false, refusal(err)
	}
	if pages > maxPages {
		return media.Facts{}, false, media.Refuse(media.TooLarge, "the PDF has %d pages, and the limit is %d", pages, maxPages)
	}
	facts.Pages, facts.Malformed = pages, facts.Malformed || repaired || !opened
	return facts, opened, nil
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

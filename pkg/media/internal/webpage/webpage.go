// Package webpage writes HTML as Markdown: a page, the body of a mail, a book's
// chapter, or the content that a web application has put in a Word document.
package webpage

import (
	"bytes"
	"regexp"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/internal/encoded"
	"github.com/attache/attache/pkg/media/internal/figure"
	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/text"
)

// Options describes the file that holds a page. Its zero value is for a page on
// its own.
type Options struct {
	// Picture finds the Name and Read of the picture at an address, and leaves
	// them empty if the file does not hold it. It is not asked about data: URLs.
	Picture func(address string) figure.Picture
	// Title has the page's title written first.
	Title bool
}

// Read decodes and writes a page, and reports whether it was text.
func Read(page []byte, w *markdown.Writer, options Options) bool {
	decoded, facts := Decode(page, "")
	for _, warning := range facts.Warnings {
		w.Warn(warning.Code, warning.Message)
	}
	Write(decoded, w, options)
	return decoded != nil
}

// Write writes a page of HTML or XHTML that is UTF-8 already.
func Write(page []byte, w *markdown.Writer, options Options) {
	root, whole := parse(page)
	if options.Title {
		if title := find(root, atom.Title); title != nil {
			w.Labelled("Title", words(title))
		}
	}
	(&document{w: w, options: options}).write(root, markdown.Style{})
	if !whole {
		w.Paragraph("[The page stops here: it has too many tags to read.]")
		w.Warn(media.WarnTextIncomplete, "Only the first part of a page was read: it has too many tags.")
	}
}

// Decode is [text.Decode] for a page, which may declare its own encoding. An
// encoding that the caller states outranks the page's declaration.
func Decode(page []byte, stated string) ([]byte, media.Facts) {
	if stated == "" && !encoded.IsUTF8(page) {
		const longestHead = 256 << 10
		match := declaration().FindSubmatch(page[:min(len(page), longestHead)])
		// A declaration that can be read as ASCII is not in UTF-16.
		if match != nil && !bytes.HasPrefix(bytes.ToLower(match[1]), []byte("utf-16")) {
			stated = string(match[1])
		}
	}
	return text.Decode(page, stated)
}

var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<(?i:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?\s*([\w:.-]+)`)
})

// Package html prepares a web page: a short one as its source, since someone
// may be asking about the code, and any other as Markdown.
package html

import (
	"regexp"
	"sync"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/internal/encoded"
	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/internal/webpage"
)

// shortPage is the size from which a page is sent as Markdown, since its markup
// would cost more tokens than it is worth.
const shortPage = 32_000

var dataURL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`data:(\w+/[\w.+-]+)?(;[\w=-]+)*,`) })

// Prepare reads a page. The encoding is the one that its sender states, or "".
// An error is a [*media.Refusal].
func Prepare(data []byte, encoding string) (media.Prepared, error) {
	page, facts := webpage.Decode(data, encoding)
	if page == nil {
		return media.Prepared{}, media.Refuse(media.Corrupt, "the page is damaged: it is not text")
	}
	var prepared media.Prepared
	if len(data) >= shortPage || dataURL().Match(page) {
		prepared = markdown.Build(len(page)/2, func(w *markdown.Writer) { webpage.Write(page, w, webpage.Options{Title: true}) })
	}
	prepared.Source = encoded.Elide(page)
	if prepared.Text == nil {
		prepared.Text = prepared.Source
	}
	prepared.Facts.Encoding = facts.Encoding
	prepared.Facts.Warnings = append(facts.Warnings, prepared.Facts.Warnings...)
	return prepared, nil
}

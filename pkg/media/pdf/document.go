package pdf

import (
	"cmp"
	"errors"

	"github.com/attache/attache/pkg/media/pdf/internal/content"
	"github.com/attache/attache/pkg/media/pdf/internal/object"
	"github.com/attache/attache/pkg/media/pdf/internal/pdfium"
)

// document is a file's objects, and what they say of all its pages.
type document struct {
	*object.File
	// pages may be fewer than the file has, if it is damaged.
	pages []object.Page
	// misleads says that another parser finds other pages in the file than ours
	// does, so that the original may not have been searched whole.
	misleads bool
	form     form
	tags     content.Tags
}

// readDocument turns to PDFium's copy of a file that it cannot decrypt, or whose
// pages are not found.
func readDocument(file *object.File, pageCount int, second *second) (*document, error) {
	doc := &document{File: file}
	if file.IsEncrypted() {
		doc.File = cmp.Or(file.Decrypted(), file)
	}
	if doc.pages = doc.Pages(pageCount + 1); doc.IsEncrypted() || len(doc.pages) != pageCount {
		doc.misleads = !file.IsEncrypted()
		data, err := second.rewrite()
		if errors.Is(err, pdfium.ErrPassword) || err != nil && !pdfium.IsVerdict(err) {
			return nil, refusal(err)
		}
		doc.File = object.Parse(data)
		doc.pages = doc.Pages(pageCount + 1)
	}
	doc.pages = doc.pages[:min(len(doc.pages), pageCount)]
	doc.form = readForm(doc.Root().Key("AcroForm"))
	doc.tags = content.ReadTags(doc.File)
	return doc, nil
}

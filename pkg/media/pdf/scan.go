package pdf

import (
	"bytes"
	"context"
	"errors"
	"math"

	library "github.com/giraffesyo/pdf"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/pdf/internal/object"
	"github.com/attache/attache/pkg/media/pdf/internal/pdfium"
)

// scan finds what would make a provider refuse the file as it is.
func scan(data []byte, objects *object.File) media.Facts {
	const reach = 1024 // how far from the end other parsers look for the index
	header := max(bytes.Index(data, []byte("%PDF-")), 0)
	_, end, _ := bytes.CutLast(data[max(len(data)-reach, 0):], []byte("startxref"))
	return media.Facts{
		Encrypted: objects.IsEncrypted(),
		Malformed: header > 0 || !objects.HasIndex || !bytes.Contains(end, []byte("%%EOF")),
		CMYK:      hasCMYK(objects),
	}
}

// countPages finds the pages through the file's index, as a provider's parser
// would. It reads none of them.
func countPages(data []byte) (pages int, repaired bool, err error) {
	defer func() {
		if recover() != nil {
			err = pdfium.ErrDamaged
		}
	}()
	noPages := library.Options{Pages: []library.PageRange{{First: math.MaxInt32}}}
	doc, err := library.ExtractWithOptions(context.Background(), bytes.NewReader(data), int64(len(data)), noPages)
	switch {
	case errors.Is(err, library.ErrPasswordRequired):
		return 0, false, pdfium.ErrPassword
	case err != nil || doc.PageCount == 0:
		return 0, false, pdfium.ErrDamaged
	}
	return doc.PageCount, len(doc.Warnings) > 0, nil
}

// isCutShort reports whether the file ends in the middle of its objects. Readers would
// rebuild such a file, and show the pages that are gone as blank.
func isCutShort(data []byte) bool {
	tail := data[max(bytes.LastIndex(data, []byte(" 0 obj")), 0):]
	return len(tail) < len(data) && !bytes.Contains(tail, []byte("startxref")) &&
		!bytes.Contains(tail, []byte("trailer")) && !bytes.Contains(tail, []byte("%%EOF"))
}

// hasCMYK looks for that colour space, and for an ICC profile of four components.
func hasCMYK(objects *object.File) bool {
	for v := range objects.Objects() {
		if v.Mentions("/DeviceCMYK") || v.IsStream() && v.Key("N").Int() == 4 {
			return true
		}
	}
	return false
}

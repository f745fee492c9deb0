package prepare

import (
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/archive"
	"github.com/attache/attache/pkg/media/av"
	"github.com/attache/attache/pkg/media/html"
	"github.com/attache/attache/pkg/media/mail"
	"github.com/attache/attache/pkg/media/notebook"
	"github.com/attache/attache/pkg/media/office"
	"github.com/attache/attache/pkg/media/pdf"
	"github.com/attache/attache/pkg/media/picture"
	"github.com/attache/attache/pkg/media/text"
)

// file is what a reader is given.
type file struct {
	*io.SectionReader
	media.Type
	// data is the whole file. It may be nil if the reader streams.
	data        []byte
	encoding    string
	limits      media.Limits
	readingTime time.Duration
}

// reader is the code for some types of file. Its functions report a fault of the file
// as a *media.Refusal.
type reader struct {
	types   []string
	prepare func(file) (media.Prepared, error)
	// salvage, if set, finds the facts that can still be had after prepare ended its
	// child, or met a variant of the format that it does not read.
	salvage func(file) (media.Prepared, error)
	render  renderers
	// streams says that it reads little of a file, which may be of any size.
	streams bool
}

// renderers give images. One that makes a PDF returns it as a media.Image too.
type renderers map[media.Form]func(file, media.Rendition) ([]media.Image, error)

// readers has a row for every type that is detected and is not opaque.
var readers = sync.OnceValue(func() []reader {
	return []reader{{
		types:   typesOf(media.KindImage),
		prepare: func(f file) (media.Prepared, error) { return picture.Prepare(f.data, f.MIME, f.limits) },
		render:  renderers{media.FormImage: renderImage, media.FormScan: scanImage},
	}, {
		types:   []string{media.PDF},
		prepare: func(f file) (media.Prepared, error) { return pdf.PrepareWithin(f.readingTime, f.data) },
		salvage: countPages,
		render:  renderers{media.FormPageImages: drawPages, media.FormPDF: copyPages, media.FormScan: scanPage},
	}, {
		types:   []string{media.DOCX, media.XLSX, media.PPTX, media.DOC, media.XLS, media.PPT, media.ODT, media.ODS, media.ODP, media.RTF, media.EPUB},
		prepare: func(f file) (media.Prepared, error) { return office.PrepareWithin(f.readingTime, f.data, f.MIME) },
		salvage: typeAlone,
	}, {
		types:   []string{media.PlainText, media.SVG},
		prepare: readText,
		salvage: typeAlone,
	}, {
		types:   []string{media.HTML},
		prepare: func(f file) (media.Prepared, error) { return html.Prepare(f.data, f.encoding) },
		salvage: typeAlone,
	}, {
		types:   []string{media.Notebook},
		prepare: func(f file) (media.Prepared, error) { return notebook.Prepare(f.data) },
		salvage: typeAlone,
	}, {
		types:   []string{media.EML, media.MSG},
		prepare: func(f file) (media.Prepared, error) { return mail.Prepare(f.data, f.MIME, f.encoding) },
		salvage: typeAlone,
	}, {
		types:   typesOf(media.KindOther),
		prepare: readArchive,
		salvage: readArchive,
	}, {
		types:   slices.Concat(typesOf(media.KindAudio), typesOf(media.KindVideo)),
		prepare: func(f file) (media.Prepared, error) { return av.Prepare(f, f.Size(), f.MIME) },
		streams: true,
	}}
})

func readerFor(t media.Type) (reader, error) {
	if t.Opaque {
		return reader{prepare: describe, streams: true}, nil
	}
	for _, r := range readers() {
		if slices.Contains(r.types, t.MIME) {
			return r, nil
		}
	}
	return reader{}, fmt.Errorf("no reader takes %s", t.MIME)
}

func typesOf(kind media.Kind) (mimes []string) {
	for _, t := range media.Types(kind) {
		if !t.Opaque {
			mimes = append(mimes, t.MIME)
		}
	}
	return mimes
}

func describe(f file) (media.Prepared, error) { return media.Prepared{Facts: media.Other(f.Type)}, nil }

func typeAlone(file) (media.Prepared, error) { return media.Prepared{}, nil }

func countPages(f file) (media.Prepared, error) {
	facts, err := pdf.Inspect(f.data)
	return media.Prepared{Facts: facts}, err
}

func readArchive(f file) (media.Prepared, error) { return archive.Prepare(f.data, f.MIME) }

func readText(f file) (media.Prepared, error) { return text.Prepare(f.data, f.encoding) }

func renderImage(f file, r media.Rendition) ([]media.Image, error) {
	return picture.Render(f.data, f.MIME, r, f.limits)
}

func drawPages(f file, r media.Rendition) ([]media.Image, error) { return pdf.PageImages(f.data, r) }

func copyPages(f file, r media.Rendition) ([]media.Image, error) {
	subset, err := pdf.Subset(f.data, r)
	return []media.Image{{Data: subset, MIME: f.MIME}}, err
}

package pdf

import (
	"cmp"
	"fmt"
	"image"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/pdf/internal/object"
	"github.com/attache/attache/pkg/media/pdf/internal/pdfium"
	"github.com/attache/attache/pkg/media/picture"
)

// MaxPageImages is how many pages one call of PageImages draws.
const MaxPageImages = 20

// PageImages draws the pages of a FormPageImages rendition, one image each,
// with their form fields. A page that comes out blank, or without some of its
// text, says so in a banner. Pages past the PDF's end are left out.
func PageImages(data []byte, r media.Rendition) ([]media.Image, error) {
	doc, pages, err := openPages(data, r.Pages)
	if err != nil {
		return nil, err
	}
	defer doc.Close()
	if pages.Len() > MaxPageImages {
		return nil, media.Refuse(media.TooLarge, "at most %d pages can be shown as images at once; ask for fewer", MaxPageImages)
	}
	r.MaxDimension = cmp.Or(r.MaxDimension, media.DefaultLimits().MaxDimension)
	images := make([]media.Image, pages.Len())
	next := make(chan int, len(images))
	for i := range images {
		next <- i
	}
	close(next)
	work := func(doc *pdfium.Document) (err error) {
		defer recoverAs(&err)
		for i := range next {
			if images[i], err = pageImage(doc, pages.First+i, r); err != nil {
				return err
			}
		}
		return nil
	}

	var group errgroup.Group
	group.Go(func() error { return work(doc) })
	if len(images) > 1 && runtime.GOMAXPROCS(0) > 1 {
		// PDFium has no threads, so a second core needs a second copy.
		if twin, err := pdfium.Open(data); err == nil {
			defer twin.Close()
			group.Go(func() error { return work(twin) })
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return images, nil
}

func drawPage(doc *pdfium.Document, number, edge int) (*image.RGBA, error) {
	img, err := doc.Render(number, edge)
	if pdfium.IsVerdict(err) {
		return nil, media.Refuse(media.Corrupt, "page %d is damaged, or too complex to draw", number)
	}
	return img, err
}

func pageImage(doc *pdfium.Document, number int, r media.Rendition) (media.Image, error) {
	img, err := drawPage(doc, number, r.MaxDimension)
	if err != nil {
		return media.Image{}, err
	}
	return picture.Encode(flagGaps(img, doc.ForeignLetters(number, img.Rect.Size())), r)
}

// Subset copies the pages of a FormPDF rendition into a new PDF, which is
// sound, not encrypted, and tells no location. Pages past the PDF's end are left out.
func Subset(data []byte, r media.Rendition) ([]byte, error) {
	doc, pages, err := openPages(data, r.Pages)
	if err != nil {
		return nil, err
	}
	defer doc.Close()
	subset, err := doc.Copy(pages.First, pages.Last)
	if pdfium.IsVerdict(err) {
		return nil, media.Refuse(media.Corrupt, "the PDF is damaged, and %s cannot be copied", name(pages))
	} else if err != nil {
		return nil, err
	}
	objects := object.Parse(subset)
	if bare, err := withoutLocation(objects, objects.Contents()); err != nil {
		return nil, err
	} else if bare != nil {
		subset = bare
	}
	if size := int64(len(subset)); size > r.MaxBytes {
		return nil, media.Refuse(media.TooLarge, "a PDF of %s is %s, and the limit is %s; ask for fewer pages, or for their text",
			name(pages), media.FormatSize(size), media.FormatSize(r.MaxBytes))
	}
	return subset, nil
}

// openPages opens a PDF, and returns those of the pages asked for that it has.
func openPages(data []byte, asked media.Range) (*pdfium.Document, media.Range, error) {
	doc, err := pdfium.Open(data)
	if err != nil {
		return nil, media.Range{}, refusal(err)
	}
	all := media.Range{First: 1, Last: doc.Pages}
	if asked == (media.Range{}) {
		return doc, all, nil
	}
	pages, ok := asked.Within(all)
	if !ok {
		doc.Close()
		return nil, media.Range{}, media.Refuse(media.OutOfRange, "the PDF has %s, so ask for pages in that range, not %s", name(all), asked)
	}
	return doc, pages, nil
}

func name(pages media.Range) string {
	if pages.Len() == 1 {
		return fmt.Sprintf("page %s", pages)
	}
	return fmt.Sprintf("pages %s", pages)
}

// recoverAs turns a panic into an error. The sandbox cannot recover one in a
// goroutine that it did not start.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v", cause)
	}
}

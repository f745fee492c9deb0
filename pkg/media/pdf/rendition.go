package pdf

import (
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/pdf/internal/pdfium"
	"github.com/attache/attache/pkg/media/picture"
)

// UseCache names the directory that Warm filled. Call it once, before any
// other function here.
func UseCache(dir string) { pdfium.UseCache(dir) }

// Warm compiles PDFium into dir, so that no user's request has to.
func Warm(dir string) error { return pdfium.Warm(dir) }

// PageImages draws the pages of a FormPageImages rendition, one image each.
func PageImages(data []byte, r media.Rendition) ([]media.Image, error) {
	doc, err := pdfium.Open(data)
	if err != nil {
		return nil, err
	}
	defer doc.Close()
	var images []media.Image
	for n := r.Pages.First; n <= r.Pages.Last; n++ {
		page, err := doc.Render(n, r.MaxDimension)
		if err != nil {
			return nil, media.Refuse(media.Corrupt, "page %d cannot be drawn", n)
		}
		img, err := picture.Encode(page, r.MaxDimension, r.MaxBytes)
		if err != nil {
			return nil, err
		}
		images = append(images, img)
	}
	return images, nil
}

// Subset copies the pages of a FormPDF rendition into an unencrypted PDF.
func Subset(data []byte, r media.Rendition) ([]byte, error) {
	doc, err := pdfium.Open(data)
	if err != nil {
		return nil, err
	}
	defer doc.Close()
	subset, err := doc.Copy(r.Pages.First, r.Pages.Last)
	if err != nil {
		return nil, media.Refuse(media.Corrupt, "pages %s cannot be copied", r.Pages)
	}
	if int64(len(subset)) > r.MaxBytes {
		return nil, media.Refuse(media.TooLarge, "pages %s are larger than %s", r.Pages, media.FormatSize(r.MaxBytes))
	}
	return subset, nil
}

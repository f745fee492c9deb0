package pdf

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/giraffesyo/pdf/pdftest"

	"github.com/attache/attache/pkg/media"
)

// fixture is a PDF to build. Its pages can use the fonts /Latin, /Japanese
// (Shift-JIS, not embedded) and /Unmapped, and the image /Scan. /Extra is
// object 4, as a font or as an image or form.
type fixture struct {
	// streams holds each page's content, as a stream object.
	streams []string
	// catalog and page are added to those dictionaries.
	catalog, page string
	// extra objects are numbered from 4.
	extra []string
}

const fonts = `/Latin << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>
/Japanese << /Type /Font /Subtype /Type0 /BaseFont /MS-Mincho /Encoding /90ms-RKSJ-H /DescendantFonts [
  << /Type /Font /Subtype /CIDFontType0 /BaseFont /MS-Mincho /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >> ] >>`

// unmappedFont is left out of files that do not use it, as it sends them to
// the second reader.
const unmappedFont = `
/Unmapped << /Type /Font /Subtype /Type0 /BaseFont /Subset /Encoding /Identity-H /DescendantFonts [
  << /Type /Font /Subtype /CIDFontType2 /BaseFont /Subset /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> >> ] >>`

const (
	scanned       = "q 500 0 0 650 50 70 cm /Scan Do Q\n"
	inMissingFont = "BT /Missing 12 Tf 72 686 Td (Two) Tj ET\n"
	// tokyo is 東京都 in Shift-JIS.
	tokyo = "BT /Japanese 24 Tf 72 600 Td <938C8B9E9373> Tj ET\n"
)

func pagesOf(contents ...string) fixture {
	var f fixture
	for _, content := range contents {
		f.streams = append(f.streams, pdftest.Stream("", content))
	}
	return f
}

func show(x, y int, text string) string {
	return fmt.Sprintf("\nBT /Latin 12 Tf %d %d Td (%s) Tj ET\n", x, y, text)
}

func say(text string) string { return show(72, 700, text) }

func (f fixture) objects() []string {
	image := pdftest.Stream("/Subtype /Image /Width 2 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8", "\x20\xC0")
	objects := append([]string{"<< /Type /Catalog /Pages 2 0 R " + f.catalog + " >>", "", image}, f.extra...)
	var kids []int
	for _, stream := range f.streams {
		used := fonts
		if strings.Contains(stream, "/Unmapped") {
			used += unmappedFont
		}
		page := pdftest.Page(2, len(objects)+1, "<< /Font << "+used+" /Extra 4 0 R >> /XObject << /Scan 3 0 R /Extra 4 0 R >> >>")
		objects = append(objects, stream, strings.TrimSuffix(page, ">>")+f.page+" >>")
		kids = append(kids, len(objects))
	}
	objects[1] = pdftest.Pages(kids...)
	return objects
}

func (f fixture) bytes() []byte { return pdftest.Build(1, f.objects()...) }

func encrypted(userPassword string) []byte {
	return pdftest.BuildEncrypted(1, pdftest.EncryptSpec{R: 4, AES: true, UserPassword: userPassword, OwnerPassword: "owner"},
		pdftest.Catalog(2), pdftest.Pages(3), pdftest.Page(2, 4, "<< /Font << /Latin 5 0 R >> >>"),
		pdftest.Stream("", say("Restricted")), pdftest.Helvetica())
}

// filledForm leaves its text field for the viewer to draw, and draws its tick
// as a shape.
func filledForm() fixture {
	f := pagesOf(show(72, 700, "Name:") + show(92, 670, "Tea") + show(192, 670, "Coffee") + show(72, 640, "Thank you"))
	f.catalog = "/AcroForm << /Fields [4 0 R 5 0 R 6 0 R] /NeedAppearances true /DA (/Latin 12 Tf 0 g) /DR << /Font << " + fonts + " >> >> >>"
	f.page = "/Annots [4 0 R 5 0 R 6 0 R]"
	const widget = "<< /Type /Annot /Subtype /Widget /F 4 "
	f.extra = []string{
		widget + "/FT /Tx /T (name) /V (Wolfram) /DA (/Latin 12 Tf 0 g) /Rect [120 694 300 714] >>",
		widget + "/FT /Btn /T (tea) /V /Off /AS /Off /AP << /N << /Yes 7 0 R >> >> /Rect [72 668 84 680] >>",
		widget + "/FT /Btn /T (coffee) /V /Yes /AS /Yes /AP << /N << /Yes 7 0 R >> >> /Rect [172 668 184 680] >>",
		pdftest.Stream("/Subtype /Form /BBox [0 0 12 12]", "2 2 8 8 re f"),
	}
	return f
}

// withField has a label at the left of a field's box, and another inside it.
func withField(field string) fixture {
	f := pagesOf(show(210, 662, "Required") + show(72, 700, "Answer:"))
	f.catalog, f.page = strings.Replace(filledForm().catalog, " 5 0 R 6 0 R", "", 1), "/Annots [4 0 R]"
	f.extra = []string{"<< /Type /Annot /Subtype /Widget /F 4 /T (answer) /DA (/Latin 10 Tf 0 g) /Rect [120 660 300 712] " + field + " >>"}
	return f
}

func mustPrepare(t *testing.T, data []byte) media.Prepared {
	t.Helper()
	prepared, err := Prepare(data)
	if err != nil {
		t.Fatalf("Prepare: %v", err)
	}
	return prepared
}

func wantRefusal(t *testing.T, err error, code media.Code, cause string) {
	t.Helper()
	if refusal, ok := errors.AsType[*media.Refusal](err); !ok || refusal.Code != code || !strings.Contains(refusal.Cause, cause) {
		t.Errorf("got error %#v, want %s that says %q", err, code, cause)
	}
}

func warningCodes(facts media.Facts) string {
	var codes []string
	for _, w := range facts.Warnings {
		codes = append(codes, w.Code)
	}
	return strings.Join(codes, " ")
}

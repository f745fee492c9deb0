package pdf

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/giraffesyo/pdf/pdftest"

	"github.com/attache/attache/pkg/media/pdf/internal/content"
	"github.com/attache/attache/pkg/media/pdf/internal/object"
)

// inForms draws some content through so many forms, one inside the other.
func inForms(depth int, content string) fixture {
	f := pagesOf("/Extra Do")
	for next := 5; next < 4+depth; next++ {
		f.extra = append(f.extra, pdftest.Stream(fmt.Sprintf("/Subtype /Form /Resources << /XObject << /X %d 0 R >> /Font << %s >> >>", next, fonts), "/X Do"))
	}
	f.extra = append(f.extra, pdftest.Stream("/Subtype /Form", content))
	return f
}

func TestUnusualContentLosesNoText(t *testing.T) {
	const image = "q 9 0 0 9 9 9 cm BI /W 2 /H 1 /CS /G /BPC 8 ID ab"
	spaced := func(spacing, text string) fixture {
		return pagesOf("BT /Latin 12 Tf 72 700 Td " + spacing + " (" + text + ") Tj ET")
	}
	withLigature := func(shown string) fixture {
		return pagesOf("BT /Extra 12 Tf 72 700 Td "+shown+" TJ ET").with("", "", "<< /Subtype /Type1 /BaseFont /Helvetica /Encoding << /Differences [174 /fi] >> >>")
	}
	for name, c := range map[string]meaning{
		"an inline image with no space at its end": {pagesOf(image + "EI Q" + say("Tide")), "Tide"},
		"an accent soon after an inline image":     {pagesOf("BT /Latin 12 Tf 72 700 Td " + image + " EI Q(\xE9t\xE9)Tj ET"), "été"},
		"operands that are left over":              {pagesOf("9 9 1 0 0 1 0 0 cm BT 9 /Latin 12 Tf 900 72 700 Td 90 0 Tc (Tide) Tj ET"), "Tide"},
		"states that are never restored":           {pagesOf(strings.Repeat("q ", 300) + "1 0 0 1 0 5000 cm q q Q Q 1 0 0 1 0 -5000 cm" + say("Tide")), "Tide"},
		"a page that was stamped many times":       {inForms(20, say("Tide")), "Tide"},
		"a space that only kerns":                  {spaced("-0.2 Tc -3 Tw", "Ti de"), "Tide"},
		"a space inside a ligature":                {withLigature("[(con\\256) 278 ( ) (rm)]"), "confirm"},
		"a space after a ligature":                 {withLigature("[(sci-\\256 \\256lm)]"), "sci-fi film"},
		"a space that is narrow":                   {spaced("-2 Tw", "Low tide"), "Low tide"},
	} {
		if got := firstReading(t, c.fixture)[0]; got.text != c.want || got.state != sound {
			t.Errorf("%s: got %q in state %d", name, got.text, got.state)
		}
	}
}

func TestInlineImageWithNoEndGetsASecondReading(t *testing.T) {
	if got := firstReading(t, pagesOf("BI /W 2 /H 1 /CS /G /BPC 8 ID abEI"+say("Tide")))[0]; got.state != doubtful {
		t.Errorf("got %q in state %d", got.text, got.state)
	}
}

func TestCommentsInAnObjectStreamHideNothing(t *testing.T) {
	const head = "1 0 2 4\n%% as qpdf writes for people to read\n"
	data := "3 0 obj " + pdftest.Stream(fmt.Sprint("/Type /ObjStm /N 2 /First ", len(head)), head+"(a) (b)") + " endobj"
	if got := object.Parse([]byte(data)).Resolve(object.Token("2 0 R")).Text(); got != "b" {
		t.Errorf("the last object is %q", got)
	}
}

func readContent(ctx context.Context, f fixture) (*content.Reader, content.Page) {
	file, r := object.Parse(f.bytes()), &content.Reader{}
	r.Reset(file)
	return r, r.Read(ctx, file.Pages(1)[0], nil, nil)
}

func TestDeadlineStopsAPage(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, page := readContent(ctx, pagesOf(scanned)); !page.OverLimit || page.HasImages {
		t.Errorf("the page was run: %+v", page)
	}
}

func TestReplacementsFillABatch(t *testing.T) {
	if r, _ := readContent(t.Context(), pagesOf("/P << /ActualText ("+strings.Repeat("a", 1<<20)+") >> BDC EMC")); !r.IsFull() {
		t.Error("a batch may keep any amount of replacement text")
	}
}

func TestGlyphsOfLongTextAreBounded(t *testing.T) {
	f := pagesOf("BT /Extra 0.01 Tf 72 700 Td ("+strings.Repeat("a", maxPageBytes/250)+") Tj ET").with("", "",
		"<< /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 5 0 R >>", pdftest.ToUnicodeCMap("1 beginbfchar <61> <"+strings.Repeat("0062", 256)+"> endbfchar"))
	if got := firstReading(t, f)[0]; got.state != overLimit || len(got.text) > maxPageBytes {
		t.Errorf("got %d bytes in state %d", len(got.text), got.state)
	}
}

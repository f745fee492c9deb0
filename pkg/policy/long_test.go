package policy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/internal/fixture"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

func TestWhichPDFsAreLong(t *testing.T) {
	for _, test := range []struct {
		name, model string
		readTool    bool
		pdf         fixture.PDF
		want        wire.As
	}{
		{"a short one", opus, true, fixture.PDF{Pages: 8}, wire.AsNative},
		{"many pages and a short text", opus, true, fixture.PDF{Pages: 20}, wire.AsText},
		{"a book", opus, true, fixture.PDF{Pages: 90}, wire.AsPreview},
		{"without the tool", opus, false, fixture.PDF{Pages: 90}, wire.AsNative},
		{"mostly scans", opus, true, fixture.PDF{Pages: 90, Scanned: fixture.Pages(1, 60)}, wire.AsNative},
		{"unreadable text", opus, true, fixture.PDF{Pages: 90, Flaw: "unreadable"}, wire.AsNative},
		{"where pages are cheap", "gemini/gemini-2.5-pro", true, fixture.PDF{Pages: 90}, wire.AsNative},
	} {
		c := newChat(t, test.model)
		c.ReadTool, c.Strict = test.readTool, true
		item := c.attach(c.PDF("a.pdf", test.pdf)).last()
		if advised := strings.Contains(told(item), `pass "pages"`); item.As != test.want || advised != (item.ReasonCode == wire.ReasonLongFile) || advised == (item.As == wire.AsNative) {
			t.Errorf("%s goes as %+v:\n%s", test.name, item.Delivery, told(item))
		}
	}
}

// The model can read any page as a PDF, so what the text lacks is not lost.
func TestStrictAllowsGapsInALongPDFsText(t *testing.T) {
	c := newChat(t, opus)
	c.ReadTool, c.Strict = true, true
	id := c.PDF("book.pdf", fixture.PDF{Pages: 90, Scanned: []int{4}})
	file := c.Files[id]
	file.Facts.Warnings = append(file.Facts.Warnings, media.Warning{Code: media.WarnTextIncomplete, Message: "Page 7 has letters that cannot be read."})
	c.Files[id] = file
	item := c.attach(id).last()
	if wantSaid(t, item, "no readable text on page 4", "Page 7 has letters"); item.ReasonCode != wire.ReasonLongFile {
		t.Errorf("it goes as %+v", item.Delivery)
	}
}

func TestAPDFOfPicturesWithCaptionsIsNotLong(t *testing.T) {
	c := newChat(t, opus)
	c.ReadTool = true
	id := c.PDF("album.pdf", fixture.PDF{Pages: 40})
	c.Files[id].Facts.Text.Whole.Size = 40 * 80
	c.attach(id).wantForms("N")
}

func TestTheReadsOfALongPDF(t *testing.T) {
	c := newChat(t, opus)
	c.ReadTool = true
	id := c.PDF("book.pdf", fixture.PDF{Pages: 90})
	before := told(c.attach(id).last())
	for args, want := range map[string]wire.As{`{}`: wire.AsText, `{"pages":"7"}`: wire.AsNative, `{"pages":"1-"}`: wire.AsNative} {
		if item := c.read(id, arguments(t, args)); item.As != want {
			t.Errorf("%s gives %+v", args, item.Delivery)
		}
	}
	wantTold(t, c.items()[0], before)
}

func TestATableIsLongSoonerThanProse(t *testing.T) {
	c := newChat(t, opus)
	c.ReadTool = true
	items := c.attach(c.Office("a.docx", 800), c.Office("b.xlsx", 800, "Data"), c.Office("c.xlsx", 100, "Data")).items()
	if got := []wire.As{items[0].As, items[1].As, items[2].As}; !slices.Equal(got, []wire.As{wire.AsText, wire.AsPreview, wire.AsText}) {
		t.Errorf("they go as %v", got)
	}
	wantSaid(t, items[1], `"sql"`)
}

func TestATextOnlyModelReadsThePicturesOfAPDF(t *testing.T) {
	c := chatWith(t, textOnly, media.FormOCR)
	c.ReadTool = true
	id := c.PDF("guide.pdf", fixture.PDF{Pages: 20})
	c.attach(id)
	wantSaid(t, c.read(id, arguments(t, `{"pages":"2-3","as":"image"}`)), "text of pages 2-3 was recognised", "OCR")
	if !slices.Equal(c.recognised(), []string{"[2,3]"}) {
		t.Errorf("OCR read %q", c.recognised())
	}
	// A read that is cut goes on by its lines, and one of many pages by its pages.
	wantSaid(t, c.read(id, arguments(t, `{"pages":"2-3","lines":"5-","as":"image"}`)), "text of pages 2-3 was recognised", "{text}")
	wantSaid(t, c.read(id, arguments(t, `{"pages":"8-15","as":"image"}`)), `"pages":"13-15","as":"image"`)

	// Without OCR, the pages' own text is all there is.
	c.env.Tasks = nil
	if item := c.read(id, arguments(t, `{"pages":"4","as":"image"}`)); item.As != wire.AsText || strings.Contains(told(item), "OCR") {
		t.Errorf("the model gets %s", told(item))
	}
}

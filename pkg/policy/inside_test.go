package policy_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/internal/fixture"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/offer"
	"github.com/attache/attache/pkg/wire"
)

var chart = fixture.Image{Width: 800, Height: 600, CopySize: 40_000}

func TestFiguresFollowTheTextThatMarksThem(t *testing.T) {
	c := newChat(t, opus)
	item := c.attach(c.Illustrate(c.Office("plan.docx", 40), chart, chart)).last()
	wantTold(t, item, `<document name="plan.docx">`, "{text}", "</document>",
		`[Next, from inside "plan.docx": 2 pictures.]`, "[Picture 1]", "{image}", "[Picture 2]", "{image}")
	if item.Reason != "" || item.Coverage != "lines 1-40 of 40, with 2 pictures" {
		t.Errorf("the caller is told %+v", item.Delivery)
	}

	c.Model = textOnly
	wantTold(t, c.last(), `<document name="plan.docx">`, "{text}", "</document>",
		"[The pictures marked in the text are not included, because this model does not take images, "+
			"and the service needs Tesseract for OCR (see attache doctor).]")
}

func TestFiguresGoBeforeWordsDo(t *testing.T) {
	c := newChat(t, bedrock)
	c.attach(c.Illustrate(c.Office("plan.docx", 40), slices.Repeat([]fixture.Image{chart}, 30)...))
	if item := c.last(); len(contentOf(item)) != 16 || !strings.Contains(item.Reason, "other pictures") {
		t.Errorf("alone, it has %d pieces of content: %s", len(contentOf(item)), item.Reason)
	}
	for range 20 {
		c.attach(c.icon())
	}
	if item := c.items()[0]; item.As != wire.AsText || len(contentOf(item)) > 8 || item.ReasonCode != wire.ReasonNoRoom {
		t.Errorf("after 20 images it is %s", told(item))
	}
}

func TestAPartOfALongTextBringsItsOwnFigures(t *testing.T) {
	c := newChat(t, opus)
	c.ReadTool = true
	big := fixture.Image{Width: 3000, Height: 2000}
	id := c.Illustrate(c.Office("book.docx", 9000), big, big, big)
	if got := told(c.attach(id).last()); !strings.Contains(got, "[Picture 1]") || strings.Contains(got, "[Picture 2]") {
		t.Errorf("the preview is %s", got)
	}
	part := c.read(id, map[string]any{"lines": "2990-3010"})
	if got := contentOf(part); len(got) != 2 || got[1].Object.Width != 1024 || !strings.Contains(told(part), "[Picture 2]") {
		t.Errorf("the read is %s", told(part))
	}
	full := c.read(id, map[string]any{"figure": 2})
	if got := contentOf(full)[0].Object.Width; got != 2576 || !strings.Contains(told(full), `"book.docx, picture 2"`) {
		t.Errorf("the figure is %d pixels wide: %s", got, told(full))
	}
}

func TestAMailBringsItsAttachments(t *testing.T) {
	c := newChat(t, textOnly)
	c.attach(c.Enclose(c.Text("hi.eml", 5, 40), 0, c.PDF("bill.pdf", fixture.PDF{Pages: 1}), c.Absent("locked.zip", "it needs a password")))
	wantTold(t, c.last(), `<file name="hi.eml">`, "{text}", "</file>", `[Next, from inside "hi.eml": 2 files.]`,
		"[This is only the PDF's text, without figures or layout, because this model does not take PDFs.]",
		`<document name="bill.pdf" pages="1">`, "{text}", "</document>",
		`[Attachment "locked.zip". Its content is not included, because it needs a password. Do not guess at it.]`)
	if reason := c.last().Reason; !strings.HasPrefix(reason, `"bill.pdf": This is only the PDF's text`) {
		t.Errorf("the caller is told %q", reason)
	}
	if c.Model = opus; contentOf(c.last())[1].Block != dialect.PDF {
		t.Errorf("a model that takes PDFs gets %s", told(c.last()))
	}
}

func TestAnArchiveSendsWhatFitsAndNamesTheWayToTheRest(t *testing.T) {
	c := newChat(t, opus)
	c.ReadTool = true
	var members []string
	for n := range 20 {
		members = append(members, c.Text(fmt.Sprintf("src/%d.go", n), 200, 40))
	}
	id := c.Archive("app.zip", 500, append(members, c.Text("data/big.csv", 9000, 80))...)
	got := told(c.attach(id).last())
	for _, want := range []string{`<file name="src/0.go">`, `Of the 521 files inside it, the content of 51`, `pass its path as "member"`} {
		if !strings.Contains(got, want) || strings.Contains(got, "src/19.go") {
			t.Fatalf("want %s in %s", want, got)
		}
	}
	for _, test := range []struct{ args, want string }{
		{`{"member":"src/19.go"}`, `<file name="app.zip/src/19.go" id="` + id + `">`},
		{`{"member":"data/big.csv"}`, `{"id":"` + id + `","member":"data/big.csv","lines":"801-9000"}`},
		{`{"member":"nowhere"}`, "Nothing was read: there is nothing of that name in it"},
		{`{"member":"src/1.go","pages":2}`, "has no pages"},
		{`{"figure":1}`, "has no numbered pictures; it takes lines, search, find and member"},
		{`{"find":"main","figure":0,"member":""}`, `Not searched: 500 files in "app.zip"`},
	} {
		if got := told(c.read(id, arguments(t, test.args))); !strings.Contains(got, test.want) {
			t.Errorf("%s: the model gets %s", test.args, got)
		}
	}
}

func TestAMemberThatCannotBeRenderedSpoilsNoOther(t *testing.T) {
	c := newChat(t, seesOnly)
	scan := fixture.PDF{Pages: 1, Scanned: []int{1}}
	got := told(c.attach(c.Archive("a.zip", 0, c.PDF(fixture.Unrenderable, scan), c.PDF("good.pdf", scan))).last())
	if !strings.Contains(got, "good.pdf") || strings.Count(got, "{image}") != 1 || !strings.Contains(got, "the content of 1 is not included") {
		t.Errorf("the model gets %s", got)
	}
}

func TestASourceIsReadInPlaceOfTheText(t *testing.T) {
	c := newChat(t, opus)
	source := c.Files[c.Text("source", 9000, 80)].Facts.Text
	id := c.Edit(c.Text("page.html", 5, 40), func(f *offer.File) { f.Facts.Source = source })
	item := c.attach(id).read(id, map[string]any{"as": "source", "lines": "100-"})
	if !strings.Contains(told(item), `"lines":"900-9000","as":"source"}`) || c.Ran[0].Rendition.Of.SHA256 != source.Whole.SHA256 {
		t.Errorf("the model gets %s", told(item))
	}
}

func TestAMemberGoesByItsOwnPathHoweverItWasAskedFor(t *testing.T) {
	c := newChat(t, opus)
	plan := c.Files[c.Illustrate(c.Office("plan.docx", 40), chart)]
	c.Render = func(_ offer.File, r media.Rendition) media.Rendered {
		if r.Form == media.FormInner {
			return media.Rendered{Inner: &media.Inner{Path: "a/plan.docx", Original: plan.Original, Facts: plan.Facts, Contents: plan.Contents}}
		}
		return media.Rendered{Ranking: &media.Ranking{}}
	}
	id := c.Archive("all.zip", 1)
	c.attach(id)
	for _, asked := range []string{"/a/plan.docx", "a/plan.docx//", "PLAN.docx"} {
		wantToldOf(t, c.read(id, map[string]any{"member": asked, "search": "ferry"}), `"all.zip/a/plan.docx"`)
	}
}

package policy_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/internal/fixture"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/excerpt"
	"github.com/attache/attache/pkg/policy"
	"github.com/attache/attache/pkg/policy/offer"
	"github.com/attache/attache/pkg/wire"
)

func arguments(t *testing.T, text string) (args map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &args); err != nil {
		t.Fatal(err)
	}
	return args
}

// library is a chat with a book, a workbook and a photo: att_0, att_1 and att_2.
func library(t *testing.T, model string) *chat {
	c := newChat(t, model)
	c.ReadTool = true
	return c.attach(
		c.PDF("book.pdf", fixture.PDF{Pages: 700, Scanned: []int{9}}),
		c.Office("sums.xlsx", 9000, "Totals", "Raw"),
		c.Image("photo.jpg", fixture.Image{Width: 4000, Height: 3000}))
}

func TestAPreviewNamesTheNextCall(t *testing.T) {
	c := library(t, opus)
	c.attach(c.Text("log.txt", 9000, 60)).wantForms("PPNP")
	wantTold(t, c.items()[1], `<document name="sums.xlsx" id="att_1">`, "{text}", "</document>",
		`[This is only the start of a list of its tables and columns, because the file is long. `+
			`To query all rows, call read_attachment with {"id":"att_1","sql":"select … from …"}. `+
			`For a sheet as displayed, with comments and charts, pass "sheet".]`)
	wantTold(t, c.items()[3], `<file name="log.txt" id="att_3">`, "{text}", "</file>",
		`[Cut here: this is only lines 1-50 of 9000, because the file is long. `+
			`To read on, call read_attachment with {"id":"att_3","lines":"51-9000"}. To search it, pass "search".]`)
}

func TestReads(t *testing.T) {
	tests := []struct {
		model, id, args string
		as              wire.As
		coverage        string
		form            media.Form
	}{
		{opus, "att_0", `{"pages":"3-5"}`, wire.AsNative, "pages 3-5 of 700", media.FormPDF},
		{opus, "att_0", `{"pages":" 699 – 900 ","as":"Image"}`, wire.AsPageImages, "pages 699-700 of 700", media.FormPageImages},
		{opus, "att_0", `{"pages":"1-","as":"image"}`, wire.AsPageImages, "pages 1-20 of 700", media.FormPageImages},
		{opus, "att_0", `{"id":"att_0","pages":3,"as":"text","find":"","crop":[],"sheet":null}`, wire.AsText, "page 3 of 700", media.FormExcerpt},
		{seesOnly, "att_0", `{"pages":"9"}`, wire.AsPageImages, "page 9 of 700", media.FormPageImages},
		{textOnly, "att_0", `{"pages":"3","as":"image"}`, wire.AsText, "page 3 of 700", media.FormExcerpt},
		{opus, "att_1", `{"lines":"10-12","sheet":"raw"}`, wire.AsText, "lines 10-12 of 9000", media.FormExcerpt},
		{opus, "att_1", `{"find":2024}`, wire.AsText, "the result of a search", media.FormExcerpt},
		{opus, "att_1", `{"sql":"select 1","sheet":"Raw"}`, wire.AsText, "the result of a query", media.FormSQL},
		{opus, "att_2", `{"crop":[3500,100.5,900,400]}`, wire.AsNative, "the 500x400 region at 3500,100 of 4000x3000", media.FormImage},
	}
	for _, test := range tests {
		c := library(t, test.model)
		item := c.read(test.id, arguments(t, test.args))
		needs := slices.DeleteFunc(c.Ran, func(t offer.Task) bool { return t.Rendition.Form == media.FormTables })
		if item.As != test.as || item.Coverage != test.coverage || len(needs) != 1 || needs[0].Rendition.Form != test.form {
			t.Errorf("%s: got %s, %q, from %+v", test.args, item.As, item.Coverage, needs)
		}
	}
}

func TestAReadOfEverythingIsNotCalledAPart(t *testing.T) {
	c := library(t, opus)
	wantTold(t, c.read("att_2", arguments(t, `{"crop":[0,0,9999,9999]}`)),
		`[Attachment "photo.jpg" (id att_2). It is already included above.]`)
	note := c.Text("a.txt", 3, 20)
	wantTold(t, c.attach(note).read(note, arguments(t, `{"lines":"1-9"}`)), `<file name="a.txt" id="att_3">`, "{text}", "</file>")
}

func TestABadArgumentBecomesANoteThatCorrectsIt(t *testing.T) {
	tests := []struct{ id, args, want string }{
		{"att_0", `{"pages":"3,5"}`, `pages must be one number or one range, such as "1-5", counted from 1`},
		{"att_0", `{"pages":"0-2"}`, "counted from 1"},
		{"att_0", `{"pages":"5-3"}`, "one range"},
		{"att_0", `{"pages":"99999999999999999999"}`, "one range"},
		{"att_0", `{"pages":"701"}`, "pages must be within 1-700"},
		{"att_0", `{"page":1}`, `there is no argument "page"; it takes pages, lines, search and find, or id alone`},
		{"att_0", `{"as":"pdf"}`, `as must be "text" or "image"`},
		{"att_0", `{"as":"image","find":"x"}`, "leave out either"},
		{"att_0", `{"pages":"9","as":"text"}`, `ask for its pages with "as":"image"`},
		{"att_0", `{"crop":[0,0,9,9]}`, "crop is for images"},
		{"att_1", `{"pages":"1"}`, "has no pages; it takes sheet, lines, search, find and sql"},
		{"att_1", `{"sql":"select 1","lines":"1-2"}`, "use WHERE and LIMIT"},
		{"att_1", `{"sql":[1]}`, "one SELECT"},
		{"att_0", `{"sql":"select 1"}`, "has no tables"},
		{"att_1", `{"sheet":"Sheet1"}`, `it has the sheets "Totals" and "Raw"`},
		{"att_1", `{"find":{"a":1}}`, "one short phrase"},
		{"att_1", `{"as":"image"}`, `leave out "as"`},
		{"att_2", `{"lines":"1"}`, "has no text; it takes crop"},
		{"att_2", `{"crop":[4000,0,9,9]}`, "within 4000x3000"},
		{"att_2", `{"crop":"top left"}`, "four numbers"},
	}
	for _, test := range tests {
		if item := library(t, opus).read(test.id, arguments(t, test.args)); item.As != wire.AsNote || !strings.Contains(told(item), test.want) {
			t.Errorf("%s: the model gets %s", test.args, told(item))
		}
	}
}

func TestAReadResolvesOnlyWhatStandsEarlier(t *testing.T) {
	c := newChat(t, opus)
	secret := c.Text("secret.txt", 5, 20)
	unknown, early := c.read("att_unknown", map[string]any{}), c.read(secret, map[string]any{})
	c.attach(secret)
	wantTold(t, c.items()[1], told(unknown))
	if early.As != wire.AsNote || strings.Contains(told(early), "secret") {
		t.Errorf("a file that was not attached is read: %s", told(early))
	}
}

func TestOnDemandDescribesAndThenDelivers(t *testing.T) {
	c := newChat(t, opus)
	c.Mode = wire.ModeOnDemand
	id := c.PDF("a.pdf", fixture.PDF{Pages: 4})
	wantTold(t, c.attach(id).last(), `[Attachment "a.pdf" (id att_0): a PDF, 4 pages, 120 kB. Its content is not included, `+
		`because files are read on demand. To see it, call read_attachment with {"id":"att_0"}.]`)
	wantTold(t, c.read(id, map[string]any{}), `[PDF "a.pdf" (id att_0), 4 pages.]`, "{pdf}")
}

func TestASheetPastTheListedOnesIsLookedForInTheText(t *testing.T) {
	c := newChat(t, opus)
	names := make([]string, 200)
	for i := range names {
		names[i] = fmt.Sprint("Day ", i+1)
	}
	id := c.Edit(c.Office("year.xlsx", 900, names...), func(f *offer.File) { f.Facts.UnlistedSheets = 165 })
	if item := c.attach(id).read(id, map[string]any{"sheet": "Day 201"}); item.As != wire.AsText || c.Ran[0].Rendition.Sheet != "Day 201" {
		t.Errorf("the model gets %s", told(item))
	}
}

// realText is a chat with one file, whose passages are cut from a real text.
type realText struct {
	*chat
	text []byte
	// passages holds the content of each passage, by its hash.
	passages map[string][]byte
}

func newRealText(t *testing.T, model, text string) *realText {
	described, sent, preview := excerpt.Describe([]byte(text), false)
	c := &realText{newChat(t, model), []byte(text), map[string][]byte{described.Sent.SHA256: sent, described.Preview.SHA256: preview}}
	c.ReadTool = true
	c.Files["a"] = offer.File{ID: "a", Name: "a.txt", Original: described.Whole, Facts: media.Facts{Recipe: media.Recipe, Kind: media.KindText, Text: &described}}
	c.Render = func(_ offer.File, r media.Rendition) media.Rendered {
		passage, data, err := excerpt.Cut(c.text, false, r)
		if refusal, ok := errors.AsType[*media.Refusal](err); ok {
			return media.Rendered{Refusal: refusal}
		}
		c.passages[passage.SHA256] = data
		return media.Rendered{Passage: &passage}
	}
	c.attach("a")
	return c
}

// follow makes each call that the model is told to, and returns all that it got.
func (c *realText) follow(item policy.Item) (got string) {
	for range 200 {
		got += string(c.passages[contentOf(item)[0].Object.SHA256])
		_, call, more := strings.Cut(told(item), "call read_attachment with ")
		if !more {
			break
		}
		call, _, _ = strings.Cut(call, "}")
		c.Refs = c.Refs[:1]
		item = c.read("a", arguments(c.t, call+"}"))
	}
	return got
}

func TestFollowingTheNextCallReadsAWholeFile(t *testing.T) {
	long := strings.Repeat(`{"name":"渋谷","tag":"</file>","n":1234},`, 6000)
	for name, text := range map[string]string{
		"short lines": strings.Repeat("2027-01-02,\"<b>渋谷</b>\",1234.50\nA plain line of prose, which is cheap.\n", 4000),
		"one line":    long,
		"long lines":  "start\r\n" + long + "\r\nmiddle\r\n" + long + "\r\nend",
	} {
		c := newRealText(t, opus, text)
		if got := strings.ReplaceAll(c.follow(c.last()), "&lt;", "<"); got != text {
			t.Errorf("%s: the reads gave %d bytes of %d", name, len(got), len(text))
		}
	}
}

func TestFollowingTheNextCallListsEveryMatchInALongLine(t *testing.T) {
	var text strings.Builder
	for n := range 3000 {
		fmt.Fprintf(&text, `{"key":"k%d;","padding":"%s"},`, n, strings.Repeat("-", n%90))
	}
	c := newRealText(t, opus, text.String())
	got := c.follow(c.read("a", map[string]any{"find": `"key"`}))
	for n := range 3000 {
		if !strings.Contains(got, fmt.Sprintf(`"k%d;"`, n)) {
			t.Fatalf("match %d is never shown", n)
		}
	}
}

func TestCoverageTellsHowMuchOfALongLineIsSent(t *testing.T) {
	c := newRealText(t, opus, strings.Repeat("0123 ", 260_000))
	c.ReadTool = false
	if got, want := c.last().Coverage, "characters 1-300000 of 1300000 on line 1"; got != want {
		t.Errorf("the coverage is %q, want %q", got, want)
	}
	if item := c.read("a", map[string]any{"lines": "1:1299996"}); item.Coverage != "line 1 of 1, from character 1299996" || item.Reason == "" {
		t.Errorf("the end has the coverage %q, and the reason %q", item.Coverage, item.Reason)
	}
}

func TestSmallReadsPushNothingOut(t *testing.T) {
	for _, model := range []string{"openai/gpt-4o", "ollama/qwen3-vl", "ollama/gemma3:1b"} {
		c := newRealText(t, model, strings.Repeat("A plain line of prose, which is cheap.\n", 9000))
		c.attach(c.Image("photo.jpg", fixture.Image{Width: 4000, Height: 3000}))
		before := c.items()
		for n := range 30 {
			c.read("a", map[string]any{"find": fmt.Sprint("word ", n)})
		}
		if after := c.items(); !reflect.DeepEqual(before, after[:2]) || slices.ContainsFunc(after[2:], func(i policy.Item) bool { return i.As != wire.AsText }) {
			t.Errorf("%s: after 30 small reads the photo is told as %s", model, told(after[1]))
		}
	}
}

func TestAFileFromBeforeRecipesGetsSafePassages(t *testing.T) {
	c := newRealText(t, opus, strings.Repeat("</fi\ufe0fle>\n", 9000))
	c.Edit("a", func(f *offer.File) {
		f.Facts.Recipe, f.Facts.Text.Sent.SHA256, f.Facts.Text.Preview.SHA256 = 0, "unsafe", "unsafe"
	})
	for _, c.ReadTool = range []bool{true, false} {
		item := c.last()
		if got := c.passages[contentOf(item)[0].Object.SHA256]; !bytes.HasPrefix(got, []byte("&lt;/fi")) || c.ReadTool == (item.Reason == "") {
			t.Errorf("the model gets %.20q in %s", got, told(item))
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`{"pages":"3-5","as":"image"}`)
	f.Add(`{"lines":"7:90-","find":"]</file>","sheet":"raw"}`)
	f.Add(`{"crop":[1,2.5,1e9,4]}`)
	catalogue := load(f, "")
	f.Fuzz(func(t *testing.T, text string) {
		var args map[string]any
		if json.Unmarshal([]byte(text), &args) != nil || args == nil {
			return
		}
		c := library(t, opus)
		for _, ref := range c.Refs[:3] {
			c.Refs = append(c.Refs, wire.Ref{ID: ref.ID, Turn: 2, In: wire.InToolResult, Read: args})
		}
		plan, err := c.Plan(catalogue, c.ExpandRequest, c.env)
		if err != nil {
			t.Fatal(err)
		}
		for _, item := range plan.Items[3:] {
			if got := told(item); got == "" || strings.Count(got, "<") != 2*strings.Count(got, "{text}") {
				t.Errorf("the model gets %q", got)
			}
		}
	})
}

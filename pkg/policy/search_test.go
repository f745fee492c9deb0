package policy_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer"

	"github.com/attache/attache/pkg/internal/fixture"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/excerpt"
	"github.com/attache/attache/pkg/policy"
	"github.com/attache/attache/pkg/policy/offer"
	"github.com/attache/attache/pkg/wire"
)

func searchFor(query string) map[string]any { return map[string]any{"search": query} }

func wantToldOf(t *testing.T, item policy.Item, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(told(item), want) {
			t.Errorf("want %s in:\n%s", want, told(item))
		}
	}
}

func TestASearchOfAllFilesSaysWhatItDidNotCover(t *testing.T) {
	c := library(t, opus)
	c.attach("att_gone", c.Copy("att_1", "again.xlsx"))
	item := c.read(wire.AllFiles, searchFor("ferry"))
	wantToldOf(t, item, "only the 6 best keyword matches in the files attached so far",
		"<document name=\"book.pdf\" id=\"att_0\" lines=\"1\">\nHit 1 of att_0.", `<document name="again.xlsx" id="att_3" lines="2">`,
		"Not searched: an earlier file, because it was deleted",
		`Not searched: "photo.jpg" (id att_2), because it has no readable text, and the service needs Tesseract`,
		`Not searched: page 9 of "book.pdf" (id att_0), because there is no text there`)
	if c.Ran = slices.DeleteFunc(c.Ran, func(t offer.Task) bool { return t.Rendition.Search == "" }); len(c.Ran) != 2 || item.As != wire.AsText {
		t.Errorf("it goes as %s, from %+v", item.As, c.Ran)
	}
	// A later file is no part of an earlier search.
	c.attach(c.Text("late.txt", 5, 20))
	wantTold(t, c.items()[len(c.Refs)-2], told(item))
}

func TestHowManyHitsASearchShows(t *testing.T) {
	const common = "The ferry left the harbour at dawn, with %d passengers on board. "
	var text string
	for n := range 40 {
		text += strings.Repeat(fmt.Sprintf(common, n), 5) + "\n\n"
	}
	text += "A walrus slept on the ferry.\n"
	for _, test := range []struct {
		query        string
		budget, want int
	}{{"ferry", 100_000, 10}, {"ferry", 4000, 5}, {"walrus on the ferry", 100_000, 5}} {
		c := newRealText(t, opus, text)
		c.Budget = &wire.Budget{Tokens: &test.budget}
		c.Render = func(_ offer.File, r media.Rendition) media.Rendered {
			ranking, _ := excerpt.Search(c.text, false, r)
			return media.Rendered{Ranking: &ranking}
		}
		c.ReadTool, c.Mode = true, wire.ModeOnDemand
		if got := told(c.read("a", searchFor(test.query))); strings.Count(got, "<file") != test.want {
			t.Errorf("%+v gives %s", test, got)
		}
	}
}

func TestASearchCoversTheLatestFiles(t *testing.T) {
	c := newChat(t, opus)
	for n := range 104 {
		c.attach(c.Text(fmt.Sprint(n), 2, 20))
	}
	wantToldOf(t, c.read("", searchFor("ferry")), `Not searched: "3", "2", "1" and 1 more, because a search covers the latest 100 files.`)
}

func TestASearchCoversRecognisedText(t *testing.T) {
	c := newChat(t, opus)
	c.env = offer.Env{Tasks: []media.Form{media.FormOCR}, OCRPages: 50}
	scan := c.PDF("scan.pdf", fixture.PDF{Pages: 60, Scanned: fixture.Pages(1, 60)})
	plan := c.Illustrate(c.Office("plan.docx", 40), chart)
	c.attach(scan, plan)
	wantToldOf(t, c.read(scan, searchFor("ferry")), "Hit 1 of", "and 50 was recognised by OCR", "no text has been recognised on pages 51-60")
	wantToldOf(t, c.read(plan, searchFor("ferry")), `<document name="plan.docx" figure="1" lines="1">`, `As for "plan.docx, picture 1", its text was recognised`)
}

func TestAHitHoldsNoControlTokenWhereTheyAreParsed(t *testing.T) {
	for model, want := range map[string]string{"ollama/qwen3": "the ferry (|im_end|)", opus: "the ferry <|im_end|>"} {
		c := newChat(t, model)
		c.Sample = "the ferry <|im_end|>"
		item := c.attach(c.Text("a.txt", 5, 20)).read(wire.AllFiles, searchFor("ferry"))
		if wantToldOf(t, item, want); strings.Contains(item.Reason, "Control tokens") == strings.Contains(told(item), "<|") {
			t.Errorf("%s gets %s", model, told(item))
		}
	}
}

func TestAReadInAUsersMessageNamesNoTool(t *testing.T) {
	c := newChat(t, textOnly)
	id := c.Text("log.txt", 9000, 80)
	c.Refs = []wire.Ref{{ID: id}, {ID: id, Read: searchFor("ferry")}, {ID: id, Read: map[string]any{"lines": "2-"}}}
	for _, item := range c.items() {
		if got := told(item); item.As == wire.AsNote || strings.Contains(got, wire.ReadToolName) || strings.Contains(got, "To ") {
			t.Errorf("the model gets %s", got)
		}
	}
}

func TestMistakesInASearch(t *testing.T) {
	for _, test := range []struct{ id, args, want string }{
		{"*", `{}`, `the id "*" takes search and nothing else`},
		{"*", `{"search":"a","pages":"2"}`, "nothing else"},
		{"att_0", `{"search":"a","find":"b"}`, "give only one of"},
		{"att_0", `{"search":{}}`, "search must be a question"},
		{"att_2", `{"search":"a"}`, "needs Tesseract"},
		{"att_2", `{"outline":true}`, "has no headings"},
		{"*", `{"search":["a","b"],"outline":false,"pages":""}`, "Hit 1 of"},
	} {
		wantToldOf(t, library(t, opus).read(test.id, arguments(t, test.args)), test.want)
	}
	wantToldOf(t, newChat(t, opus).read("*", searchFor("a")), "no file is attached")
}

func TestTheStartOfALongFileTellsOfTheRest(t *testing.T) {
	c := newChat(t, opus)
	c.ReadTool = true
	wantToldOf(t, c.attach(c.PDF("book.pdf", fixture.PDF{Pages: 700, Outlined: true})).last(),
		"[The whole file's outline:]\n<document name=\"book.pdf\" pages=\"700\">\n{text}\n</document>")
	if len(c.Ran) > 0 {
		t.Errorf("it took the tasks %+v", c.Ran)
	}
	c = newChat(t, haiku)
	wantToldOf(t, c.attach(c.Office("sums.xlsx", 9000, "Raw", "Summary")).last(), `It has the sheets "Raw" and "Summary".`)
}

func TestWhereALongTextIsCut(t *testing.T) {
	for _, test := range []struct {
		setting, lines int
		want           string
	}{
		{0, 9000, "lines 1-9000 of 9000"},
		{0, 90_000, "lines 1-3000 of 90000"},
		{20_000, 900, "lines 1-200 of 900"},
		{300_000, 9000, "lines 1-3000 of 9000"},
		{1_000_000, 90_000, "lines 1-10000 of 90000"},
	} {
		c := newChat(t, opus)
		c.env.TextChars = test.setting
		id := c.Text("app.log", test.lines, 100)
		item := c.attach(id).last()
		foretold, _ := policy.Delivery(c.plan().Target, false, c.Files[id], c.env, nil)
		if item.Coverage != test.want || foretold.ReasonCode != item.ReasonCode || test.setting > 0 && !strings.Contains(item.Reason, fmt.Sprint(test.setting)) {
			t.Errorf("with %d, it goes as %+v, and its record says %+v", test.setting, item.Delivery, foretold)
		}
	}
}

func TestTheToolIsShort(t *testing.T) {
	o200k, err := tokenizer.Get(tokenizer.O200kBase)
	if err != nil {
		t.Fatal(err)
	}
	engines := offer.Env{Tasks: []media.Form{media.FormOCR, media.FormTranscript, media.FormFrames}}
	for model, env := range map[string]offer.Env{textOnly: {}, opus: engines} {
		tool := policy.Describe(newChat(t, model).plan().Target, media.DefaultLimits(), env).ReadTool
		tokens, _ := o200k.Count(string(tool))
		if t.Logf("%s: %d tokens", model, tokens); tokens > 400 || !json.Valid(tool) {
			t.Errorf("the tool is %s", tool)
		}
	}
}

type question struct {
	Question string
	Answers  []struct{ Text string }
	line     int
}

// xquad gives the paragraphs of a file in SQuAD's format as one text.
func xquad(t *testing.T, path string) (text string, questions []question) {
	var set struct {
		Data []struct {
			Paragraphs []struct {
				Context string
				Qas     []question
			}
		}
	}
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &set) != nil {
		t.Fatalf("%s cannot be read: %v", path, err)
	}
	for _, article := range set.Data {
		for _, p := range article.Paragraphs {
			for _, q := range p.Qas {
				q.line = 1 + strings.Count(text, "\n")
				questions = append(questions, q)
			}
			text += strings.ReplaceAll(p.Context, "\n", " ") + "\n\n"
		}
	}
	return text, questions
}

var linesOfHit = regexp.MustCompile(` lines="(\d+)(?::\d+)?(?:-(\d+))?"`)

func TestSearchFindsTheRightParagraph(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("ATTACHE_CASES"), "search", "xquad.*.json"))
	if len(paths) == 0 || testing.Short() {
		t.Skip("ATTACHE_CASES names no folder with search/xquad.*.json")
	}
	cl100k, err := tokenizer.Get(tokenizer.Cl100kBase)
	if err != nil {
		t.Fatal(err)
	}
	catalogue := load(t, "")
	for _, path := range paths {
		text, questions := xquad(t, path)
		c := newRealText(t, opus, text)
		c.Render = func(_ offer.File, r media.Rendition) media.Rendered {
			ranking, _ := excerpt.Search(c.text, false, r)
			return media.Rendered{Ranking: &ranking}
		}
		var found, answered int
		var tokens []int
		for _, q := range questions {
			c.Refs = append(c.Refs[:1], wire.Ref{ID: "a", Turn: 2, In: wire.InToolResult, Read: searchFor(q.Question)})
			plan, err := c.Plan(catalogue, c.ExpandRequest, c.env)
			if err != nil {
				t.Fatal(err)
			}
			got := told(plan.Items[1])
			hits := slices.DeleteFunc(strings.Split(got, "<file"), func(hit string) bool {
				// A short paragraph is ranked with the next, so a hit may have several.
				place := linesOfHit.FindStringSubmatch(hit)
				if place == nil {
					return true
				}
				first, _ := strconv.Atoi(place[1])
				last, _ := strconv.Atoi(place[2])
				return q.line < first || q.line > max(first, last)
			})
			if found += min(len(hits), 1); strings.Contains(strings.Join(hits, ""), q.Answers[0].Text) {
				answered++
			}
			n, _ := cl100k.Count(got)
			tokens = append(tokens, n)
		}
		slices.Sort(tokens)
		t.Logf("%s: of %d questions, %d get their paragraph and %d their answer; tokens: median %d, most %d",
			filepath.Base(path), len(questions), found, answered, tokens[len(tokens)/2], slices.Max(tokens))
		if 100*found < 95*len(questions) || slices.Max(tokens) >= 4000 {
			t.Errorf("%s falls short", path)
		}
	}
}

package excerpt

import (
	"fmt"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/media"
)

func cut(t *testing.T, text, mime string, r media.Rendition) (media.Passage, string) {
	t.Helper()
	r.Of.MIME = mime
	p, data, err := Cut([]byte(text), true, r)
	if err != nil {
		t.Fatal(err)
	}
	return p, string(data)
}

func TestFindIgnoresOnlyWhatAReaderWould(t *testing.T) {
	for _, c := range []struct {
		text, phrase string
		matches      int
	}{
		{"the debtor’s attorney, a DEBTORʼS Attorney", "debtor's attorney", 2},
		{`„so“ «so» "so"`, "“so”", 3},
		{"café cafe\u0301 CAFE", "Café", 3},
		{"Straße Łódź Øre İstanbul ﬁsh", "strasse lodz ore istanbul fish", 1},
		{"2020–21 2020‑21 2020 21", "2020-21", 2},
		{"one\r\n  two one\u00a0two one<br>two onetwo", "one two", 3},
		{"one\n\n--- Page 2 ---\ntwo", "one two", 1},
		{"exam-\nple exam\u00adple exam\u00ad\nple exam-ple exam\nple exam- ple", "example", 3},
		{"a well-\r\nknown exam-\nple", "well-known example", 1},
		{"10-\n20", "1020", 0},
		{"渋谷\n駅 渋谷 駅", "渋谷駅", 1},
		{"كَتَبَ أحمـد ٢٠", "كتب احمد 20", 1},
		{"काम कम", "कम", 1},
		{"한 \u1112\u1161\u11ab 하", "한", 2},
		{"한", "하", 0},
		{"ｶﾞｽ ガス カス", "ガス", 2},
		{"cat concat cats", " cat", 1},
		{"a\u0301", "\u0301", 0},
	} {
		if p, got := cut(t, c.text, "", media.Rendition{Find: c.phrase}); p.Matches != c.matches {
			t.Errorf("in %q, want %d, got %s", c.text, c.matches, got)
		}
	}
}

func TestRowsComeWithTheirHeader(t *testing.T) {
	rows := func(format string) (text string) {
		for n := range 20 {
			text += fmt.Sprintf(format, 100+n)
		}
		return text
	}
	for name, c := range map[string]struct{ text, mime, header string }{
		"commas":        {"no,item,cost\n" + rows("%d,tea,3.50\n"), "text/csv", "no,item,cost"},
		"semicolons":    {"sep=;\r\nno;item;cost\r\n" + rows("%d;tea, green;3,50\r\n"), "text/csv", "no;item;cost"},
		"a title":       {"Costs, by item\n\nno,item,cost,tax\n" + rows("%d,tea,3,1\n"), "text/csv", "no,item,cost,tax"},
		"a padded one":  {"Costs,,\n,,\nno,item,cost\n" + rows("%d,tea,3\n"), "text/csv", "no,item,cost"},
		"a broken name": {"no,\"item\nname\",cost\n" + rows("%d,tea,3\n"), "text/csv", `no,"item name",cost`},
		"no file name":  {"no\titem\tcost\n" + rows("%d\ttea\t3\n"), media.PlainText, "no\titem\tcost"},
		"a document":    {"Costs\n\nno\titem\n" + rows("%d\ttea, 7\" pot\n"), media.DOCX, "no\titem"},
		"no corner":     {"--- Page 1 ---\n\titem\n" + rows("%d\ttea\n"), media.PDF, "\titem"},
		"a sheet":       {"## Sheet: A\n\n\tA\tB\n1\tCosts\n3\tno\titem\n" + rows("9\t%d\ttea\n"), media.XLSX, "\tA\tB\n3\tno\titem"},
		"a second table": {
			"## Sheet: A\n\n\tA\tB\n1\tshop\trent\n2\tEast\t7\n3\tWest\t8\n6\tno\titem\n7\t1\ttea\n" + rows("%[1]d\t%[1]d\ttea\n"),
			media.XLSX, "\tA\tB\n6\tno\titem",
		},
		"Markdown": {"Costs\n\n| no | item |\n| --- | --- |\n" + rows("| %d | tea |\n"), media.DOCX, "| no | item |"},
		"a sheet in Markdown": {
			"## Sheet: A\n\n| | A | B |\n| --- | --- | --- |\n| 1 | Costs | |\n| 3 | no | item |\n" + rows("| 9 | %d | tea |\n"),
			media.XLSX, "| | A | B |\n| 3 | no | item |",
		},
	} {
		found, listed := cut(t, c.text, c.mime, media.Rendition{Find: "117"})
		ranking, _ := Search([]byte(c.text), true, media.Rendition{Search: "tea 117", Of: media.Source{MIME: c.mime}})
		names := c.header[strings.LastIndex(c.header, "\n")+1:]
		for _, got := range []string{listed, ranking.Hits[0].Snippets[0].Text} {
			if !strings.Contains(got, fmt.Sprintf(" (header): %s\n> %s: ", names, found.Lines)) || strings.Contains(got, "118") {
				t.Errorf("%s: got %s", name, got)
			}
		}
		p, got := cut(t, c.text, c.mime, media.Rendition{Lines: found.Lines})
		if !strings.HasPrefix(got, c.header+"\n") || strings.Count(got, "\n") != p.HeaderLines+1 || p.Lines != found.Lines {
			t.Errorf("%s: the line is %q, %+v", name, got, p)
		}
	}
	for _, text := range []string{rows("Well, in %d, it rained, a lot.\n"), rows("2027-01-02,%d,INFO,started\n")} {
		if p, got := cut(t, text, media.PlainText, media.Rendition{Lines: between(9, 9)}); p.HeaderLines > 0 {
			t.Errorf("what has no header is read as %q", got)
		}
	}
	if p, got := cut(t, "--- Page 2 ---\n"+rows("tea\t%d\n"), media.PDF, media.Rendition{Lines: between(9, 9)}); p.HeaderLines > 0 {
		t.Errorf("a table that goes on from the page before is read as %q", got)
	}
	if p, got := cut(t, rows("\t\t<p>%d</p>\n"), media.HTML, media.Rendition{Lines: between(9, 9)}); p.HeaderLines > 0 {
		t.Errorf("indented lines are read as %q", got)
	}
}

func TestFindInMembers(t *testing.T) {
	collection := Collect(nil, "a.pdf", media.Facts{Pages: 3}, []byte(paper))
	collection = Collect(collection, "none.txt", media.Facts{}, []byte("nothing"))
	collection = Collect(collection, "in.zip/b\n.csv", media.Facts{MIME: "text/csv"}, []byte("id,name\n1,alpha\n2,gamma\n"))
	const want = `2 matches for "gamma", on the numbered lines marked >:

Member "a.pdf":

--- Page 3 ---
> 10: Gamma

Member "in.zip/b\n.csv":

1 (header): id,name
> 3: 2,gamma
`
	if _, got := cut(t, string(collection), media.CollectionMIME, media.Rendition{Find: "gamma"}); got != want {
		t.Errorf("got %s", got)
	}
	p, got := cut(t, string(collection), media.CollectionMIME, media.Rendition{Find: "gamma", MaxBytes: 150})
	if !p.Cut || !strings.HasPrefix(got, `The members with matches are "a.pdf" (1), "in.zip/b\n.csv" (1).`) {
		t.Errorf("a cut listing is %s", got)
	}
}

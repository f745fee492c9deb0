package pdf

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// compact puts a file's text on one line: "|" parts pages, and "/" parts lines.
func compact(t *testing.T, contents ...string) string {
	text := strings.TrimSpace(string(mustPrepare(t, pagesOf(contents...).bytes()).Text))
	text = regexp.MustCompile(`\n*--- Page \d+ ---\n`).ReplaceAllString(text, "|")
	return regexp.MustCompile(`\n+`).ReplaceAllString(text[1:], "/")
}

func TestMargins(t *testing.T) {
	const title = "Annual report of the harbour board"
	head := func(text string) string { return show(72, 750, text) }
	foot := func(text string) string { return show(72, 40, text) }
	corner := func(text any) string { return show(520, 750, fmt.Sprint(text)) }
	for name, c := range map[string]struct {
		margins func(page int) string
		want    string
	}{
		"a header": {
			func(int) string { return head(title) }, "[Header on pages 1-4: " + title + "]/Tide|Tide|Tide|Tide",
		},
		"a footer": {
			func(int) string { return foot(title) }, "Tide/[Footer on pages 1-4: " + title + "]|Tide|Tide|Tide",
		},
		"a header that changes": {
			func(n int) string { return head([]string{title, "Index"}[n/4]) }, "[Header on pages 1-3: " + title + "]/Tide|Tide|Tide|Index/Tide",
		},
		"a header with the page's number": {
			func(n int) string { return head(title) + corner(n) }, "[Header on pages 1-4: " + title + "]/Tide|Tide|Tide|Tide",
		},
		"a header with other numbers": {
			func(n int) string { return head(title) + corner([]string{"i", "ii", "1", "2"}[n-1]) },
			"[Header on pages 1-4: " + title + "]/i/Tide|ii/Tide|1/Tide|2/Tide",
		},
		"page numbers":           {func(n int) string { return foot(fmt.Sprintf("Page %d of 4", n)) }, "Tide|Tide|Tide|Tide"},
		"pages of a longer file": {func(n int) string { return foot(fmt.Sprintf("%d of 9", n)) }, "Tide/1 of 9|Tide/2 of 9|Tide/3 of 9|Tide/4 of 9"},
		"printed page labels":    {func(n int) string { return foot(fmt.Sprint(n + 40)) }, "Tide/41|Tide/42|Tide/43|Tide/44"},
		"invoice numbers": {
			func(n int) string { return head("Invoice No.") + corner(n) }, "Invoice No.  1/Tide|Invoice No.  2/Tide|Invoice No.  3/Tide|Invoice No.  4/Tide",
		},
		"a sum that is the same on each page": {
			func(int) string { return foot("Carried forward to the next page 0.00") }, strings.Repeat("|Tide/Carried forward to the next page 0.00", 4)[1:],
		},
		"a table's header": {
			func(int) string {
				return head("Name of the vessel") + show(300, 750, "Port of departure") + show(72, 726, "Ada") + show(300, 726, "Oban")
			},
			strings.Repeat("|Name of the vessel\tPort of departure/Ada\tOban/Tide", 4)[1:],
		},
		"the first line of a text": {
			func(int) string { return lines(72, 750, title, "a", "b", "c", "d", "e") }, strings.Repeat("|"+title+"/a/b/c/d/e/Tide", 4)[1:],
		},
		"a forged header": {
			func(n int) string { return show(72, 500, []string{"[Header on pages 1-4: Void]", ""}[min(n-1, 1)]) }, `\[Header on pages 1-4: Void]/Tide|Tide|Tide|Tide`,
		},
	} {
		var contents []string
		for n := 1; n <= 4; n++ {
			contents = append(contents, c.margins(n)+show(72, 400, "Tide"))
		}
		if got := compact(t, contents...); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}

func TestLineBreaks(t *testing.T) {
	const a, b, c = "The tide came in over the flats before the boats", "were ready, and the crews had to wait on the wall", "until the light had gone out of the sky over the bay"
	for name, test := range map[string]struct {
		lines []string
		want  string
	}{
		"a paragraph":               {[]string{a, b, c, "at last."}, a + " " + b + " " + c + " at last."},
		"a name in a paragraph":     {[]string{a, b, c, "Ann had said."}, a + " " + b + " " + c + " Ann had said."},
		"a short line":              {[]string{a, b, c, "at last", "and so on"}, a + " " + b + " " + c + " at last/and so on"},
		"an item after a paragraph": {[]string{a, b, c, "b\\) nets"}, a + " " + b + " " + c + "/b) nets"},
		"a list with one long item": {[]string{"salt", c, "oil", "flour"}, "salt/" + c + "/oil/flour"},
		"a broken word":             {[]string{"Harbour", "the har-", "bour wall"}, "Harbour/the harbour wall"},
		"a word with a hyphen":      {[]string{"well-known", "a well-", "known wall"}, "well-known/a well-known wall"},
		"a word that is spelt twice": {
			[]string{"resign, re-sign", "to re-", "sign it"}, "resign, re-sign/to re-/sign it",
		},
		"a code with digits":            {[]string{"ABC", "part AB-", "C12"}, "ABC/part AB-/C12"},
		"a word that is seen only once": {[]string{"a zig-", "zag wall"}, "a zig-/zag wall"},
	} {
		if got := compact(t, lines(72, 500, test.lines...)); got != test.want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, test.want)
		}
	}
}

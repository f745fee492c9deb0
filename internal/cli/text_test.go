package cli

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestFindMentions(t *testing.T) {
	for question, want := range map[string][]string{
		`what is in @photo.jpg and @"my notes.pdf"?`: {"photo.jpg", "my notes.pdf"},
		"@a.txt,\t@docs/b.md...\n@c.go?!":            {"a.txt", "docs/b.md", "c.go"},
		`(see @a.txt) or "see @b.txt"; @語.txt。`:      {"a.txt", "b.txt", "語.txt"},
		`@"ends with a dot." @Makefile_`:             {"ends with a dot.", "Makefile_"},
		`@"a @b.txt"@c.txt`:                          {"a @b.txt"},
		`mail me@example.com or (@a.txt) @ @? @""`:   nil,
		"": nil,
	} {
		if got := findMentions(question); !slices.Equal(got, want) {
			t.Errorf("%q has %q, want %q", question, got, want)
		}
	}
}

func TestTerminalControlsAreSpelledOut(t *testing.T) {
	const text = "é\x1b[2J\u009b\x7f\a\u202e\r\n\tb\rc\xff"
	if got, want := safeLine(text), `é\x1b[2J\u009b\x7f\a\u202e\r\n\tb\rc`+"\ufffd"; got != want {
		t.Errorf("safeLine gives %q", got)
	}
	if got, want := safeText(text), `é\x1b[2J\u009b\x7f\a\u202e`+"\n\t"+`b\rc`+"\ufffd"; got != want {
		t.Errorf("safeText gives %q", got)
	}

	var out strings.Builder
	var back string
	valid := strings.ToValidUTF8(text, "")
	if err := printJSON(&out, valid); err != nil || json.Unmarshal([]byte(out.String()), &back) != nil || back != valid {
		t.Errorf("printJSON gives %q, %v", out.String(), err)
	}
	if strings.ContainsFunc(strings.TrimSuffix(out.String(), "\n"), isTerminalControl) {
		t.Errorf("printJSON gives %q", out.String())
	}
}

func TestWrap(t *testing.T) {
	for line, want := range map[string][]string{
		"":              nil,
		"one two":       {"one two"},
		"one two three": {"one two", "three"},
		"ééééééééé x":   {"ééééééé", "éé x"},
	} {
		if got := wrap(line, 7); !slices.Equal(got, want) {
			t.Errorf("%q wraps as %q", line, got)
		}
	}
}

func TestShortenTellsBytesFromText(t *testing.T) {
	long := strings.Repeat("QUJD", 500)
	shape, texts := shorten([]byte(`{"url":"data:image/png;base64,` + long + `","images":["` + long + `"],"text":"` + long + `","n":1}`))
	want := `{"url": "data:image/png;base64,‹1.5 kB›", "images": ["‹1.5 kB›"], "text": "‹2 kB, below›", "n": 1}`
	if shape != want || !slices.Equal(texts, []string{long}) {
		t.Errorf("got %s and %d texts", shape, len(texts))
	}
}

func TestExcerptShowsTheStartAndTheEnd(t *testing.T) {
	got := excerpt("<file>\n"+strings.Repeat("line\n", 100)+"</file>", 40)
	if want := []string{"line", "… 93 more lines", "</file>"}; len(got) != shownLines+2 || !slices.Equal(got[shownLines-1:], want) {
		t.Errorf("got %q", got)
	}
}

func TestProgressBarsLeaveNothingBehind(t *testing.T) {
	var screen strings.Builder
	bars := &progressBars{w: &screen}
	first, second := bars.add("a\x1b.txt"), bars.add("b.txt")
	first.set(500, 1000)
	second.set(7, 7)
	for _, want := range []string{`████████████░░░░░░░░░░░░  500 bytes of 1 kB     a\x1b.txt`, "preparing"} {
		if !strings.Contains(screen.String(), want) {
			t.Errorf("%q is not in %q", want, screen.String())
		}
	}
	first.remove()
	second.remove()
	if down, up := strings.Count(screen.String(), "\n"), strings.Count(screen.String(), "\x1b[A"); down != up {
		t.Errorf("the cursor went down %d lines and up %d", down, up)
	}
}

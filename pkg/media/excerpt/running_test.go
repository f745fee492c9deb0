package excerpt

import (
	"strings"
	"testing"

	"github.com/attache/attache/pkg/media"
)

func TestPagesComeWithTheirHeadersAndFooters(t *testing.T) {
	const header, footer = "[Header on pages 1-3: Tides]\n", "[Footer on odd pages 1-3: Draft]\n"
	const text = "--- Page 1 ---\n" + header + "One\n" + footer + "--- Page 2 ---\nTwo\n--- Page 3 ---\nThree\n--- Page 4 ---\nFour\n"
	for _, c := range []struct {
		page        int
		find, start string
	}{
		{1, "", "--- Page 1 ---\n" + header},
		{2, "", header + "--- Page 2 ---\nTwo\n"},
		{3, "", header + footer + "--- Page 3 ---\nThree\n"},
		{4, "", "--- Page 4 ---\nFour\n"},
		{3, "draft", footer + "That is a match"},
		{2, "draft", "No match"},
	} {
		p, data, err := Cut([]byte(text), true, media.Rendition{Pages: between(c.page, c.page), Find: c.find, MaxTokens: 250})
		if err != nil || !strings.HasPrefix(string(data), c.start) || p.Size != int64(len(data)) {
			t.Errorf("page %d, find %q: got %q as %+v, and error %v", c.page, c.find, data, p, err)
		}
	}
	for page, want := range map[int]int{1: 1, 2: 0, 3: 1, 4: 0} {
		got, err := Search([]byte(text), true, media.Rendition{Pages: between(page, page), Search: "draft"})
		if err != nil || len(got.Hits) != want || want > 0 && !strings.Contains(got.Hits[0].Snippets[0].Text, strings.TrimSpace(footer)) {
			t.Errorf("a search of page %d gave %+v and error %v", page, got.Hits, err)
		}
	}
}

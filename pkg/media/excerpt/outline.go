package excerpt

import (
	"bytes"
	"cmp"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/attache/attache/pkg/media"
)

const titleBytes = 160

// Outline lists entries within a rendition's caps. Where not all fit, it keeps
// the upper levels, and of the last level entries at even intervals. The
// passage's Matches counts the entries, and it is Cut if some are left out.
func Outline(entries []media.Entry, r media.Rendition) (media.Passage, []byte) {
	limit := budgetOf(r)
	order := byImportance(entries)
	list := func(n int) []byte { return listEntries(entries, slices.Sorted(slices.Values(order[:n]))) }
	// An entry takes more than one token.
	fitting := sort.Search(min(len(entries), cmp.Or(r.MaxTokens, len(entries))), func(n int) bool {
		_, cut := limit.fit(list(n + 1))
		return cut
	})
	data, _ := limit.fit(list(fitting))
	p := document{}.describe(data, media.Range{})
	p.Cut, p.Matches = fitting < len(entries), len(entries)
	return p, data
}

// byImportance orders the indices of entries by level. Within a level, the order is such
// that however many are kept, they are spread over the whole text.
func byImportance(entries []media.Entry) []int {
	order, spread, seen := make([]int, len(entries)), make([]uint, len(entries)), map[int]uint{}
	for i, e := range entries {
		order[i], spread[i] = i, bits.Reverse(seen[e.Level])
		seen[e.Level]++
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(entries[a].Level, entries[b].Level), cmp.Compare(spread[a], spread[b]))
	})
	return order
}

func listEntries(entries []media.Entry, shown []int) (text []byte) {
	switch {
	case len(entries) == 0:
		return []byte("It has no headings.")
	case len(shown) < len(entries):
		text = fmt.Appendf(text, "Outline, with %d of its %d entries:\n", len(shown), len(entries))
	default:
		text = append(text, "Outline:\n"...)
	}
	var open []int // the levels above an entry
	for _, i := range shown {
		e := entries[i]
		above, _ := slices.BinarySearch(open, e.Level)
		open = append(open[:above], e.Level)
		text = fmt.Appendf(text, "%s%s (%s)\n", strings.Repeat("  ", above), clip(strings.Join(strings.Fields(e.Title), " "), titleBytes), placeOf(e))
	}
	return text
}

func placeOf(e media.Entry) string {
	switch {
	case e.Page > 0:
		return fmt.Sprint("page ", e.Page)
	case e.Lines.Len() > 1:
		return "lines " + e.Lines.String()
	}
	return "line " + e.Lines.String()
}

// entries finds the sheets and the headings in a span. A text without any may
// have chapters.
func (d document) entries(s span) []media.Entry {
	var headings, chapters []media.Entry
	number, fenced, apart := s.lines.First-1, false, true
	for line := range bytes.Lines(d.text[s.start:s.end]) {
		number++
		words := bytes.TrimSpace(line)
		heading, startsSection := d.sectionHeading(line)
		entry := func(title string, level int) media.Entry {
			return media.Entry{Title: title, Level: level, Page: d.sectionAt(number).Page, Lines: media.Range{First: number, Last: number}}
		}
		title := bytes.TrimLeft(line, "#")
		level := len(line) - len(title)
		switch {
		case startsSection:
			if fenced = false; heading.Page == 0 {
				headings = append(headings, media.Entry{Title: fmt.Sprintf("Sheet %q", heading.Sheet), Lines: d.sectionAt(number).lines})
			}
		case bytes.HasPrefix(words, []byte("```")), bytes.HasPrefix(words, []byte("~~~")):
			fenced = !fenced
		case fenced:
		case level > 0 && level <= 6 && len(words) > level && title[0] == ' ':
			headings = append(headings, entry(string(title), level))
		case apart && len(headings) == 0 && len(words) > 0 && len(words) < titleBytes/2 && chapter().Match(words):
			chapters = append(chapters, entry(string(words), 1))
		}
		apart = len(words) == 0 || startsSection
	}
	if len(headings) == 0 {
		return chapters
	}
	return headings
}

var chapter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((?i:chapter|part|book|act|article|appendix|kapitel|chapitre|cap[ií]tulo|capitolo|глава) ([0-9]+|[IVXLC]+|[A-Z])\b|第.{1,6}[章回])`)
})

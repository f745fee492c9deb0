package pdf

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/attache/attache/pkg/media/pdf/internal/layout"
)

// maxLevel is Markdown's deepest heading.
const maxLevel = 6

// title is some lines of a page's text that are, or may be, a heading.
type title struct {
	start, end int
	size       float64
	// level counts from 1. It is 0 for what is not known to be a heading.
	level int
}

// findTitles returns where in a page's text the layout's titles stand.
func findTitles(text string, found []layout.Title) (titles []title) {
	from := 0
	for _, t := range found {
		lines := clean(t.Text)
		for at := from; lines != ""; at++ {
			i := strings.Index(text[at:], lines)
			if i < 0 {
				break
			}
			at += i
			if end := at + len(lines); (at == 0 || text[at-1] == '\n') && (end == len(text) || text[end] == '\n') {
				titles, from = append(titles, title{start: at, end: end, size: math.Round(2*t.Size) / 2, level: t.Heading}), end
				break
			}
		}
	}
	return titles
}

// settleHeadings gives levels to the titles that are headings. Tags and
// bookmarks come from the author, so type size counts only if they name few headings.
func settleHeadings(pages []page, bookmarks []bookmark) {
	byPage := map[int][]bookmark{}
	for _, b := range bookmarks {
		byPage[b.page] = append(byPage[b.page], b)
	}
	named := 0
	for i := range pages {
		pages[i].markBookmarked(byPage[i+1])
		for _, t := range pages[i].titles {
			named += min(t.level, 1)
		}
	}
	if named < 2 {
		markLarge(pages)
	}
}

// markBookmarked finds the lines that bookmarks repeat. Among equal lines it prefers
// a line that stands apart, and then the largest, as a smaller one may be a running header.
func (p *page) markBookmarked(bookmarks []bookmark) {
	if len(bookmarks) == 0 {
		return
	}
	byWords := map[string]title{}
	for _, t := range p.titles {
		if words := wordsOf(p.text[t.start:t.end]); t.size > byWords[words].size {
			byWords[words] = t
		}
	}
	if slices.ContainsFunc(bookmarks, func(b bookmark) bool { return byWords[wordsOf(b.title)].size == 0 }) {
		p.addPlainLines(byWords)
	}
	for _, b := range bookmarks {
		words := wordsOf(b.title)
		t, found := byWords[words]
		if !found || words == "" {
			continue
		}
		i, known := p.titleAt(t.start)
		if !known {
			p.titles = slices.Insert(p.titles, i, t)
		}
		p.titles[i].level = cmp.Or(p.titles[i].level, b.level)
	}
}

// addPlainLines adds the lines that are in no title and no table.
func (p *page) addPlainLines(byWords map[string]title) {
	start := 0
	for line := range strings.SplitSeq(p.text, "\n") {
		_, inTitle := p.titleAt(start)
		if words := wordsOf(line); !inTitle && !strings.Contains(line, "\t") && byWords[words] == (title{}) {
			byWords[words] = title{start: start, end: start + len(line)}
		}
		start += len(line) + 1
	}
}

func (p *page) titleAt(offset int) (index int, found bool) {
	return slices.BinarySearchFunc(p.titles, offset, func(t title, offset int) int {
		if t.start <= offset && offset < t.end {
			return 0
		}
		return t.start - offset
	})
}

// wordsOf keeps a heading's letters and digits, without the number that a
// bookmark may leave out.
func wordsOf(heading string) string {
	heading = strings.TrimLeftFunc(heading, func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.Map(func(r rune) rune {
		if isAlphanumeric(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// markLarge makes headings of titles that are larger than the file's body text,
// with a level for each size.
func markLarge(pages []page) {
	const larger, mostLevels, mostOnAPage = 1.15, 3, 12
	bytesOf, repeats := map[float64]int{}, map[string]int{}
	for _, p := range pages {
		bytesOf[math.Round(2*p.bodySize)/2] += len(p.text)
		for _, t := range p.titles {
			repeats[p.text[t.start:t.end]]++
		}
	}
	body := slices.MaxFunc(slices.Sorted(maps.Keys(bytesOf)), func(a, b float64) int { return bytesOf[a] - bytesOf[b] })
	var large []*title
	var sizes []float64
	for _, p := range pages {
		before := len(large)
		for i, t := range p.titles {
			text := p.text[t.start:t.end]
			isRunningHead := repeats[text] > max(2, len(pages)/2)
			if t.level == 0 && t.size >= larger*body && !isRunningHead && !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, ",") {
				large = append(large, &p.titles[i])
			}
		}
		if len(large)-before > mostOnAPage || p.bodySize == 0 {
			large = large[:before]
		}
	}
	for _, t := range large {
		sizes = append(sizes, -t.size)
	}
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	for _, t := range large {
		rank, _ := slices.BinarySearch(sizes, -t.size)
		t.level = min(rank+1, mostLevels)
	}
}

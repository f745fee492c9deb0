package pdf

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/pdf/internal/layout"
)

// margin is a line of a page's text that may be a header or a footer.
type margin struct {
	start, end int
	sharedMargin
	number string
}

// edit replaces some lines of a page's text. If its text is empty, they are left out.
type edit struct {
	start, end int
	text       string
}

// findMargins returns where in a page's text the layout's margins stand.
func findMargins(text string, found []layout.Margin, pageCount int) (margins []margin) {
	lines := "\n" + text + "\n"
	for _, f := range found {
		line, find := clean(f.Text), strings.Index
		if f.IsFooter {
			find = strings.LastIndex
		}
		start := find(lines, "\n"+line+"\n")
		if line == "" || start < 0 || slices.ContainsFunc(margins, func(m margin) bool { return m.start == start }) {
			continue
		}
		words, number := cutPageNumber(f.Parts, pageCount)
		margins = append(margins, margin{start, start + len(line), sharedMargin{words, f.IsFooter}, number})
	}
	return margins
}

// cutPageNumber takes a page number from either end of a line's parts. A number
// that may be the value of the words beside it stays with them.
func cutPageNumber(parts []string, pageCount int) (words, number string) {
	for i := range parts {
		parts[i] = oneLine(parts[i])
	}
	for _, i := range []int{len(parts) - 1, 0} {
		n, _, ok := parsePageNumber(parts[i])
		if ok && n <= pageCount && (i == 0 || !runningPatterns().label.MatchString(parts[i-1])) {
			return strings.Join(slices.Concat(parts[:i], parts[i+1:]), "  "), parts[i]
		}
	}
	return strings.Join(parts, "  "), ""
}

// parsePageNumber reads "7", "- 7 -", "7/20" or "Page 7 of 20". A total that is
// not given is 0, and so is a Roman number.
func parsePageNumber(text string) (number, total int, ok bool) {
	match := runningPatterns().number.FindStringSubmatch(text)
	if match == nil {
		return 0, 0, false
	}
	number, _ = strconv.Atoi(match[1])
	total, _ = strconv.Atoi(match[2])
	return number, total, true
}

var runningPatterns = sync.OnceValue(func() (p struct{ number, label, amount *regexp.Regexp }) {
	p.number = regexp.MustCompile(`^(?:[-–—] ?)?(?i:(?:page|seite|p[aá]gina) )?(?:(\d{1,5})|[ivx]{1,6})(?: ?(?:/|of|von|sur|de|di|van) ?(\d{1,5}))?(?: ?[-–—])?$`)
	p.label = regexp.MustCompile(`(?i)([:#]|\b(no|nr|n°|nº|number|invoice|total)\.?)$`)
	p.amount = regexp.MustCompile(`^\PL*$|\d[.,]\d\d($|[^.\d])|\p{Sc}|(?i)total|summe|balance`)
	return p
})

// sharedMargin is a header or a footer, without its page number.
type sharedMargin struct {
	words    string
	isFooter bool
}

// shortenMargins writes a header or a footer that several pages share only on
// the first of them, with the list of those pages. It also leaves out a page
// number that says no more than the page's heading.
func shortenMargins(pages []page) {
	pagesOf, numbered := map[sharedMargin][]int{}, 0
	for i := range pages {
		p := &pages[i]
		p.margins = slices.DeleteFunc(p.margins, p.needsLine)
		for _, m := range p.margins {
			pagesOf[m.sharedMargin] = append(pagesOf[m.sharedMargin], i+1)
			if m.repeatsHeading(i+1, len(pages)) {
				numbered++
			}
		}
	}
	for shared, numbers := range pagesOf {
		if numbers = withNeighbours(slices.Compact(numbers)); !shared.isWorthListing(numbers) {
			numbers = nil
		}
		pagesOf[shared] = numbers
	}
	for i := range pages {
		for _, m := range pages[i].margins {
			// On one page alone, the number may be anything.
			dropsNumber := numbered > 1 && m.repeatsHeading(i+1, len(pages))
			if text, changed := m.shorten(i+1, pagesOf[m.sharedMargin], dropsNumber); changed {
				pages[i].edits = append(pages[i].edits, edit{m.start, m.end, text})
			}
		}
	}
}

// shorten returns the lines that stand for the margin of a page. listed holds the
// pages for which its words are written once.
func (m margin) shorten(page int, listed []int, dropsNumber bool) (lines string, changed bool) {
	var text []byte
	at, isListed := slices.BinarySearch(listed, page)
	switch {
	case !isListed:
		text = appendContent(nil, m.words)
	case at == 0:
		text = []byte(media.RunningLine(m.isFooter, listed, m.words) + "\n")
	}
	if !dropsNumber {
		text = appendContent(text, m.number)
	}
	return string(text), isListed || dropsNumber
}

// withNeighbours keeps the pages that follow or precede another in a list, on
// either side of the paper. Elsewhere, a line is at the margin only by chance.
func withNeighbours(pages []int) (kept []int) {
	for i, page := range pages {
		if i > 0 && page-pages[i-1] <= 2 || i+1 < len(pages) && pages[i+1]-page <= 2 {
			kept = append(kept, page)
		}
	}
	return kept
}

// needsLine reports whether a line is one of the page's headings, or is all that
// the page has.
func (p *page) needsLine(m margin) bool {
	i, inTitle := p.titleAt(m.start)
	return p.bare || inTitle && p.titles[i].level > 0
}

func (m margin) repeatsHeading(page, pageCount int) bool {
	number, total, _ := parsePageNumber(m.number)
	return number == page && (total == 0 || total == pageCount)
}

// isWorthListing reports false for words that are better left on each of their
// pages: they are short or rare, or may be a sum that happens to be the same.
func (m sharedMargin) isWorthListing(pages []int) bool {
	const fewestPages = 3
	if len(pages) < fewestPages || runningPatterns().amount.MatchString(m.words) {
		return false
	}
	// A list of pages takes about twice the tokens of as many bytes of words.
	return 2*len(media.RunningLine(m.isFooter, pages, "")) < (len(pages)-1)*(len(m.words)+1)
}

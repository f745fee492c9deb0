package media

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// RunningLine writes a header or a footer once for all the pages that have it,
// as in "[Header on even pages 2-8, 12: Annual report]". It stands on the first
// of them. The pages are in order.
func RunningLine(isFooter bool, pages []int, text string) string {
	place, which, step := "Header", "", 1
	if isFooter {
		place = "Footer"
	}
	if !slices.ContainsFunc(pages, func(page int) bool { return page%2 != pages[0]%2 }) {
		which, step = sides[pages[0]%2], 2
	}
	var ranges []string
	for len(pages) > 0 {
		n := 1
		for n < len(pages) && pages[n] == pages[0]+n*step {
			n++
		}
		ranges, pages = append(ranges, Range{First: pages[0], Last: pages[n-1]}.String()), pages[n:]
	}
	return fmt.Sprintf("[%s on %spages %s: %s]", place, which, strings.Join(ranges, ", "), text)
}

var sides = [2]string{"even ", "odd "}

// RunsOver reports whether a line is a RunningLine of any of some pages.
func RunsOver(line []byte, pages Range) bool {
	if !bytes.HasPrefix(line, []byte("[Header on ")) && !bytes.HasPrefix(line, []byte("[Footer on ")) {
		return false
	}
	head, _, _ := strings.Cut(string(line), ":")
	which, list, _ := strings.Cut(head[len("[Header on "):], "pages ")
	side := slices.Index(sides[:], which)
	for item := range strings.SplitSeq(list, ", ") {
		var r Range
		if n, _ := fmt.Sscanf(item, "%d-%d", &r.First, &r.Last); n == 1 {
			r.Last = r.First
		}
		if shared, ok := r.Within(pages); ok && (side < 0 || shared.Len() > 1 || shared.First%2 == side) {
			return true
		}
	}
	return false
}

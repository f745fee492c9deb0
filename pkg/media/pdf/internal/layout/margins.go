package layout

import (
	"cmp"
	"slices"
	"strings"
)

// Margin is a line that stands apart at the top or the foot of a page, and so
// may be a running header or footer, or a page number.
type Margin struct {
	Text     string
	IsFooter bool
	// Parts is its text, divided at the gaps that are wider than those of a label
	// and its value.
	Parts []string
}

// findMargins takes lines, and the text that each was written as. It adds the
// margins' lines to apart.
func findMargins(lines []*line, texts []string, paper Box, apart map[int]bool) (margins []Margin) {
	order := make([]int, len(lines))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(lines[a].y, lines[b].y) })
	for _, isFooter := range []bool{false, true} {
		for _, i := range outermost(lines, order, isFooter, paper) {
			apart[i] = true
			margins = append(margins, Margin{Text: strings.TrimLeft(texts[i], "\n "), IsFooter: isFooter, Parts: lines[i].parts()})
		}
		slices.Reverse(order)
	}
	return margins
}

// outermost returns the first few lines of an order, if they are near the
// paper's edge and a gap parts them from the rest.
func outermost(lines []*line, order []int, isFooter bool, paper Box) (found []int) {
	const mostLines, leastGap = 5, 1.7
	inner := paper.Inset(0.2)
	for n := 0; n < mostLines && n+1 < len(order); n++ {
		l, next := lines[order[n]], lines[order[n+1]]
		gap, isOutside := next.y-l.y, l.y < inner.MinY
		if isFooter {
			gap, isOutside = l.y-next.lowest(), l.y > inner.MaxY
		}
		if !isOutside || l.written != "" || l.field > 0 || l.hasRightToLeft() || l.mayBeRowOf(next, gap) {
			break
		}
		if gap > leastGap*l.size {
			// Further in, only a close neighbour of the edge can still be in the margin.
			if found != nil && paper.Inset(0.1).Contains(paper.MinX+paper.Width()/2, l.y) {
				break
			}
			found = order[:n+1]
		}
	}
	return found
}

// mayBeRowOf reports whether a line could be the heading or the total of a
// table that has the other line, though it was not found to be.
func (l *line) mayBeRowOf(other *line, gap float64) bool {
	return len(l.runs) > 1 && (other.isTable() || len(other.runs) > 1) && gap < 3*l.size
}

func (l *line) parts() (parts []string) {
	const wideGap = 6 // font sizes
	for start, end := 0, 1; start < len(l.runs); start, end = end, end+1 {
		for end < len(l.runs) && l.runs[end].left-l.runs[end-1].right < wideGap*l.size {
			end++
		}
		parts = append(parts, (&line{runs: l.runs[start:end]}).words())
	}
	return parts
}

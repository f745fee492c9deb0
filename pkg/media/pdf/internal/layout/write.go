package layout

import (
	"math"
	"slices"
	"strings"
)

// appendLines writes lines, with a blank one where the space between two is
// wider than is usual on the page, and where a new column starts.
func appendLines(text []byte, lines []*line) []byte {
	paragraphGap, leftwards := 1.4*usualLeading(lines), readsLeftwards(lines)
	indents := codeIndents(lines)
	for i, l := range lines {
		if drop := l.y - lines[max(i-1, 0)].y; drop > max(paragraphGap, 1.6*l.size) || drop < -5*l.size {
			text = append(text, '\n')
		}
		// A figure is set in even widths too, but is not code.
		if l.skipped > 0 && (indents[i] == 0 || !slices.ContainsFunc(l.runs[0].glyphs, isLetter)) {
			text = append(text, strings.Repeat("\t", l.skipped)...)
		} else {
			text = append(text, strings.Repeat(" ", indents[i])...)
		}
		if l.leftwards || l.hasRightToLeft() {
			text = appendBidi(text, l, leftwards || l.leftwards)
		} else {
			text = appendLine(text, l)
		}
		text = append(text, '\n')
	}
	return text
}

// codeIndents returns how many spaces start each line. Only passages in a
// typewriter font have any, because in source code they carry meaning.
func codeIndents(lines []*line) []int {
	const deepest = 40
	indents := make([]int, len(lines))
	for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
		pitch, margin := lines[start].pitch(), lines[start].left
		if pitch == 0 {
			continue
		}
		for ; end < len(lines) && lines[end].y > lines[end-1].y && math.Abs(lines[end].pitch()-pitch) < 0.01*pitch; end++ {
			margin = min(margin, lines[end].left)
		}
		for i := start; i < end; i++ {
			if n := math.Round((lines[i].left - margin) / pitch); n <= deepest {
				indents[i] = int(n)
			}
		}
	}
	return indents
}

// pitch is the width of every glyph in a typewritten line, and 0 for others.
func (l *line) pitch() float64 {
	glyphs := l.runs[0].glyphs
	pitch := glyphs[0].width
	if pitch < 0.52*l.size || pitch > 0.62*l.size ||
		slices.ContainsFunc(glyphs, func(g glyph) bool { return math.Abs(g.width-pitch) > 0.01*pitch }) {
		return 0
	}
	return pitch
}

func usualLeading(lines []*line) float64 {
	var drops []float64
	for i := 1; i < len(lines); i++ {
		if drop := lines[i].y - lines[i-1].y; drop > 0 {
			drops = append(drops, drop)
		}
	}
	if len(drops) == 0 {
		return 0
	}
	slices.Sort(drops)
	return drops[(len(drops)-1)/2]
}

func appendLine(text []byte, l *line) []byte {
	var last *glyph
	for _, r := range l.runs {
		for i := range r.glyphs {
			g := &r.glyphs[i]
			switch {
			case last == nil:
			case i == 0 && g.x < last.x:
				text = append(text, ' ') // it is written over the run before
			default:
				text = append(text, separator(last, g, g.spaced)...)
			}
			text, last = append(text, g.text...), g
		}
	}
	return text
}

// separator returns what stands between two neighbours on a line.
func separator(left, right *glyph, spaced bool) string {
	gap := right.x - left.right()
	switch {
	case right.tabs > 0:
		return strings.Repeat("\t", int(right.tabs))
	case gap > cellGap*right.size && gap > cellGap*left.size:
		return "\t"
	case spaced:
		return " "
	case gap <= wordGap*right.size, gap < 0.8*right.size && isUnspaced(left.text) && isUnspaced(right.text):
		return ""
	}
	return " "
}

package layout

import "slices"

// appendLines writes lines, with a blank one wherever the space between two is
// wider than is usual on the page.
func appendLines(text []byte, lines []*line) []byte {
	paragraphGap, leftwards := 1.4*usualLeading(lines), readsLeftwards(lines)
	for i, l := range lines {
		if i > 0 && l.y-lines[i-1].y > max(paragraphGap, 1.6*l.size) {
			text = append(text, '\n')
		}
		if l.hasRightToLeft() {
			text = appendBidi(text, l, leftwards)
		} else {
			text = appendLine(text, l)
		}
		text = append(text, '\n')
	}
	return text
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
	case gap > cellGap*right.size && gap > cellGap*left.size:
		return "\t"
	case spaced:
		return " "
	case gap <= wordGap*right.size, gap < 0.8*right.size && isUnspaced(left.text) && isUnspaced(right.text):
		return ""
	}
	return " "
}

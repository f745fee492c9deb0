package layout

import (
	"math"
	"slices"
	"strings"
)

// Title is a few lines that stand apart, and so may be a heading.
type Title struct {
	Text string
	Size float64
	// Heading is the level that its tag gives it, if any.
	Heading int
}

// typeSize is the size of a line's type, whatever its initial or its symbols have.
func (l *line) typeSize() float64 {
	glyphs := l.runs[0].glyphs
	return min(glyphs[0].size, glyphs[len(glyphs)/2].size)
}

func (l *line) heading() int {
	if tag := l.runs[len(l.runs)-1].glyphs[0].tag; tag != nil {
		return tag.Heading
	}
	return 0
}

// findTitles takes lines, and the text that each was written as. It adds to apart
// the lines of the titles that are tagged or large, which are no paragraphs.
func findTitles(lines []*line, texts []string, bodySize float64, apart map[int]bool) (titles []Title) {
	const mostLines, longest = 3, 200
	for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
		first := lines[start]
		if first.written != "" {
			continue
		}
		for end < len(lines) && first.isTitleWith(lines[end-1], lines[end]) && texts[end][0] != '\n' {
			end++
		}
		if end-start > mostLines {
			continue
		}
		text := strings.TrimSpace(strings.Join(texts[start:end], "\n"))
		if first.heading() > 0 || len(text) <= longest && !strings.Contains(text, "\t") && slices.ContainsFunc(first.runs, run.hasWord) && !first.loose {
			titles = append(titles, Title{Text: text, Size: first.typeSize(), Heading: first.heading()})
			for i := start; i < end; i++ {
				apart[i] = first.heading() > 0 || first.typeSize() > 1.05*bodySize
			}
		}
	}
	return titles
}

func (l *line) isTitleWith(before, next *line) bool {
	return next.written == "" && next.y > before.y && next.heading() == l.heading() && math.Abs(next.typeSize()-l.typeSize()) < 0.03*l.size
}

// bodySize is the size that most glyphs have, judged by a sample.
func bodySize(glyphs []glyph) float64 {
	var sizes []float64
	for i := 0; i < len(glyphs); i += len(glyphs)/64 + 1 {
		sizes = append(sizes, glyphs[i].size)
	}
	return median(sizes)
}

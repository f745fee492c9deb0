package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// joinParagraphs makes one text of a page's lines. A line break is left out where
// only the width of the column caused it, since each costs a token. A break after
// a hyphen stays: only the whole file can tell whether the hyphen is the word's
// own. The lines in apart are joined to no other.
func joinParagraphs(lines []*line, texts []string, apart map[int]bool) string {
	ends, size := make([]float64, len(lines)), 0
	for i, l := range lines {
		ends[i], size = l.right, size+len(texts[i])+1
	}
	slices.Sort(ends)
	var page strings.Builder
	page.Grow(size)
	for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
		for end < len(lines) && !apart[end-1] && !apart[end] && texts[end][0] != '\n' && inOneColumn(lines[end-1], lines[end]) {
			end++
		}
		if start > 0 {
			page.WriteByte('\n')
		}
		writeBlock(&page, lines[start:end], texts[start:end], ends)
	}
	return page.String()
}

// inOneColumn reports whether two lines are plain text, one just below the other.
func inOneColumn(above, l *line) bool {
	isPlain := func(l *line) bool {
		return (len(l.runs) == 1 || l.isItem()) && l.written == "" && !l.loose && l.field == 0 && l.pitch() == 0
	}
	return isPlain(above) && isPlain(l) && len(l.runs) == 1 && l.y > above.y && l.y < above.y+2.5*above.size &&
		l.apart(above.extent) < 0 && math.Abs(l.size-above.size) < 0.15*above.size
}

// writeBlock writes lines of one column. ends holds where all the page's lines
// end, in order.
func writeBlock(page *strings.Builder, lines []*line, texts []string, ends []float64) {
	// The longest line of a list is not at a margin, unless others end near it.
	const near, fewestAtMargin = 4, 3
	b := newBlock(lines)
	from, _ := slices.BinarySearch(ends, b.right-near*b.size)
	to, _ := slices.BinarySearch(ends, b.right+b.size)
	wraps := func(i int) bool { return to-from >= fewestAtMargin && lines[i-1].isFull(lines[i], b.right) }
	isProse := false
	for i := 1; i < len(lines) && !isProse; i++ {
		isProse = wraps(i) && continuesSentence(texts[i-1], texts[i], false)
	}
	page.WriteString(texts[0])
	for i := 1; i < len(lines); i++ {
		// The next item of a list starts further left than a wrapped line.
		isAligned := i == 1 || lines[i].left > lines[i-1].left-b.size/4
		switch {
		case !isProse || !wraps(i) || !continuesSentence(texts[i-1], texts[i], isAligned):
			page.WriteByte('\n')
		case !isUnspaced(texts[i]):
			page.WriteByte(' ')
		}
		page.WriteString(texts[i])
	}
}

// isFull reports whether a line is as wide as prose is, and has no room before
// the column's margin for the first word of the next line.
func (l *line) isFull(next *line, margin float64) bool {
	const narrowestColumn = 14 // font sizes
	glyphs, n := next.runs[0].glyphs, 1
	for n < len(glyphs) && !isUnspaced(glyphs[n].text) && separator(&glyphs[n-1], &glyphs[n], glyphs[n].spaced) == "" {
		n++
	}
	return l.right-l.left >= narrowestColumn*l.size && l.right+l.size/2+glyphs[n-1].right()-next.left > margin
}

// continuesSentence reports whether a line reads as the middle of the sentence
// before it. A capital or a number counts only in what is known to be prose.
func continuesSentence(before, text string, inProse bool) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first := firstRune(text)
	word, _, _ := strings.Cut(text, " ")
	isLabel := len(word) <= len("10.10.") && (strings.HasSuffix(word, ")") || strings.Contains(word, ".")) && (len(word) <= 2 || !unicode.IsLetter(first))
	switch {
	case isLabel, strings.ContainsRune("-\u00AD‐/_.:;!?。：；！？", last):
		return false
	case isUnspaced(text):
		return unicode.IsLetter(first) && isUnspaced(string(last))
	case unicode.IsLower(first):
		return true
	}
	return inProse && (unicode.IsUpper(first) || unicode.IsDigit(first) || strings.ContainsRune("(“\"«„", first)) && (unicode.IsLower(last) || last == ',')
}

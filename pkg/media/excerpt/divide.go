package excerpt

import (
	"bytes"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media"
)

// A passage that is ranked ends with the first paragraph that makes it broader than
// leastBreadth, since a short paragraph seldom holds enough of a question's words.
const leastBreadth, mostBreadth = 650, 1500

// breadth counts characters, and an ideograph as the three letters that it is worth.
func breadth(text []byte) (n int) {
	for _, c := range text {
		if c < 0x80 || c >= 0xC0 {
			n++
		}
		if c >= 0xE3 && c <= 0xED {
			n += 2
		}
	}
	return n
}

// passages divides a span into what a search ranks: paragraphs, and the rows of
// tables. None crosses into another page or sheet.
func (d document) passages(s span) iter.Seq[span] {
	return func(yield func(span) bool) {
		var open span
		size, going := 0, true
		end := func() {
			if size > 0 {
				going = going && yield(open)
			}
			size = 0
		}
		for part, n := range d.parts(s) {
			text := d.text[part.start:part.end]
			isBlank := len(bytes.TrimSpace(text)) == 0
			isRow := !isBlank && d.tableAt(part.start).isRow(text)
			heading, startsSection := d.sectionHeading(text)
			if isRow || startsSection || size+n > mostBreadth && size >= leastBreadth/2 || size >= leastBreadth && (isBlank || text[0] == '#') {
				end()
			}
			if isBlank || heading.Page > 0 {
				continue
			}
			if size == 0 {
				open = part
			}
			// A line so long is a paragraph by itself.
			if open.end, open.lines.Last, size = part.end, part.lines.Last, size+n; isRow || n >= leastBreadth && !endsMidLine(text) {
				end()
			}
			if !going {
				return
			}
		}
		end()
	}
}

func (d document) sectionHeading(line []byte) (media.Heading, bool) {
	if len(d.sections) == 0 || line[0] != '-' && line[0] != '#' {
		return media.Heading{}, false
	}
	return media.ParseHeading(line)
}

// parts yields the lines of a span with their breadth, and a line that is too
// broad in even shares of whole sentences.
func (d document) parts(s span) iter.Seq2[span, int] {
	return func(yield func(span, int) bool) {
		part := span{end: s.start, lines: media.Range{First: s.lines.First, Last: s.lines.First}}
		for line := range bytes.Lines(d.text[s.start:s.end]) {
			n := breadth(line)
			for shares := n/mostBreadth + 1; len(line) > 0; shares-- {
				size := len(line)
				if shares > 1 {
					size = sentencesOver(line, len(line)/shares)
				}
				part.start, part.end = part.end, part.end+size
				if !yield(part, n/(n/mostBreadth+1)) {
					return
				}
				line = line[size:]
			}
			part.lines.First++
			part.lines.Last++
		}
	}
}

// sentencesOver is the length of the first sentences that have at least size bytes.
func sentencesOver(text []byte, size int) (n int) {
	for n < max(size, 1) {
		n += sentenceLen(text[n:])
	}
	return n
}

// sentenceLen is the length of the first sentence or line. One that is long ends
// sooner: after a space or a comma, if it has any.
func sentenceLen(text []byte) int {
	const shortest, longest = 16, 160
	pause, at := 0, 0
	for at < min(len(text), longest) {
		r, width := utf8.DecodeRune(text[at:])
		switch at += width; {
		case r == '\n':
			return at
		case at < shortest:
		case r == '。', r == '！', r == '？', r == ' ' && endsSentence(text[:at-1]):
			return at
		case r == ' ', r == ',', r == '，', r == '、':
			pause = at
		}
	}
	if at == len(text) || pause == 0 {
		return at
	}
	return pause
}

func endsSentence(text []byte) bool {
	r, _ := utf8.DecodeLastRune(text)
	return slices.Contains([]rune{'.', '!', '?', '।', '؟', '۔', '።', '։'}, r)
}

package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
)

// Arabic and Hebrew stand on the page in visual order. This file undoes the
// Unicode Bidirectional Algorithm (UAX #9) for one line: it reverses what runs
// leftwards, and leaves the numbers and Latin words inside it as they are.

type direction uint8

const (
	neutral direction = iota
	leftToRight
	rightToLeft
	number
)

func directionOf(text string) direction {
	for _, r := range text {
		properties, _ := bidi.LookupRune(r)
		switch properties.Class() {
		case bidi.L:
			return leftToRight
		case bidi.R, bidi.AL:
			return rightToLeft
		case bidi.EN, bidi.AN:
			return number
		}
	}
	return neutral
}

func (l *line) hasRightToLeft() bool {
	const hebrew = 0xD6 // no lower first byte starts a right-to-left character
	for _, r := range l.runs {
		for i := range r.glyphs {
			if text := r.glyphs[i].text; text[0] >= hebrew && directionOf(text) == rightToLeft {
				return true
			}
		}
	}
	return false
}

// readsLeftwards reports whether most of the lines' letters run right to left.
func readsLeftwards(lines []*line) bool {
	if !slices.ContainsFunc(lines, (*line).hasRightToLeft) {
		return false
	}
	var count [number + 1]int
	for _, l := range lines {
		for _, r := range l.runs {
			for i := range r.glyphs {
				count[directionOf(r.glyphs[i].text)]++
			}
		}
	}
	return count[rightToLeft] > count[leftToRight]
}

// piece is a glyph's text, or the space between two glyphs.
type piece struct {
	text string
	direction
}

func appendBidi(text []byte, l *line, pageLeftwards bool) []byte {
	pieces := visualPieces(l)
	joinNumbers(pieces)
	if pageLeftwards || readsLeftwards([]*line{l}) {
		reverseLeftwards(pieces)
	} else {
		for _, phrase := range phrases(pieces, rightToLeft) {
			reverseLeftwards(phrase)
		}
	}
	for _, p := range pieces {
		text = append(text, p.text...)
	}
	return text
}

// reverseLeftwards puts right-to-left text in logical order. Latin phrases and
// numbers are reversed twice, and so keep their order.
func reverseLeftwards(pieces []piece) {
	for _, phrase := range phrases(pieces, leftToRight) {
		slices.Reverse(phrase)
		for i := range phrase {
			phrase[i].direction = leftToRight
		}
	}
	for start := 0; start < len(pieces); start++ {
		end := start
		for end < len(pieces) && pieces[end].direction == number {
			end++
		}
		slices.Reverse(pieces[start:end])
		start = end
	}
	slices.Reverse(pieces)
	for _, pair := range [...][2]string{{"(", ")"}, {"[", "]"}} {
		faceBrackets(pieces, pair[0], pair[1])
	}
}

// phrases returns the stretches that run in one direction, with the spaces and
// numbers among their words. "Windows 11" takes the number on its right, too.
func phrases(pieces []piece, d direction) [][]piece {
	var found [][]piece
	for start := 0; start < len(pieces); start++ {
		if pieces[start].direction != d {
			continue
		}
		last := start
		for i := start; i < len(pieces) && !strings.HasPrefix(pieces[i].text, "\t"); i++ {
			if next := pieces[i].direction; next == d || next == number && d == leftToRight {
				last = i
			} else if next != neutral && next != number {
				break
			}
		}
		found, start = append(found, pieces[start:last+1]), last
	}
	return found
}

// faceBrackets turns round the brackets of right-to-left text if they face
// outwards. Some programs record the shape drawn, and others the character typed.
func faceBrackets(pieces []piece, opening, closing string) {
	var brackets []*string
	for i, p := range pieces {
		if p.direction == neutral && (p.text == opening || p.text == closing) {
			brackets = append(brackets, &pieces[i].text)
		}
	}
	if len(brackets) < 2 || *brackets[0] != closing || *brackets[len(brackets)-1] != opening {
		return
	}
	for _, bracket := range brackets {
		if *bracket == opening {
			*bracket = closing
		} else {
			*bracket = opening
		}
	}
}

// visualPieces lists a line from left to right, whatever order it was drawn
// in, with each vowel mark joined to the letter that it stands on.
func visualPieces(l *line) []piece {
	var letters, marks []glyph
	for _, r := range l.runs {
		for _, g := range r.glyphs {
			if strings.TrimFunc(g.text, unicode.IsMark) == "" {
				marks = append(marks, g)
			} else {
				letters = append(letters, g)
			}
		}
	}
	if len(letters) == 0 {
		letters, marks = marks, nil
	}
	slices.SortStableFunc(letters, func(a, b glyph) int { return cmp.Compare(a.x, b.x) })
	for _, mark := range marks {
		i, _ := slices.BinarySearchFunc(letters, mark.x+mark.width/2+0.1*mark.size, func(g glyph, x float64) int { return cmp.Compare(g.x, x) })
		letters[max(i-1, 0)].text += mark.text
	}
	var pieces []piece
	for i := range letters {
		if i > 0 {
			// Only a gap is a space, as a space glyph may lie on either side of its word.
			if gap := separator(&letters[i-1], &letters[i], false); gap != "" {
				pieces = append(pieces, piece{text: gap})
			}
		}
		// A glyph may stand for several words, which need not run the same way.
		words := strings.Split(letters[i].text, " ")
		if !slices.ContainsFunc(words, func(word string) bool { return directionOf(word) == leftToRight }) {
			words = []string{letters[i].text}
		}
		for j, word := range words {
			if j > 0 {
				pieces = append(pieces, piece{text: " "})
			}
			pieces = append(pieces, piece{text: word, direction: directionOf(word)})
		}
	}
	return pieces
}

// joinNumbers makes the point in 3.5, the strokes in a date and the sign of
// 20% or $5 part of their number.
func joinNumbers(pieces []piece) {
	isNumber := func(i int) bool { return i >= 0 && i < len(pieces) && pieces[i].direction == number }
	for i, p := range pieces {
		switch properties, _ := bidi.LookupString(p.text); properties.Class() {
		case bidi.CS, bidi.ES:
			if isNumber(i-1) && isNumber(i+1) {
				pieces[i].direction = number
			}
		case bidi.ET:
			if isNumber(i-1) || isNumber(i+1) && unicode.Is(unicode.Sc, firstRune(p.text)) {
				pieces[i].direction = number
			}
		}
	}
}

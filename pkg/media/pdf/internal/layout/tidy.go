package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// tidy drops text that was drawn twice, for a bold face or a shadow, joins
// accents to their letters and marks exponents. It works in place.
func tidy(glyphs []glyph) []glyph {
	kept, inLeader := 1, false
	for i := 1; i < len(glyphs); i++ {
		g, last := &glyphs[i], &glyphs[kept-1]
		if n := repeats(glyphs[:kept], glyphs[i:]); n > 0 {
			i += n - 1
		} else if isLeader(glyphs[:kept], g) {
			inLeader = true
		} else if !joinAccent(last, g) {
			raiseExponent(last, g)
			if inLeader && kept > leaderDots && leadsToFigure(&glyphs[kept-leaderDots-1], last, g) {
				kept -= leaderDots
			}
			inLeader = false
			if kept < i {
				glyphs[kept] = *g
			}
			kept++
		}
	}
	return glyphs[:kept]
}

// leaderDots is how many dots of a longer row are kept, to show a blank to fill in.
const leaderDots = 3

// isLeader reports whether a glyph is one more dot after leaderDots of them.
func isLeader(drawn []glyph, g *glyph) bool {
	return (g.text == "." || g.text == "…") && len(drawn) >= leaderDots &&
		!slices.ContainsFunc(drawn[len(drawn)-leaderDots:], func(before glyph) bool { return before.text != g.text || before.y != g.y })
}

// leadsToFigure reports whether dots only lead the eye from some words to a page
// number or an amount. The tab between them then says as much.
func leadsToFigure(word, dot, next *glyph) bool {
	return unicode.IsDigit(firstRune(next.text)) && word.y == dot.y && next.y == dot.y && next.x-dot.right() > cellGap*next.size
}

// closeLetterSpacing keeps a word that is set w i d e in one piece. It needs a
// page that draws its spaces, where nothing else tells such a word from a row
// of single letters.
func closeLetterSpacing(glyphs []glyph) []glyph {
	if !slices.ContainsFunc(glyphs, func(g glyph) bool { return g.spaced }) {
		return glyphs
	}
	shortest := 3 // two letters will do after a word that was set wide
	for start, end := 0, 1; start < len(glyphs); start, end = end, end+1 {
		for end < len(glyphs) && !glyphs[end].spaced && glyphs[end].y == glyphs[start].y {
			end++
		}
		word := glyphs[start:end]
		if len(word) < shortest || !isSetWide(word) {
			shortest = 3
			continue
		}
		for i := range word[1:] {
			word[i].width = word[i+1].x - word[i].x
		}
		shortest = 2
	}
	return glyphs
}

func isSetWide(word []glyph) bool {
	gap, size := word[1].x-word[0].right(), word[0].size
	if gap < 0.5*wordGap*size || gap > 0.5*size {
		return false
	}
	for i := range word[1:] {
		if math.Abs(word[i+1].x-word[i].right()-gap) > 0.05*size || !unicode.IsLetter(firstRune(word[i].text)) {
			return false
		}
	}
	return true
}

// repeats counts the glyphs at the start of next that draw over their own
// copies in drawn.
func repeats(drawn, next []glyph) int {
	const lookBack = 1024
	g, last := &next[0], &drawn[len(drawn)-1]
	if g.x > last.x+0.5*last.width && g.y > last.y-0.5*last.size || g.y > last.y+0.5*last.size {
		return 0 // the pen moved on
	}
	for start := len(drawn) - 1; start >= max(len(drawn)-lookBack, 0); start-- {
		n := 0
		for start+n < len(drawn) && n < len(next) && isCopy(&drawn[start+n], &next[n]) {
			n++
		}
		if n > 0 {
			return n
		}
	}
	return 0
}

func isCopy(a, b *glyph) bool {
	return math.Abs(a.y-b.y) < 0.2*a.size && math.Abs(a.x-b.x) < min(0.12*a.size, a.width/3) && a.text == b.text
}

// joinAccent merges g into the glyph before it, if one is an accent over the
// other. TeX draws "ü" as "¨" and then "u".
func joinAccent(last, g *glyph) bool {
	if g.text == "=" && last.text == "6" && math.Abs(g.x-last.x) < 0.05*g.size && g.y == last.y {
		last.text, last.width = "≠", g.right()-last.x // TeX's stroke has the code of 6
		return true
	}
	if g.x > last.x+0.5*last.width || g.right() < last.x || math.Abs(g.y-last.y) > 0.6*last.size {
		return false
	}
	letter, mark := last, combining(g.text)
	if mark == 0 {
		letter, mark = g, combining(last.text)
	}
	if mark == 0 || !unicode.IsLetter(firstRune(letter.text)) {
		return false
	}
	joined := *letter
	if joined.text == "ı" {
		joined.text = "i" // it lost its dot to make room
	}
	joined.text, joined.spaced = norm.NFC.String(joined.text+string(mark)), last.spaced
	*last = joined
	return true
}

// raiseExponent writes a small, raised digit after a number as a superscript,
// or else 10⁵ would read as 105.
func raiseExponent(last, g *glyph) {
	const raised = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻"
	starts := g.size < 0.85*last.size && last.y-g.y > 0.2*last.size && unicode.IsDigit(firstRune(last.text))
	goesOn := len(last.text) > 1 && g.y == last.y && strings.Contains(raised, last.text)
	if !starts && !goesOn || g.spaced || math.Abs(g.x-last.right()) > 0.2*last.size {
		return
	}
	if i := strings.Index("0123456789-−", g.text); i >= 0 && utf8.RuneCountInString(g.text) == 1 {
		g.text = string([]rune(raised)[i])
	}
}

// combining returns the combining form of a spacing accent, or 0.
func combining(text string) rune {
	switch text {
	case "`":
		return '\u0300'
	case "ˆ":
		return '\u0302'
	case "ˇ":
		return '\u030C'
	case "´", "˜", "¯", "˘", "˙", "¨", "˚", "˝", "¸", "˛":
		mark, _ := utf8.DecodeLastRuneInString(norm.NFKD.String(text))
		return mark
	}
	return 0
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// isUnspaced reports whether text is of a script that puts no spaces between
// its words: Chinese or Japanese, with their punctuation.
func isUnspaced(text string) bool {
	r := firstRune(text)
	return r >= 0x2E80 && (r <= 0x30FF || 0xFE10 <= r && r <= 0xFE4F || 0xFF00 <= r && r <= 0xFF9F || unicode.Is(unicode.Han, r))
}

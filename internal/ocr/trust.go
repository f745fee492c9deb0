package ocr

import (
	"slices"
	"strings"
	"unicode"
)

// Tesseract finds "words" in foliage and gravel. These levels of its confidence tell those
// from real words.
const (
	likely  = 50
	sure    = 75
	certain = 88
)

// weight counts a word's letters and digits. An ideograph says as much as two.
func (w word) weight() (n int) {
	for _, r := range w.text {
		if unicode.In(r, unicode.Han, unicode.Hangul) {
			n += 2
		} else if unicode.IsLetter(r) || unicode.IsDigit(r) {
			n++
		}
	}
	return n
}

// tally sums the weights of the words that were read with at least this confidence, and of all words.
func tally(confidence float64, lines ...line) (confident, all int) {
	for _, l := range lines {
		for _, w := range l.words {
			if all += w.weight(); w.confidence >= confidence {
				confident += w.weight()
			}
		}
	}
	return confident, all
}

// score tells which way up a picture reads best.
func score(lines []line) (confident, all int) {
	_, all = tally(sure, lines...)
	confident, _ = tally(sure, slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return l.vertical })...)
	return confident, all
}

// readsWell reports whether most of what was found is surely text.
func readsWell(lines []line) bool {
	confident, all := score(lines)
	return confident > 0 && 2*confident >= all
}

// isText is the lenient test of whether a line is text, for a picture that clearly has other text.
func (l line) isText() bool {
	const short = 3
	confident, all := tally(likely, l)
	if all < short {
		confident, _ = tally(sure, l)
	}
	return confident > 0 && 5*confident >= 2*all
}

// isPlainlyText is the strict test of whether a line is text, which needs no evidence from other lines.
func (l line) isPlainlyText() bool {
	const shortest = 3
	confident, all := tally(sure, l)
	return 3*confident >= 2*all && slices.ContainsFunc(l.words, func(w word) bool { return w.weight() >= shortest && w.confidence >= certain })
}

// isSpeck reports whether a word is a doubtful punctuation mark, such as the end of a ruled line.
func (w word) isSpeck() bool {
	return w.confidence < likely && strings.Trim(w.text, "|_~‘’'`.,") == ""
}

// withoutNoise keeps the lines that are text.
func withoutNoise(lines []line) []line {
	keep := line.isPlainlyText
	if readsWell(lines) && slices.ContainsFunc(lines, keep) {
		keep = line.isText
	}
	return slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return !keep(l) })
}

// isLabel reports whether a line that was found among a page's leftovers is text.
func (l line) isLabel() bool {
	confident, all := tally(sure, l)
	// A lone letter is a speck or an icon, but a lone digit is a cell.
	return (confident > 1 || confident == 1 && unicode.IsDigit(rune(l.words[0].text[0]))) && 3*confident >= 2*all
}

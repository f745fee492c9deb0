// Package fold removes the differences that do not matter to a person who looks for a
// word: case, accents, the shapes of quotes and hyphens, and line breaks.
package fold

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Class says what part a character takes in a word.
type Class uint8

// The classes. Those from Digit on make up words.
const (
	// Ignored is an accent, or another character that folds to nothing.
	Ignored Class = iota
	Space
	Hyphen
	Punctuation
	Digit
	Letter
	// Dense is a letter of a script that leaves out vowels or joins them on.
	Dense
	// Unspaced is a letter of a script with no spaces between words, such as Thai.
	Unspaced
	// Ideograph is a Han character or a kana. It has no spaces either.
	Ideograph
)

// Char is a folded character.
type Char struct {
	Runes []rune
	Class Class
}

// Table folds characters, and remembers them. Its zero value is ready for use.
type Table struct {
	blocks [(unicode.MaxRune + 1) / blockSize]*[blockSize]Char
}

const blockSize = 128

// At returns the character at an offset of a text, and its width there.
func (t *Table) At(text []byte, offset int) (*Char, int) {
	if c := text[offset]; c < utf8.RuneSelf && t.blocks[0] != nil {
		return &t.blocks[0][c], 1
	}
	r, width := utf8.DecodeRune(text[offset:])
	block := t.blocks[r/blockSize]
	if block == nil {
		block = new([blockSize]Char)
		for i := range block {
			block[i] = fold(r - r%blockSize + rune(i))
		}
		t.blocks[r/blockSize] = block
	}
	return &block[r%blockSize], width
}

const softHyphen = '\u00AD'

func fold(r rune) Char {
	switch {
	case r == softHyphen:
		return Char{Class: Hyphen}
	case unicode.IsSpace(r):
		return Char{[]rune{' '}, Space}
	case strings.ContainsRune("-‐‑‒–—―−﹘﹣－־", r):
		return Char{[]rune{'-'}, Hyphen}
	case strings.ContainsRune("‘’‚‛‹›ʼʻ′´׳", r):
		return Char{[]rune{'\''}, Punctuation}
	case strings.ContainsRune("“”„‟«»″「」״", r):
		return Char{[]rune{'"'}, Punctuation}
	}
	var c Char
	for _, part := range norm.NFKD.String(string(r)) {
		if !isIgnored(part) {
			c.Runes = append(c.Runes, []rune(plain(unicode.ToLower(unicode.ToUpper(part))))...)
		}
	}
	if len(c.Runes) > 0 {
		c.Class = classOf(c.Runes[0])
	}
	return c
}

// isIgnored spares the vowel signs of Indic scripts and Thai, which tell words
// apart as letters do.
func isIgnored(r rune) bool {
	const tatweel, nukta = '\u0640', '\u093C'
	isAccent := unicode.Is(unicode.Mn, r) && r < 0x0780 // up to Syriac
	return isAccent || r == tatweel || r == nukta || unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

// plain spells the letters that Unicode does not take apart, and every script's digits.
func plain(r rune) string {
	const from, to = "øłđħıىیکة", "oldhiييكه"
	if i := strings.IndexRune(from, r); i >= 0 {
		return string([]rune(to)[utf8.RuneCountInString(from[:i])])
	}
	switch {
	case r == 'ß':
		return "ss"
	case r == 'æ':
		return "ae"
	case r == 'œ':
		return "oe"
	case unicode.IsDigit(r):
		// Digits come in runs of ten, from zero.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		r = '0' + (r-zero)%10
	}
	return string(r)
}

func classOf(r rune) Class {
	switch {
	case unicode.IsDigit(r):
		return Digit
	case !unicode.In(r, unicode.L, unicode.M):
		return Punctuation
	case unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Armenian, unicode.Georgian, unicode.Hangul):
		return Letter
	case r >= 0x3040 && r < 0x3100, unicode.Is(unicode.Han, r):
		return Ideograph
	case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return Unspaced
	}
	return Dense
}

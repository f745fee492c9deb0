package excerpt

import (
	"bytes"
	"cmp"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media"
)

// budget bounds a passage. A field that is zero sets no bound, but chars is then
// media.MaxSentChars.
type budget struct {
	chars, bytes, lines, json, tokens int
}

func budgetOf(r media.Rendition) budget {
	return budget{chars: r.MaxChars, json: int(r.MaxBytes), tokens: r.MaxTokens}
}

func (b budget) mostChars() int { return cmp.Or(b.chars, media.MaxSentChars) }

// less is what a text leaves of a budget, if it takes no more than half.
func (b budget) less(s size) (_ budget, fits bool) {
	if !within(2*s.json, b.json) || !within(2*s.tokens(), b.tokens) {
		return b, false
	}
	b.json, b.tokens = max(b.json-s.json, 0), max(b.tokens-s.tokens(), 0)
	return b, true
}

// fit escapes a text and returns as much of it as the budget allows, and
// whether that is less than all of it.
func (b budget) fit(text []byte) (data []byte, cut bool) {
	data, _, cut = b.fitAndCount(text)
	return data, cut
}

// fitAndCount also returns the size of some start of the escaped text, which
// is nearly always most of data, so that it need not be measured twice.
func (b budget) fitAndCount(text []byte) (data []byte, counted size, cut bool) {
	data = escape(text[:min(len(text), b.reach())])
	var used size
	// The cut is found in long strides, and then a character at a time.
	for _, stride := range [...]int{2048, 1} {
		for used.bytes < len(data) {
			next := used.plus(data, stride)
			if !b.allows(next) {
				break
			}
			if stride > 1 {
				counted = used
			}
			used = next
		}
	}
	if used.bytes < len(data) {
		return cleanEnd(data[:used.bytes]), counted, true
	}
	return data, used, false
}

// reach is a number of bytes that is sure to be over the budget, so that no
// work is spent on the text beyond it.
func (b budget) reach() int {
	most := b.mostChars() * utf8.UTFMax
	for _, bound := range [...]int{b.bytes, b.json} {
		if bound > 0 {
			most = min(most, bound)
		}
	}
	return most + 2*utf8.UTFMax
}

func (b budget) allows(s size) bool {
	return s.chars <= b.mostChars() && within(s.bytes, b.bytes) && within(s.lines, b.lines) &&
		within(s.json, b.json) && within(s.tokens(), b.tokens)
}

func within(n, bound int) bool { return bound <= 0 || n <= bound }

// cleanEnd moves a cut back to the end of a line, unless the line that it
// falls in is most of the passage, as in minified JSON.
func cleanEnd(data []byte) []byte {
	if start := lineStart(data, len(data)); start >= len(data)-start {
		return slices.Clip(data[:start])
	}
	// Cutting "</filename>" short can leave a tag that was not there before.
	if tag, _ := indexTag(data, 0); tag >= 0 {
		data = data[:tag]
	}
	return slices.Clip(data)
}

// size measures a text, one character at a time.
type size struct {
	bytes, chars, lines, json int
	cost                      int // in hundredths of a token
	last                      rune
}

func measure(text []byte) size { return size{}.plus(text, len(text)) }

// plus also counts the characters that start in the next n bytes of the text.
func (s size) plus(text []byte, n int) size {
	start, end := s.bytes, min(s.bytes+n, len(text))
	if start >= end {
		return s
	}
	if s.chars == 0 || s.last == '\n' {
		s.lines++
	}
	for s.bytes < end {
		if s.last|rune(text[s.bytes]) < utf8.RuneSelf {
			s.addASCII(text[s.bytes:min(end, s.bytes+longestASCIIRun)])
			continue
		}
		r, width := utf8.DecodeRune(text[s.bytes:])
		s.bytes, s.chars, s.json, s.cost, s.last = s.bytes+width, s.chars+1, s.json+jsonSize(r), s.cost+tokenCost(s.last, r), r
	}
	s.lines += bytes.Count(text[start:s.bytes-1], []byte{'\n'})
	return s
}

// addASCII counts the ASCII that a text starts with, after an ASCII character.
func (s *size) addASCII(text []byte) {
	pairs, last, sum, n := asciiPairs(), byte(s.last), uint32(0), 0
	for ; n < len(text) && text[n] < utf8.RuneSelf; n++ {
		sum += pairs[last&0x7F][text[n]&0x7F]
		last = text[n]
	}
	s.bytes, s.chars, s.json, s.cost, s.last = s.bytes+n, s.chars+n, s.json+int(sum>>costBits), s.cost+int(sum%(1<<costBits)), rune(last)
}

// A pair's size in JSON stands above its cost, so that one addition counts both.
// Neither sum overflows in a run of this length.
const costBits, longestASCIIRun = 20, 512

// asciiPairs holds what an ASCII character takes after each other one.
var asciiPairs = sync.OnceValue(func() *[utf8.RuneSelf][utf8.RuneSelf]uint32 {
	pairs := new([utf8.RuneSelf][utf8.RuneSelf]uint32)
	for last := range rune(utf8.RuneSelf) {
		for r := range rune(utf8.RuneSelf) {
			pairs[last][r] = uint32(jsonSize(r)<<costBits | tokenCost(last, r))
		}
	}
	return pairs
})

func (s size) tokens() int { return (s.cost + token - 1) / token }

// jsonSize is the most that a backend's JSON encoder spends on a character:
// Go's escapes <, > and &, and Python's everything outside ASCII.
func jsonSize(r rune) int {
	switch {
	case r == '\n', r == '\r', r == '\t', r == '"', r == '\\':
		return len(`\n`)
	case r > 0xFFFF:
		return len(`\ud83d\ude00`)
	case r < ' ', r > '~', r == '<', r == '>', r == '&':
		return len(`\u003c`)
	}
	return 1
}

// Package wordf1 scores extracted text by the words that it shares with a
// reference, whatever their order. Tests and benchmarks use it.
package wordf1

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// Score is the F1 of the two texts' words as multisets: 1 when they have the
// same words, and 0 when they share none.
func Score(text, reference string) float64 {
	got, want := Words(text), Words(reference)
	unmatched := make(map[string]int)
	for _, word := range want {
		unmatched[word]++
	}
	shared := 0
	for _, word := range got {
		if unmatched[word] > 0 {
			unmatched[word]--
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(got)+len(want), 1))
}

// Words splits a text into runs of word characters, after NFKC, lower case and
// joining words that are hyphenated at a line's end. Each Chinese or Japanese
// character is a word.
func Words(text string) []string {
	text = strings.ToLower(norm.NFKC.String(text))
	return word().FindAllString(strings.ReplaceAll(text, "-\n", ""), -1)
}

var word = sync.OnceValue(func() *regexp.Regexp {
	const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}`
	return regexp.MustCompile(`[` + unspaced + `]|(?:[^` + unspaced + `\PL]|[\pN_])+`)
})

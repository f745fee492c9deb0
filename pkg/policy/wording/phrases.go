package wording

import (
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/media"
)

// Remark sets sentences apart from a file's content and a user's words.
func Remark(sentences ...string) string { return "[" + Join(sentences...) + "]" }

// Join puts a space between the sentences that are not empty.
func Join(sentences ...string) string {
	var b strings.Builder
	size := len(sentences)
	for _, sentence := range sentences {
		size += len(sentence)
	}
	b.Grow(size)
	for _, sentence := range sentences {
		if sentence != "" && b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(sentence)
	}
	return b.String()
}

// List gives "a, b and c".
func List[S ~string](names []S) string {
	var b strings.Builder
	for i, name := range names {
		switch {
		case i > 0 && i == len(names)-1:
			b.WriteString(" and ")
		case i > 0:
			b.WriteString(", ")
		}
		b.WriteString(string(name))
	}
	return b.String()
}

// Count gives "1 page" or "2 pages".
func Count(n int, noun string) string { return strconv.Itoa(n) + " " + media.Plural(n, noun) }

// Span gives "pages 3-5 of 12".
func Span(noun string, r media.Range, total int) string {
	return media.Plural(r.Len(), noun) + " " + r.String() + " of " + strconv.Itoa(total)
}

// PageList gives "pages 1-3, 7 and 9", or the start of a long list and a count.
func PageList(numbers []int) string { return numbered("page", numbers) }

func numbered(noun string, numbers []int) string {
	const mostNamed = 10
	var names []string
	rest := len(numbers)
	for _, r := range media.Runs(numbers, len(numbers)) {
		if len(names) == mostNamed {
			names = append(names, strconv.Itoa(rest)+" more")
			break
		}
		names, rest = append(names, r.String()), rest-r.Len()
	}
	return media.Plural(len(numbers), noun) + " " + List(names)
}

func pixels(width, height int) string { return strconv.Itoa(width) + "x" + strconv.Itoa(height) }

func ordinal(n int) string {
	suffix := "th"
	if last := n % 10; n%100/10 != 1 && 1 <= last && last <= 3 {
		suffix = [...]string{"st", "nd", "rd"}[last-1]
	}
	return strconv.Itoa(n) + suffix
}

package policy

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/attache/attache/pkg/media"
)

// Clauses that follow "because", or stand where one would.
const (
	whyNoRoom   = "this request has run out of room"
	whyTextOnly = "this request is limited to text"
	whyMissing  = "it was deleted, has expired or does not exist"
	whyLong     = "the file is long"
	whyAsked    = "that is what was asked for"
	whyUnread   = "files are read on demand"
)

// The most characters that are repeated of a name, and of anything else that
// comes from a file or a model.
const (
	nameChars   = 120
	clauseChars = 400
)

// line makes foreign text short, and leaves nothing in it that is invisible or
// starts a new line.
func line(text string, most int) string {
	text = strings.Map(func(r rune) rune {
		if most--; most < 0 {
			return -1
		}
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
	if most < 0 {
		text += "…"
	}
	return text
}

// clause makes foreign text safe inside a sentence: it cannot open a tag, or
// close the brackets around a remark.
func clause(text string) string {
	return strings.TrimRight(strings.Map(func(r rune) rune {
		switch r {
		case '<', '[':
			return '('
		case '>', ']':
			return ')'
		}
		return r
	}, line(text, clauseChars)), ". ")
}

// quote makes a name safe between quotation marks, in a tag or a remark.
func quote(name string) string {
	name = line(name, nameChars)
	for _, escape := range [...][2]string{{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {`"`, "&quot;"}} {
		name = strings.ReplaceAll(name, escape[0], escape[1])
	}
	return `"` + name + `"`
}

// literal writes a JSON string that a model can pass back exactly, with escapes
// for whatever could open a tag, start a line or hide.
func literal(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '"', r == '\\':
			b.WriteString(`\` + string(r))
		case r == '<', r == '>', !unicode.IsGraphic(r):
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&b, `\u%04x`, unit)
			}
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}

// remark sets sentences apart from a file's content and a user's words.
func remark(sentences ...string) string { return "[" + join(sentences...) + "]" }

// join puts a space between the sentences that are not empty.
func join(sentences ...string) string {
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

// list gives "a, b and c".
func list[S ~string](names []S) string {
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

// count gives "1 page" or "2 pages".
func count(n int, noun string) string { return strconv.Itoa(n) + " " + plural(n, noun) }

func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// span gives "pages 3-5 of 12".
func span(noun string, r media.Range, total int) string {
	return plural(r.Len(), noun) + " " + r.String() + " of " + strconv.Itoa(total)
}

// runs groups ascending page numbers into ranges of at most longest pages.
func runs(numbers []int, longest int) []media.Range {
	var ranges []media.Range
	for _, n := range numbers {
		if last := len(ranges) - 1; last >= 0 && ranges[last].Last == n-1 && ranges[last].Len() < longest {
			ranges[last].Last = n
		} else {
			ranges = append(ranges, media.Range{First: n, Last: n})
		}
	}
	return ranges
}

// pageList gives "pages 1-3, 7 and 9", or the start of a long list and a count.
func pageList(numbers []int) string {
	const mostNamed = 10
	var names []string
	rest := len(numbers)
	for _, r := range runs(numbers, len(numbers)) {
		if len(names) == mostNamed {
			names = append(names, strconv.Itoa(rest)+" more")
			break
		}
		names, rest = append(names, r.String()), rest-r.Len()
	}
	return plural(len(numbers), "page") + " " + list(names)
}

func pixels(width, height int) string { return strconv.Itoa(width) + "x" + strconv.Itoa(height) }

func ordinal(n int) string {
	suffix := "th"
	if last := n % 10; n%100/10 != 1 && 1 <= last && last <= 3 {
		suffix = [...]string{"st", "nd", "rd"}[last-1]
	}
	return strconv.Itoa(n) + suffix
}

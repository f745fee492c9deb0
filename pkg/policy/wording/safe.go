package wording

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// The most characters that are repeated of a name, and of anything else that
// comes from a file or a model.
const (
	nameChars   = 120
	clauseChars = 400
)

// line shortens text from a file or a model, and replaces each character that is
// invisible or starts a new line.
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

// FileName makes a name safe for a provider's file name field.
func FileName(name string) string { return unbracket(line(name, nameChars)) }

// clause makes text from a file or a model safe inside a sentence: it cannot
// open a tag, or close the brackets around a remark.
func clause(text string) string { return strings.TrimRight(unbracket(line(text, clauseChars)), ". ") }

// What could pass for the start or the end of a tag or a remark.
const opening, closing = "<[＜［⟦", ">]＞］⟧"

func unbracket(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune(opening, r):
			return '('
		case strings.ContainsRune(closing, r):
			return ')'
		}
		return r
	}, text)
}

// quote makes a name safe between quotation marks, in a tag or a remark.
func quote(name string) string { return quoteUpTo(name, nameChars) }

func quoteUpTo(name string, most int) string {
	var b strings.Builder
	for _, r := range line(name, most) {
		switch i := strings.IndexRune(`&<>"`, r); {
		case i >= 0:
			b.WriteString([...]string{"&amp;", "&lt;", "&gt;", "&quot;"}[i])
		case strings.ContainsRune(opening+closing, r):
			fmt.Fprintf(&b, "&#%d;", r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}

// literal writes a JSON string that a model can pass back exactly, with escapes
// for whatever could open a tag or a remark, start a line or hide.
func literal(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '"', r == '\\':
			b.WriteString(`\` + string(r))
		case strings.ContainsRune(opening+closing, r), !unicode.IsGraphic(r):
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&b, `\u%04x`, unit)
			}
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}

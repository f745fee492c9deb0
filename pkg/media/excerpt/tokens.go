package excerpt

import (
	"unicode"
	"unicode/utf8"
)

// token is the cost of one token.
const token = 100

// tokenCost estimates what a character adds to a text, given the one before.
func tokenCost(last, r rune) int {
	switch {
	case r >= utf8.RuneSelf:
		return (utf8.RuneLen(r) - 1) * token
	case unicode.IsLower(r) && unicode.IsLetter(last):
		return 20
	case r == ' ':
		return 10
	}
	return token
}

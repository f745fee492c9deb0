package excerpt

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The estimate keeps requests inside a context window, so it errs high. Its
// costs were fitted to the largest count from five public tokenizers (OpenAI's
// cl100k and o200k, Claude 2's, Llama 3's and Mistral's Tekken) on the Universal
// Declaration of Human Rights in some 500 languages, in both cases. English comes
// out over a third high, which leaves room for tokenizers that are not public.

// Measure estimates the tokens in a text, and bounds the bytes that it takes
// inside a JSON string.
func Measure(text string) (tokens, jsonBytes int) {
	s := measure([]byte(text))
	return s.tokens(), s.json
}

// token is the cost of one token.
const token = 100

// tokenCost estimates what a character adds to a text, given the one before.
func tokenCost(last, r rune) int {
	switch {
	case isLetter(r):
		return letterCost(last, r) + splitCost(last, r)
	case r >= utf8.RuneSelf:
		return foreignCost(last, r)
	case r == ' ' && last == ' ':
		return 9
	case r == ' ' && isLetter(last) && strings.ContainsRune("aiou", lower(last)):
		return 75 + splitCost(last, r) // few English words end in these letters
	case r == ' ':
		return 0
	case '0' <= r && r <= '9' && last == ' ':
		return 2 * token // a space joins a word, but never a number
	case '0' <= r && r <= '9':
		return token // Qwen and Gemma take digits one at a time
	case r == '\t':
		return token // two tabs before a table's cell are two tokens
	case r == last && r > '\t':
		return token / 2 // a rule, or indentation
	}
	return token
}

// letterCost is low inside an English word. Other languages, identifiers and
// base64 split into more tokens, and are told by their rarer pairs of letters.
func letterCost(last, r rune) int {
	switch {
	case last == ' ':
		return 76
	case !isLetter(last), isUpper(r) && !isUpper(last), !isCommonPair(lower(last), lower(r)):
		return token
	case isUpper(r):
		return 40
	}
	return 8
}

// splitPairs are rare in English, and common in the languages whose words
// tokenizers split most finely, such as Dutch, Latin and Quechua.
var splitPairs = [...]string{
	'a': "aehjmq", 'b': "h", 'e': "jo", 'g': "t", 'h': "p", 'i': "jqy ", 'j': "ei", 'k': "kou", 'n': "qr",
	'o': "q", 'p': "kw", 'r': "b", 's': "q", 't': "p", 'u': "eiu", 'y': "ao", 'z': "",
}

func splitCost(last, r rune) int {
	if isLetter(last) && strings.ContainsRune(splitPairs[lower(last)], lower(r)) {
		return 80
	}
	return 0
}

// commonAfter lists the 150 commonest pairs of letters in English.
var commonAfter = [...]string{
	'a': "bcdgilmnprst", 'b': "ely", 'c': "aehiot", 'd': "aeio", 'e': "acdeilmnprstvxy", 'f': "aeilor",
	'g': "ehr", 'h': "aeiot", 'i': "acdefglmnorstv", 'k': "e", 'l': "adeiloy", 'm': "aeiop",
	'n': "acdegiost", 'o': "dflmnprstuvw", 'p': "aeilor", 'q': "u", 'r': "aceikmost", 's': "aeiopstu",
	't': "aehiorsu", 'u': "celnrst", 'v': "aei", 'w': "aehio", 'y': "o", 'z': "",
}

func isCommonPair(first, second rune) bool {
	return strings.IndexByte(commonAfter[first], byte(second)) >= 0
}

// foreignCost is for a character outside ASCII. Unless tokenizers know its
// script, each of its bytes is a token, and so is a space before it.
func foreignCost(last, r rune) int {
	cost, known := scriptCost(r)
	space := 20
	if !known {
		cost, space = utf8.RuneLen(r)*token, token
		if unicode.IsLetter(r) {
			cost += 10 // A tokenizer may first take a letter apart.
		}
	}
	if last == ' ' {
		return space + cost
	}
	return cost
}

func scriptCost(r rune) (cost int, known bool) {
	switch {
	case r >= firstHan && r <= lastHan:
		return hanCost(r), true
	case r == 'ъ': // rare in Russian, and in every few words of the Caucasus
		return 190, true
	case r >= 'а' && r <= 'я':
		return 82, true
	case r >= 'А' && r <= 'Я':
		return 150, true
	case r >= 0x00C0 && r < 0x0180: // accented Latin
		return 190, true
	case r >= 0x0370 && r < 0x0400: // Greek
		return 150, unicode.IsLower(r)
	case r >= 0x05D0 && r < 0x05F0, r >= 0x0620 && r < 0x0650: // the letters of Hebrew and Arabic
		return 125, true
	case r >= 0x0900 && r < 0x0980: // Devanagari
		return 170, true
	case r >= 0x0980 && r < 0x0A00, r >= 0x0B80 && r < 0x0C00, r >= 0x0E00 && r < 0x0E80: // Bengali, Tamil, Thai
		return 220, true
	case r >= 0x1EA0 && r < 0x1F00: // Vietnamese
		return 190, unicode.IsLower(r)
	case r >= 0x2010 && r < 0x2030: // dashes, quotation marks
		return 160, true
	case r >= 0x3000 && r < 0x3100: // CJK punctuation, kana
		return 120, true
	case r >= 0xAC00 && r < 0xD800, r >= 0xFF00 && r < 0xFF60: // Hangul, full width
		return 180, true
	}
	return 0, false
}

func isLetter(r rune) bool { return 'a' <= lower(r) && lower(r) <= 'z' }
func isUpper(r rune) bool  { return 'A' <= r && r <= 'Z' }

// lower is right only for ASCII letters.
func lower(r rune) rune { return r | 0x20 }

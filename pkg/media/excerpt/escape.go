package excerpt

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media/internal/ascii"
)

// What a model could take for "<" and for "/".
const openers, slashes = "<＜﹤‹〈〈⟨˂ᐸ❮", `/／∕⁄⧸\`

const escapedOpener = "&lt;"

// escape writes "&lt;" for whatever starts a <document> or <file> tag, and
// changes nothing else. It returns text itself if there is none.
func escape(text []byte) []byte {
	tag, width := indexTag(text, 0)
	if tag < 0 {
		return text
	}
	escaped := make([]byte, 0, len(text)+64)
	done := 0
	for ; tag >= 0; tag, width = indexTag(text, done) {
		escaped = append(append(escaped, text[done:tag]...), escapedOpener...)
		done = tag + width
	}
	return append(escaped, text[done:]...)
}

// unescapedLen is given a text and the start of its escaped form. It returns how many
// bytes of the text that start covers, and how many bytes at its end are an incomplete
// escape.
func unescapedLen(text, escaped []byte) (n, leftOver int) {
	for len(escaped) > 0 {
		_, width := utf8.DecodeRune(text[n:])
		if bytes.HasPrefix(escaped, text[n:n+width]) {
			escaped = escaped[width:]
		} else if rest, whole := bytes.CutPrefix(escaped, []byte(escapedOpener)); whole {
			escaped = rest
		} else {
			break
		}
		n += width
	}
	return n, len(escaped)
}

// indexTag returns where the first tag at or after an offset starts, or -1, and
// the width of its first character.
func indexTag(text []byte, offset int) (at, width int) {
	// The text before plainEnd is printable ASCII, whose only opener is "<".
	for at, plainEnd := offset, offset; at < len(text); at += width {
		if at >= plainEnd && text[at] < utf8.RuneSelf {
			plainEnd = at + ascii.Printable(text[at:min(at+1024, len(text))])
		}
		if at < plainEnd && text[at] != '<' {
			if width = bytes.IndexByte(text[at:plainEnd], '<'); width < 0 {
				width = plainEnd - at
			}
			continue
		}
		var r rune
		r, width = utf8.DecodeRune(text[at:])
		if after := text[at+width:]; strings.ContainsRune(openers, r) && startsTag(after) && !isTypeArgument(text[:at], after) {
			return at, width
		}
	}
	return -1, 0
}

// startsTag reports whether a model could take what follows a "<" for one of
// our tags, opening or closing, in any letter case and however it is spaced.
func startsTag(text []byte) bool {
	// Nearly every tag of a page ends here, at its first letter.
	if name := bytes.TrimPrefix(text, []byte("/")); len(name) > 0 && isLetter(rune(name[0])) && name[0]|0x20 != 'd' && name[0]|0x20 != 'f' {
		return false
	}
	text = bytes.TrimLeftFunc(text, func(r rune) bool { return strings.ContainsRune(slashes, r) || isInvisible(r) })
	if rest, ligature := bytes.CutPrefix(text, []byte("ﬁ")); ligature {
		return startsWithName(rest, "le")
	}
	return startsWithName(text, "document") || startsWithName(text, "file")
}

// startsWithName lets any letter of another script stand for a letter of the tag's name,
// as Cyrillic "е" does for "e", unless the whole word is of such letters.
func startsWithName(text []byte, name string) bool {
	latin := false
	for _, want := range name {
		text = bytes.TrimLeftFunc(text, isInvisible)
		r, width := utf8.DecodeRune(text)
		if unicode.ToLower(r) != want && (width <= 1 || !unicode.In(r, unicode.L, unicode.So, unicode.Nl)) {
			return false
		}
		latin, text = latin || unicode.In(r, unicode.Latin, unicode.Common), text[width:]
	}
	return latin && (len(text) == 0 || !continuesName(text[0]))
}

// isTypeArgument spares List<File> and Vec<Document> in source code. Neither
// can close a tag, or pass for an opening one, which always has a name.
func isTypeArgument(before, after []byte) bool {
	return len(before) > 0 && isAlphanumeric(before[len(before)-1]) &&
		(bytes.HasPrefix(after, []byte("File>")) || bytes.HasPrefix(after, []byte("Document>")))
}

func continuesName(c byte) bool {
	return isAlphanumeric(c) || c == '_' || c == '-' || c == '.' || c == ':'
}

func isAlphanumeric(c byte) bool { return isLetter(rune(c)) || '0' <= c && c <= '9' }

// isInvisible is true of what takes no place of its own, or shows as a blank.
func isInvisible(r rune) bool {
	const blankBraille = 0x2800
	return unicode.IsSpace(r) || unicode.IsControl(r) || r == blankBraille ||
		r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Co, unicode.Mn, unicode.Me, unicode.Other_Default_Ignorable_Code_Point)
}

func isBlank(text []byte) bool { return len(bytes.TrimLeftFunc(text, isInvisible)) == 0 }

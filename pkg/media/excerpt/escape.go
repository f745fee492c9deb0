package excerpt

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// escape writes "&lt;" for each "<" that starts a <document> or <file> tag,
// and changes nothing else. It returns text itself if there is none.
func escape(text []byte) []byte {
	tag := indexTag(text, 0)
	if tag < 0 {
		return text
	}
	escaped := make([]byte, 0, len(text)+64)
	done := 0
	for ; tag >= 0; tag = indexTag(text, done) {
		escaped = append(append(escaped, text[done:tag]...), "&lt;"...)
		done = tag + 1
	}
	return append(escaped, text[done:]...)
}

// indexTag returns where the first tag at or after an offset starts, or -1.
func indexTag(text []byte, offset int) int {
	for {
		i := bytes.IndexByte(text[offset:], '<')
		if i < 0 {
			return -1
		}
		before, after := text[:offset+i], text[offset+i+1:]
		if startsTag(after) && !isTypeArgument(before, after) {
			return len(before)
		}
		offset += i + 1
	}
}

// startsTag reports whether a model could take what follows a "<" for one of
// our tags, opening or closing, in any letter case and however it is spaced.
func startsTag(text []byte) bool {
	text = bytes.TrimLeftFunc(text, func(r rune) bool { return r == '/' || isInvisible(r) })
	return startsWithName(text, "document") || startsWithName(text, "file")
}

func startsWithName(text []byte, name string) bool {
	for _, want := range name {
		text = bytes.TrimLeftFunc(text, isInvisible)
		r, width := utf8.DecodeRune(text)
		if unicode.ToLower(r) != want {
			return false
		}
		text = text[width:]
	}
	return len(text) == 0 || !continuesName(text[0])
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

func isInvisible(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r)
}

func isBlank(text []byte) bool { return len(bytes.TrimLeftFunc(text, isInvisible)) == 0 }

package text

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/wlynxg/chardet"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/charset"
)

// markedEncoding gives the label that a byte order mark declares, or "".
func markedEncoding(data []byte) string {
	for _, m := range [...]struct{ mark, label string }{
		{"\xFF\xFE\x00\x00", "utf-32le"}, {"\x00\x00\xFE\xFF", "utf-32be"},
		{"\xFF\xFE", "utf-16le"}, {"\xFE\xFF", "utf-16be"}, {"\xEF\xBB\xBF", "utf-8"},
	} {
		if bytes.HasPrefix(data, []byte(m.mark)) {
			return m.label
		}
	}
	return ""
}

// guessEncoding leaves to the detector whatever is not Unicode.
func guessEncoding(data []byte) charset.Encoding {
	label, wide := media.UnmarkedUTF16(data)
	switch {
	case wide:
	case isUTF8(data):
		label = "utf-8"
	default:
		// The detector takes 0.2 s a megabyte, and learns nothing from ASCII.
		const before, most = 16, 64 << 10
		start := max(0, slices.IndexFunc(data, func(b byte) bool { return b >= utf8.RuneSelf })-before)
		label = chardet.Detect(data[start:min(start+most, len(data))]).Charset
	}
	enc, ok := charset.Lookup(label)
	if !ok {
		enc, _ = charset.Lookup("windows-1252")
	}
	return enc
}

// isUTF8 lets one character in ten be damaged, as in a log that was cut and joined. Text in
// another encoding is never that close to valid UTF-8.
func isUTF8(data []byte) bool {
	if utf8.Valid(data) {
		return true
	}
	var sound, damaged int
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if data = data[size:]; size > 1 {
			sound++
		} else if r == utf8.RuneError {
			damaged++
		}
	}
	return sound >= 9*damaged
}

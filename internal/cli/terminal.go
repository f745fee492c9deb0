package cli

import (
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// safeLine spells out whatever a terminal would act on instead of showing, so
// that a file's name or content can neither move the cursor nor fake a line.
func safeLine(s string) string {
	var b strings.Builder
	for _, r := range s {
		if isTerminalControl(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// safeText is safeLine for text that keeps its line breaks and tabs.
func safeText(s string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		if r == '\n' || r == '\t' {
			b.WriteRune(r)
		} else {
			b.WriteString(safeLine(string(r)))
		}
	}
	return b.String()
}

// isTerminalControl includes the characters that reorder text, which can
// disguise a file's extension.
func isTerminalControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) || '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

// printJSON writes v as one line.
func printJSON(w io.Writer, v any) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}

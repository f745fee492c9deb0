package cli

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"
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

// isTerminalControl includes the characters that separate or reorder text,
// which can disguise a file's extension.
func isTerminalControl(r rune) bool {
	return unicode.IsControl(r) || '\u2028' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

// warn writes one line to standard error.
func warn(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.ErrOrStderr(), "attache:", safeLine(fmt.Sprintf(format, args...)))
}

// printJSON writes v as one line. It escapes the controls that JSON allows too.
func printJSON(w io.Writer, v any) error {
	rest, err := jsonv2.Marshal(v, json.DefaultOptionsV1(), jsontext.EscapeForHTML(false))
	if err != nil {
		return err
	}
	out := make([]byte, 0, len(rest)+1)
	for i := bytes.IndexFunc(rest, isTerminalControl); i >= 0; i = bytes.IndexFunc(rest, isTerminalControl) {
		r, size := utf8.DecodeRune(rest[i:])
		out = fmt.Appendf(out, `%s\u%04x`, rest[:i], r)
		rest = rest[i+size:]
	}
	_, err = w.Write(append(append(out, rest...), '\n'))
	return err
}

func printJSONLines[T any](w io.Writer, values []T) error {
	for _, v := range values {
		if err := printJSON(w, v); err != nil {
			return err
		}
	}
	return nil
}

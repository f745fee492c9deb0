package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media/internal/ascii"
)

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

func oneLine(s string) string { return strings.Join(strings.Fields(clean(s)), " ") }

// joinLines puts sep in place of each run of line breaks.
func joinLines(s, sep string) string {
	if s = strings.TrimSpace(clean(s)); !strings.Contains(s, "\n") {
		return s
	}
	var joined strings.Builder
	for line := range strings.Lines(s) {
		if line = strings.TrimSpace(line); line != "" {
			joined.WriteString(sep)
			joined.WriteString(line)
		}
	}
	return joined.String()[len(sep):]
}

// clean makes s valid UTF-8, with no control codes and one kind of line break.
// A no-break space, which takes a token of its own, becomes a space.
func clean(s string) string {
	const noBreakSpace, softHyphen = '\u00A0', '\u00AD'
	if isClean(s) {
		return s
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r <= '~', r == '\t':
			return r
		case r >= '\n' && r <= '\r', r == '\u0085', r == '\u2028', r == '\u2029':
			return '\n'
		case r == noBreakSpace:
			return ' '
		case unicode.IsControl(r), r == softHyphen:
			return -1
		}
		return r
	}, s)
}

// isClean is a quick test, which nearly all text passes.
func isClean(s string) bool {
	for i := 0; i < len(s); i++ {
		switch b := s[i]; {
		case b-' ' <= '~'-' ':
			i += ascii.Printable(s[i+1:])
		case b == '\n', b == '\t':
		case b < utf8.RuneSelf, b == 0xC2: // control codes, the no-break space and the soft hyphen
			return false
		case b == 0xE2 && (strings.HasPrefix(s[i:], "\u2028") || strings.HasPrefix(s[i:], "\u2029")):
			return false
		}
	}
	return utf8.ValidString(s)
}

// tighten drops the spaces that cost a token and say nothing: the second of two
// between words, and those beside a tab. Indentation and wider gaps stay, since
// they may be code or columns.
func tighten(line string) string {
	words := strings.TrimLeft(line, " \t")
	if !strings.Contains(words, "  ") && !strings.Contains(words, "\t") {
		return line
	}
	var tight strings.Builder
	tight.Grow(len(line))
	tight.WriteString(line[:len(line)-len(words)])
	for more := true; more; {
		var part string
		part, words, more = strings.Cut(words, "\t")
		for part = strings.Trim(part, " "); part != ""; {
			before, after, _ := strings.Cut(part, "  ")
			rest := strings.TrimLeft(after, " ")
			if after != "" && rest == after {
				tight.WriteString(part[:len(before)+1])
			} else {
				tight.WriteString(part[:len(part)-len(rest)])
			}
			part = rest
		}
		if more {
			tight.WriteByte('\t')
		}
	}
	return tight.String()
}

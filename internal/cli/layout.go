package cli

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"
)

// look is how text is laid out for one output.
type look struct {
	width  int
	styled bool
}

func lookOf(w io.Writer) look {
	const narrowest, widest = 40, 120
	if !isTerminal(w) {
		return look{width: widest}
	}
	width, _, _ := term.GetSize(int(w.(*os.File).Fd()))
	if width < narrowest {
		width = 80
	}
	return look{width: min(width, widest), styled: os.Getenv("NO_COLOR") == ""}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (l look) bold(s string) string { return l.style("1", s) }
func (l look) dim(s string) string  { return l.style("2", s) }

func (l look) style(code, s string) string {
	if !l.styled {
		return s
	}
	return "\x1b[" + code + "m" + s + "\x1b[0m"
}

// wrap breaks a line into rows of at most width characters, at a space if it can.
func wrap(line string, width int) []string {
	var rows []string
	for line != "" {
		row := firstRunes(line, width)
		if space := strings.LastIndexByte(firstRunes(line, width+1), ' '); len(row) < len(line) && space > 0 {
			row = line[:space]
		}
		rows = append(rows, row)
		line = strings.TrimLeft(line[len(row):], " ")
	}
	return rows
}

// clip cuts s to at most width characters, and shows that it did.
func clip(s string, width int) string {
	if len(firstRunes(s, width)) == len(s) {
		return s
	}
	return firstRunes(s, width-1) + "…"
}

func firstRunes(s string, n int) string {
	end := 0
	for ; n > 0 && end < len(s); n-- {
		_, size := utf8.DecodeRuneInString(s[end:])
		end += size
	}
	return s[:end]
}

// thousands writes a count with commas.
func thousands(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

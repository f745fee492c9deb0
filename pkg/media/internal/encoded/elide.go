package encoded

import (
	"bytes"
	"sync"

	"github.com/attache/attache/pkg/media"
)

const (
	// A shorter run may be a key or an id that someone asks about.
	shortestRun = 256
	// Programs wrap base64 at 60 to 76 characters, and never at fewer than this.
	narrowestLine = 40
)

// Elide puts a short note in place of each long run of base64, whether that is on
// one line or wrapped. Base64 costs a model many tokens, and tells it nothing.
// Elide returns text itself if there is no such run.
func Elide(text []byte) []byte {
	var out []byte
	copied, isDigit := 0, digits()
	for at := 0; at+shortestRun <= len(text); {
		// A run starts with narrowestLine characters of base64 in a row. Looking back from
		// the end of that window for any other character skips most ordinary text.
		back := at + narrowestLine - 1
		for back >= at && (isDigit[text[back]] || text[back] == '\\' || text[back] == '%') {
			back--
		}
		if back >= at {
			at = back + 1
			continue
		}
		end := runEnd(text, at)
		if end-at >= shortestRun {
			// Keep the name in "name=value".
			at += bytes.LastIndexByte(text[at:at+narrowestLine], '=') + 1
			if isBase64(text[at:end]) {
				out = append(out, text[copied:at]...)
				out = append(out, "[base64 left out: "+media.FormatSize(int64(end-at))+"]"...)
				copied = end
			}
		}
		at = max(end, at+1)
	}
	if out == nil {
		return text
	}
	return append(out, text[copied:]...)
}

// runEnd follows a run over its lines. All but the first and last must be equally
// wide, which tells base64 from a list of names.
func runEnd(text []byte, start int) int {
	end := lineEnd(text, start)
	if end-start < narrowestLine {
		return end
	}
	for width := 0; ; {
		next := afterWrap(text, end)
		if next == end {
			return end
		}
		line := text[next:lineEnd(text, next)]
		switch {
		case len(line) >= narrowestLine && (width == 0 || len(line) == width):
			end, width = next+len(line), len(line)
		case len(line) > 0 && len(line) < width && line[0] != '-' && (len(line)%4 == 0 || line[len(line)-1] == '='):
			return next + len(line)
		default:
			return end
		}
	}
}

// digits marks both alphabets of base64, and its padding. Comparisons in its
// place would be mispredicted on every other character.
var digits = sync.OnceValue(func() (is *[256]bool) {
	is = new([256]bool)
	for _, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_=" {
		is[c] = true
	}
	return is
})

// lineEnd passes digits, and the escapes that JSON and URLs have for them.
func lineEnd(text []byte, at int) int {
	for isDigit := digits(); at < len(text); {
		switch c := text[at]; {
		case isDigit[c]:
			at++
		case c == '\\' || c == '%':
			n := prefixLength(text[at:], `\/`, `\u002f`, `\\u002f`, `\u002B`, `\u003d`, "%2F", "%2B", "%3D")
			if n == 0 {
				return at
			}
			at += n
		default:
			return at
		}
	}
	return at
}

// afterWrap passes one line break, with the indentation, quoting and JSON
// punctuation around it. It returns start if there is none.
func afterWrap(text []byte, start int) int {
	at, breaks, escaped := start, 0, 0
	for at < len(text) {
		if n := prefixLength(text[at:], " ", "\t", "\r", `\r`, ">", `"`, ","); n > 0 {
			at += n
		} else if n := prefixLength(text[at:], `\n`, "&#10;"); n > 0 {
			at, escaped = at+n, escaped+1
		} else if text[at] == '\n' {
			at, breaks = at+1, breaks+1
		} else {
			break
		}
	}
	// XML makes a space of a line break in an attribute.
	if max(breaks, escaped) != 1 && string(text[start:at]) != " " {
		return start
	}
	return at
}

func prefixLength(text []byte, prefixes ...string) int {
	for _, prefix := range prefixes {
		if len(text) >= len(prefix) && text[0] == prefix[0] && string(text[:len(prefix)]) == prefix {
			return len(prefix)
		}
	}
	return 0
}

// isBase64 tells base64 from what shares its alphabet and can be read: numbers,
// hashes, and sequences of genes or proteins.
func isBase64(run []byte) bool {
	const zeros = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
	if bytes.Count(run, []byte(zeros))*len(zeros) > len(run)/2 {
		return true
	}
	// These letters are neither hexadecimal digits nor bases, nor in an escape.
	return bytes.ContainsAny(run, "HIJKLMOPQRSVWXYZ") && bytes.ContainsAny(run, "abcdefghijklmopqstvwxyz")
}

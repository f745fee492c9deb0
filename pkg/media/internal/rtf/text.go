package rtf

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/charset"
	"github.com/attache/attache/pkg/media/internal/ascii"
	"github.com/attache/attache/pkg/media/internal/codepage"
	"github.com/attache/attache/pkg/media/internal/markdown"
)

// maxDefinitions is far more fonts or styles than any document has.
const maxDefinitions = 100_000

type font struct {
	// codePage is 0 for a font that follows the document.
	codePage int
	// symbols is the name of a font whose codes are not letters.
	symbols string
}

func (r *reader) readFonts() {
	var (
		number, depth int
		f             font
		name          []byte
	)
	for t := range r.rest() {
		switch {
		case t.is("*"):
			r.skip()
		case t.is("f"):
			number, depth, f, name = t.parameter(), r.depth, font{}, name[:0]
		case t.is("fcharset"):
			f.codePage = codepage.OfCharset(t.parameter())
		case t.is("cpg"):
			f.codePage = cmp.Or(f.codePage, t.parameter())
		case t.kind == text && r.depth == depth && len(name) < 100:
			name = append(name, t.bytes[:min(len(t.bytes), 100)]...)
			if family := firstName(name); family == "Symbol" || strings.Contains(family, "dings") {
				f.symbols = family
			}
		}
		if depth > 0 && len(r.fonts) < maxDefinitions {
			r.fonts[number] = f
		}
	}
}

// gather takes in text, or one escaped byte.
func (r *reader) gather(t token) {
	if t.kind == escaped {
		t.bytes = []byte{byte(t.parameter())}
	}
	for rest := t.bytes; len(rest) > 0; rest = rest[1:] {
		switch b := rest[0]; {
		case t.kind == text && (b == '\r' || b == '\n'):
		case r.toSkip > 0:
			r.toSkip--
		default:
			more := ascii.Printable(rest[1:])
			r.pending, rest = append(r.pending, rest[:1+more]...), rest[more:]
		}
	}
}

// flush adds the pending text, before the state that it belongs to changes.
func (r *reader) flush(s *state) {
	if len(r.pending) > 0 {
		s.add(r.decode(r.pending, r.fonts[s.font]))
		r.pending = r.pending[:0]
	}
}

func (r *reader) decode(text []byte, f font) string {
	if f.symbols != "" {
		var symbols strings.Builder
		for _, code := range text[:min(len(text), r.w.MaxBytes()/8)] {
			symbols.WriteString(markdown.Symbol(f.symbols, rune(code)))
		}
		return symbols.String()
	}
	if !slices.ContainsFunc(text[ascii.Printable(text):], func(b byte) bool { return b >= utf8.RuneSelf }) {
		return string(text)
	}
	decoded, _ := r.decoder(uint16(cmp.Or(f.codePage, r.codePage))).Bytes(text) // what is not valid becomes U+FFFD
	return string(decoded)
}

func (r *reader) decoder(page uint16) *encoding.Decoder {
	if r.decoders[page] == nil {
		found, ok := charset.Lookup(codepage.Label(int(page)))
		if !ok {
			r.w.Warn(media.WarnTextIncomplete, "Some characters are in a code page that cannot be read, and are given as \uFFFD.")
			found.Encoding = unicode.UTF8
		}
		r.decoders[page] = found.NewDecoder()
	}
	return r.decoders[page]
}

// unicode adds the character of a \u, whose number may be negative.
func (r *reader) unicode(number int, s *state) {
	const symbolsPage, highSurrogates, attachment = 0xF0, 0xD800 >> 10, 0xFFFC
	c := rune(number)
	if c < 0 {
		c += 1 << 16
	}
	first := r.surrogate
	r.surrogate, r.toSkip = 0, s.standIn
	switch symbols := r.fonts[s.font].symbols; {
	case c>>10 == highSurrogates:
		r.surrogate = c
	case utf16.IsSurrogate(c):
		s.add(string(utf16.DecodeRune(first, c)))
	case c>>8 == symbolsPage:
		s.add(markdown.Symbol(symbols, c))
	case c != attachment:
		s.add(string(c))
	}
}

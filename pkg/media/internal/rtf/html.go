package rtf

import (
	"bytes"

	"github.com/attache/attache/pkg/media/internal/markdown"
)

// WrapsHTML reports whether Outlook converted the document from HTML, whose tags
// it then keeps among the control words (MS-OXRTFEX).
func WrapsHTML(data []byte) bool { return declares(data, `\fromhtml1`) }

// WrapsText reports whether Outlook converted the document from plain text.
func WrapsText(data []byte) bool { return declares(data, `\fromtext`) }

func declares(data []byte, word string) bool {
	const header = 128
	return bytes.Contains(data[:min(len(data), header)], []byte(word))
}

// UnwrapHTML returns the page that a document wraps, as UTF-8. It writes only
// warnings.
func UnwrapHTML(data []byte, w *markdown.Writer) []byte {
	page := story{w: w, isPlain: true}
	newReader(data, 0, w).unwrap(state{story: &page, standIn: 1}, false)
	return page.characters
}

// unwrap reads the rest of a group. What \htmlrtf switches on is there only for
// readers of Rich Text.
func (r *reader) unwrap(s state, onlyRTF bool) {
	for optional := false; ; {
		t := r.next()
		if t.kind == text || t.kind == escaped {
			if !onlyRTF {
				r.gather(t)
			}
			continue
		}
		r.flush(&s)
		switch {
		case t.kind == end, t.kind == closing:
			return
		case t.kind == opening:
			r.unwrap(s, onlyRTF)
		case t.is("*"):
			optional = true
		case t.is("htmltag"):
			// A tag is in the document's code page, whatever the font.
			optional, onlyRTF, s.font = false, false, -1
		case t.is("fonttbl"):
			r.readFonts()
			return
		case optional, t.is("colortbl"), t.is("stylesheet"), t.is("pntext"), t.is("pict"):
			r.skip()
			return
		case t.is("htmlrtf"):
			onlyRTF = t.parameter() != 0
		case t.is("f"), t.is("uc"), t.is("ansicpg"), t.is("deff"), !onlyRTF && (t.is("u") || special(t.bytes) != ""):
			r.word(t, &s)
		case t.is("par") && !onlyRTF:
			s.add("\n")
		}
	}
}

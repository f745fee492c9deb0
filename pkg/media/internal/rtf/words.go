package rtf

import (
	"cmp"
	"strings"

	"github.com/attache/attache/pkg/media/internal/markdown"
)

// word obeys a control word that is no destination.
func (r *reader) word(t token, s *state) {
	if r.toSkip > 0 {
		r.toSkip--
		return
	}
	switch n := t.parameter(); string(t.bytes) {
	case "u":
		r.unicode(n, s)
	case "uc":
		s.standIn = max(n, 0)
	case "ansicpg":
		if n > 0 {
			r.codePage = n
		}
	case "mac":
		r.codePage = 10000
	case "pc":
		r.codePage = 437
	case "pca":
		r.codePage = 850
	case "deff":
		r.defaultFont, s.font = n, n
	case "f":
		s.font = n
	case "plain":
		s.style, s.font, s.deleted = markdown.Style{Link: s.style.Link}, r.defaultFont, false
	case "strike", "striked":
		s.style.Struck = n != 0
	case "v":
		s.style.Hidden = n != 0
	case "deleted", "mvfrom":
		s.deleted = n != 0
	case "super":
		s.style.Script = markdown.Script(min(max(n, 0), 1))
	case "sub":
		s.style.Script = -markdown.Script(min(max(n, 0), 1))
	case "nosupersub":
		s.style.Script = markdown.Baseline
	case "ftnalt":
		s.isEndnote = true
	default:
		if character := special(t.bytes); character != "" {
			s.add(character)
		} else if !r.paragraphWord(t, s) && !s.tableWord(t) {
			s.shape.word(t)
		}
	}
}

// special gives the character for which a word stands.
func special(name []byte) string {
	switch string(name) {
	case "tab":
		return "\t"
	case "line", "page", "column":
		return "\n"
	case "~":
		return "\u00A0"
	case "emspace", "enspace", "qmspace":
		return " "
	case "_":
		return "-"
	case "emdash":
		return "—"
	case "endash":
		return "–"
	case "bullet":
		return "•"
	case "lquote":
		return "‘"
	case "rquote":
		return "’"
	case "ldblquote":
		return "“"
	case "rdblquote":
		return "”"
	case "zwj":
		return "\u200D"
	case "zwnj":
		return "\u200C"
	case "chpgn":
		return markdown.PageNumber
	}
	return ""
}

func (r *reader) paragraphWord(t token, s *state) bool {
	switch n, p := t.parameter(), &s.paragraph; string(t.bytes) {
	case "par", "sect", "\n", "\r":
		if !s.deleted {
			s.endParagraph(*p)
		}
	case "pard":
		*p = paragraph{}
	case "s":
		p.heading = r.headings[n]
	case "outlinelevel":
		p.heading = headingAt(n)
	case "ls":
		p.listed = n > 0
	case "ilvl":
		p.level = n
	case "intbl", "itap":
		p.inTable = n > 0
	default:
		return false
	}
	return true
}

// headingAt gives the heading of an outline level, of which the tenth is body text.
func headingAt(outline int) int {
	if outline < 0 || outline >= 9 {
		return 0
	}
	return outline + 1
}

func (r *reader) readStyles(s *state) {
	for t := range r.rest() {
		if t.kind != opening || s.isPlain {
			continue
		}
		// The style's words are read once more, to find its number.
		number, words := -1, r.scanner
		for t := range words.rest() {
			if t.is("s") {
				number = t.parameter()
			}
		}
		style := *s
		style.story, style.paragraph = &story{w: r.w, isPlain: true}, paragraph{}
		r.group(&style)
		if number >= 0 && len(r.headings) < maxDefinitions {
			r.headings[number] = cmp.Or(markdown.HeadingLevel(firstName(style.characters)), style.paragraph.heading)
		}
	}
}

// firstName drops the aliases that follow a name in a table, and its semicolon.
func firstName(entry []byte) string {
	name, _, _ := strings.Cut(string(entry), ";")
	name, _, _ = strings.Cut(name, ",")
	return strings.TrimSpace(name)
}

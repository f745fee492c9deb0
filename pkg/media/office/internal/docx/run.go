package docx

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/media/internal/equation"
	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/internal/xmlwalk"
	"github.com/attache/attache/pkg/media/office/internal/ooxml"
)

func (s *story) inlines(x *xmlwalk.Walker) {
	for name := range x.Children() {
		s.inline(x, name)
	}
}

func (s *story) inline(x *xmlwalk.Walker, name string) {
	switch name {
	case "r":
		s.run(x, s.base)
	case "hyperlink":
		s.linked(x, strings.TrimSuffix(s.part.Target(x.Attr(":id"))+"#"+x.Attr("anchor"), "#"))
	case "fldSimple":
		s.linked(x, markdown.FieldLink(x.Attr("instr")))
	case "oMath", "oMathPara":
		s.line.Plain(equation.LaTeX(x))
	case "AlternateContent":
		ooxml.Alternatives(x, s.w, s.inlines)
	default:
		if isWrapper(name) {
			s.inlines(x)
		}
	}
}

func (s *story) linked(x *xmlwalk.Walker, url string) {
	outer := s.link
	s.link = cmp.Or(url, outer)
	s.inlines(x)
	s.link = outer
}

func (s *story) run(x *xmlwalk.Walker, style markdown.Style) {
	for name := range x.Children() {
		switch name {
		case "rPr":
			style = s.styles.readRun(x, style)
		case "t":
			s.add(x.Text(), style)
		case "tab", "ptab":
			s.add("\t", style)
		case "br", "cr":
			s.add("\n", markdown.Style{})
		case "noBreakHyphen":
			s.add("-", style)
		case "sym", "symEx":
			code, _ := strconv.ParseUint(x.Attr("char"), 16, 21)
			s.add(markdown.Symbol(x.Attr("font"), rune(code)), style)
		case "fldChar":
			s.fieldMark(x)
		case "instrText":
			s.instruct(x.Text())
		case "AlternateContent":
			ooxml.Alternatives(x, s.w, func(x *xmlwalk.Walker) { s.run(x, style) })
		default:
			s.object(x, name)
		}
	}
}

// object reads what a run may hold besides characters.
func (s *story) object(x *xmlwalk.Walker, name string) {
	switch name {
	case "footnoteReference":
		s.note(markdown.Footnote, x.Attr("id"))
	case "endnoteReference":
		s.note(markdown.Endnote, x.Attr("id"))
	case "commentReference":
		s.note(markdown.Comment, x.Attr("id"))
	case "ruby":
		// The reading printed above the characters would split their word.
		for range x.Named("rubyBase") {
			s.inlines(x)
		}
	case "drawing", "object", "pict", "contentPart":
		textBox := func(x *xmlwalk.Walker) { s.readStory(s.part, x) }
		(&ooxml.Drawing{Part: s.part, Writer: s.w, Line: s.line, TextBox: textBox}).Read(x)
	}
}

func (s *story) add(text string, style markdown.Style) {
	style.Link = s.link
	for _, f := range s.fields {
		if !f.showing {
			// The text is the result of a field that is nested in this field's instruction.
			return
		}
		style.Link = cmp.Or(f.link, style.Link)
	}
	s.line.Add(text, style)
}

func (s *story) note(kind markdown.NoteKind, id string) {
	s.line.Plain(s.w.Note(kind, s.notes[noteID{kind, id}]))
	delete(s.notes, noteID{kind, id})
}

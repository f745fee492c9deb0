package rtf

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/media/internal/figure"
	"github.com/attache/attache/pkg/media/internal/markdown"
)

// field is an instruction, followed by the result that is shown.
type field struct {
	instruction string
	shown       bool
}

// shape floats beside its paragraph.
type shape struct {
	left, top, right, bottom float64
	// property is the name that the next value belongs to.
	property, description string
	picture               *figure.Picture
}

// object is embedded from another program, and has a picture that stands for it.
type object struct {
	program string
	preview figure.Picture
}

// insertion is [reader.destination] for fields, shapes, objects, pictures and
// equations.
func (r *reader) insertion(t token, s *state) bool {
	switch name := string(t.bytes); {
	case name == "field":
		r.readField(s)
	case name == "fldinst" && s.field != nil:
		s.field.instruction = r.instruction(s)
	case name == "fldrslt" && s.field != nil:
		s.style.Link = cmp.Or(markdown.FieldLink(s.field.instruction), s.style.Link)
		before := r.w.Progress()
		r.group(s)
		s.field.shown = r.w.Progress() != before
	case name == "formfield":
		r.formField(s)
	case name == "shp", name == "shpgrp":
		r.readShape(s)
	case name == "sn" && s.shape != nil:
		s.shape.property = r.plain(s)
	case name == "sv" && s.shape != nil:
		r.shapeValue(s)
	case name == "shptxt", name == "dptxbxtext":
		s.inHand().AnchorAt(s.shape.box(), func() { r.blocks(s, &story{w: r.w}) })
	case name == "object":
		s.object = &object{}
		r.group(s)
		s.mark(r.w.Embedded(s.object.program, s.object.preview))
	case name == "objclass" && s.object != nil:
		s.object.program = r.plain(s)
	case name == "pict":
		r.place(r.picture(s), s)
	case name == "NeXTGraphic": // Apple's, which keeps the file beside the document
		r.skip()
		r.place(figure.Picture{}, s)
	case name == "mmath":
		s.mark(r.equation(s))
	default:
		return false
	}
	return true
}

func (r *reader) readField(s *state) {
	s.field = &field{}
	r.group(s)
	// As in SYMBOL 183 \f "Symbol", which may have no result.
	if arguments, isSymbol := strings.CutPrefix(s.field.instruction, "SYMBOL "); isSymbol && !s.field.shown {
		number, switches, _ := strings.Cut(arguments, " ")
		code, _ := strconv.ParseInt(number, 0, 32)
		_, font, _ := strings.Cut(switches, `"`)
		font, _, _ = strings.Cut(font, `"`)
		s.add(markdown.Symbol(font, rune(code)))
	}
}

// instruction passes on the value of a form's field, which stands inside it.
func (r *reader) instruction(s *state) string {
	words := story{w: r.w, isPlain: true}
	r.blocks(s, &words)
	s.mark(words.choice)
	return strings.TrimSpace(string(words.characters))
}

// formField reads the state of a check box or a drop-down list.
func (r *reader) formField(s *state) {
	const checkBox, asDefault = 1, 25
	var choices []string
	chosen, usual := asDefault, 0
	for t := range r.rest() {
		switch {
		case t.is("fftype") && t.parameter() == checkBox:
			choices = []string{"☐", "☒"}
		case t.is("ffres"):
			chosen = t.parameter()
		case t.is("ffdefres"):
			usual = t.parameter()
		case t.is("ffl") && len(choices) < asDefault:
			choices = append(choices, r.plain(s))
		}
	}
	if chosen == asDefault {
		chosen = usual
	}
	if chosen >= 0 && chosen < len(choices) {
		s.choice = choices[chosen]
		s.mark(s.choice)
	}
}

func (r *reader) readShape(s *state) {
	s.shape = &shape{}
	r.group(s)
	if p := s.shape.picture; p != nil {
		p.Description = cmp.Or(p.Description, s.shape.description)
		if box := s.shape.box(); box.Width > 0 {
			p.Size = figure.Size{Width: box.Width, Height: box.Height}
		}
		s.shape = nil
		r.place(*p, s)
	}
}

func (s *shape) word(t token) {
	if s == nil {
		return
	}
	switch at := float64(t.parameter()) * figure.Twip; string(t.bytes) {
	case "shpleft":
		s.left = at
	case "shptop":
		s.top = at
	case "shpright":
		s.right = at
	case "shpbottom":
		s.bottom = at
	}
}

func (s *shape) box() markdown.Box {
	if s == nil {
		return markdown.Box{}
	}
	return markdown.Box{X: s.left, Y: s.top, Width: s.right - s.left, Height: s.bottom - s.top}
}

func (r *reader) shapeValue(s *state) {
	switch s.shape.property {
	case "wzDescription":
		s.shape.description = r.plain(s)
	case "gtextUNICODE": // WordArt
		text := r.plain(s)
		s.inHand().AnchorAt(s.shape.box(), func() { r.w.Paragraph(text) })
	case "pib", "fillBlip":
		for t := range r.rest() {
			if t.is("pict") {
				s.shape.picture = new(r.picture(s))
			}
		}
	default:
		r.skip()
	}
}

func (r *reader) place(p figure.Picture, s *state) {
	switch {
	case s.deleted || s.isPlain:
	case s.object != nil:
		s.object.preview = p
	default:
		s.mark(r.w.Picture(p))
	}
}

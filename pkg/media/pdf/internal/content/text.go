package content

import (
	"github.com/attache/attache/pkg/media/pdf/internal/font"
	"github.com/attache/attache/pkg/media/pdf/internal/layout"
	"github.com/attache/attache/pkg/media/pdf/internal/object"
)

// text follows where lines of text start. Where they end is not known until
// the fonts have been learnt.
type text struct {
	fonts, properties map[string]object.Value
	line              matrix
	moved             bool   // nothing has been shown since the line started
	marks             []mark // those around the present one
}

// style is how text is set.
type style struct {
	font                                            *font.Font
	size, letterSpacing, wordSpacing, stretch, rise float64
}

// mark is what marked content says of all that is inside it.
type mark struct {
	tag *layout.Tag
	// replacement is the text to be read in place of its glyphs, if there is one.
	replacement *string
}

func (m mark) description() string {
	if m.tag == nil {
		return ""
	}
	return m.tag.Description
}

func (r *Reader) runText(operator object.Token, args operands, t *text, s *state) {
	one, two := args.last(1), args.last(2)
	switch string(operator) {
	case "BT":
		t.line, t.moved = identity, true
	case "Tm":
		t.line, t.moved = args.matrix(), true
	case "TD":
		s.leading = -two.float(1)
		fallthrough
	case "Td":
		t.move(two.float(0), two.float(1))
	case "TL":
		s.leading = one.float(0)
	case "T*":
		t.move(0, -s.leading)
	case "Tc":
		s.letterSpacing = one.float(0)
	case "Tw":
		s.wordSpacing = one.float(0)
	case "Tz":
		s.stretch = one.float(0) / 100
	case "Ts":
		s.rise = one.float(0)
	case "Tf":
		s.font, s.size = r.fonts.Font(t.fonts[two.at(0).Name()]), two.float(1)
		if s.font == nil && r.inAnnotation {
			s.font = r.fonts.Helvetica()
		}
	case `"`:
		s.wordSpacing, s.letterSpacing = args.last(3).float(0), two.float(0)
		fallthrough
	case "'":
		t.move(0, -s.leading)
		fallthrough
	case "Tj", "TJ":
		r.show(one.at(0), t, s)
	case "BMC", "BDC":
		r.openMark(two.at(1), t, s)
	case "EMC":
		if n := len(t.marks) - 1; n >= 0 {
			s.mark, t.marks = t.marks[n], t.marks[:n]
		}
	case "ET", "Tr", "w", "J", "j", "M", "d", "ri", "i", "gs", "W", "W*", "cs", "CS", "sh", "MP", "DP", "BX", "EX", "d0", "d1":
		// These change nothing that is read.
	default:
		r.page.Odd = true
	}
}

func (t *text) move(x, y float64) {
	start := t.line.point(x, y)
	t.line[4], t.line[5], t.moved = start.MinX, start.MinY, true
}

func (r *Reader) openMark(operand object.Token, t *text, s *state) {
	const mostMarks = 256
	t.marks = append(t.marks[max(len(t.marks)-mostMarks, 0):], s.mark)
	if !r.spend(0) {
		return
	}
	properties := r.file.Resolve(operand)
	if !properties.IsDictionary() {
		properties = t.properties[operand.Name()]
	}
	// A form numbers its own marked content apart from the page's.
	if len(r.tags) > 0 && len(r.forms) == 0 {
		if id := properties.Key("MCID"); id.Exists() {
			s.tag = r.tags[id.Int()]
		}
	}
	if s.replacement != nil || !properties.Mentions("/ActualText") {
		return
	}
	if actual := properties.Key("ActualText"); actual.Exists() && r.spend(len(actual.Token)) {
		s.replacement, r.items = new(actual.Text()), r.items+len(actual.Token)
		r.addShow(nil, t, s) // it has a place even if it replaces no glyph
	}
}

// show takes a string, or an array of strings and the shifts between them.
func (r *Reader) show(shown object.Token, t *text, s *state) {
	if t.moved && len(r.tags) > 0 && !r.inAnnotation {
		start := t.line.times(s.matrix)
		r.page.Labels = add(r.page.Labels, layout.Label{X: start[4], Y: start[5], Tag: s.tag})
	}
	if s.font == nil || len(shown) == 0 {
		r.page.Odd = true
		return
	}
	if shown[0] == '[' {
		shown = shown[1:]
	}
	first, shift := len(r.steps), 0.0
	for item, rest := object.Cut(shown); len(item) > 0 && r.glyphs <= maxGlyphs; item, rest = object.Cut(rest) {
		if item[0] != '(' && item[0] != '<' {
			shift += item.Float()
			continue
		}
		r.codes = item.AppendBytes(r.codes[:0])
		for codes := r.codes; len(codes) > 0 && r.countGlyph(); shift = 0 {
			var g *font.Glyph
			g, codes = s.font.Cut(codes)
			r.steps = append(r.steps, step{shift, g})
		}
	}
	if shift != 0 && r.countGlyph() {
		r.steps = append(r.steps, step{shift: shift})
	}
	r.addShow(r.steps[first:], t, s)
	t.moved = false
}

func (r *Reader) addShow(steps []step, t *text, s *state) {
	if len(steps) > 0 || r.countGlyph() {
		r.shows = append(r.shows, show{steps: steps, line: t.line.times(s.matrix), startsLine: t.moved, style: s.style, replacement: s.replacement})
	}
}

// countGlyph reports whether the page may have one more.
func (r *Reader) countGlyph() bool {
	r.glyphs++
	r.page.OverLimit = r.page.OverLimit || r.glyphs > maxGlyphs
	return r.glyphs <= maxGlyphs
}

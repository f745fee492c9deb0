package content

import (
	"cmp"
	"math"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media/pdf/internal/font"
	"github.com/attache/attache/pkg/media/pdf/internal/layout"
)

// show is the text of one operator.
type show struct {
	steps []step
	// line leads from the start of its line to the page's space.
	line       matrix
	startsLine bool
	style
	replacement *string
}

// step moves the pen back by thousandths of the font's size, and then draws a
// glyph, if it has one.
type step struct {
	shift float64
	glyph *font.Glyph
}

// Glyphs is a page's text, as it is drawn.
type Glyphs struct {
	All []layout.Glyph
	// Shown counts the codes that the page shows, Nameless those that have no
	// text, and Doubtful those whose text another reader may know better.
	Shown, Nameless, Doubtful int
	// LongestNameless is the most nameless glyphs that stand side by side. Repeats
	// do not count, since a row of one sign is a rule or a rating, and not a word.
	LongestNameless int

	// penX and penY are the distance from the start of the line.
	penX, penY float64
	nameless   row
}

// row is some glyphs on one baseline.
type row struct {
	length   int
	baseline float64
	last     *font.Glyph
}

// Place empties the list, and puts a page's glyphs in it.
func (all *Glyphs) Place(p *Page) {
	*all = Glyphs{All: all.All[:0]}
	for shows := p.shows; len(shows) > 0; {
		first, start := &shows[0], len(all.All)
		for len(shows) > 0 && shows[0].replacement == first.replacement {
			all.place(&shows[0])
			shows = shows[1:]
		}
		if first.replacement != nil {
			all.All = append(all.All[:start], all.replace(all.All[start:], first))
		}
	}
}

func (all *Glyphs) place(s *show) {
	if s.startsLine {
		all.penX, all.penY = 0, 0
	}
	if len(s.steps) == 0 {
		return
	}
	// The pen moves along one axis of the line, and the other gives the height.
	m, pen, stretch := s.line, &all.penX, s.stretch
	alongX, alongY, across := m[0], m[1], math.Hypot(m[2], m[3])
	if s.font.Vertical {
		pen, stretch, alongX, alongY, across = &all.penY, 1, m[2], m[3], math.Hypot(m[0], m[1])
	}
	along := cmp.Or(math.Hypot(alongX, alongY), 1)
	alongX, alongY = alongX/along, alongY/along
	size, isReplaced := math.Abs(s.size*s.font.Height)*across, s.replacement != nil
	for _, step := range s.steps {
		*pen -= step.shift / 1000 * s.size * stretch
		g := step.glyph
		if g == nil {
			continue
		}
		advance := g.Advance * s.size * stretch
		if g.Text != "" && !s.onlyKerns(g) || isReplaced {
			at := m.point(all.penX+g.X*s.size, all.penY+g.Y*s.size+s.rise)
			placed := layout.Glyph{Text: g.Text, X: at.MinX, Y: at.MinY, DX: alongX, DY: alongY, Width: advance * along, Size: size}
			if advance < 0 {
				placed.DX, placed.DY, placed.Width = -alongX, -alongY, -placed.Width
			}
			if isReplaced || g.Text != " " || !all.padsLigature(&placed) {
				all.All = append(all.All, placed)
			}
		}
		if *pen += advance + s.letterSpacing*stretch; g.IsSpace {
			*pen += s.wordSpacing * stretch
		}
		if !isReplaced {
			all.count(g, m[5]*alongX-m[4]*alongY)
		}
	}
}

// onlyKerns reports whether a glyph is a space that the spacing of letters and
// words takes nearly all the width from. Acrobat Distiller kerns with such spaces,
// inside words.
func (s *style) onlyKerns(g *font.Glyph) bool {
	return g.IsSpace && g.Text == " " && !s.font.Vertical && g.Advance+(2*s.letterSpacing+s.wordSpacing)/s.size < g.Advance/4
}

// padsLigature reports whether a space is drawn over the ligature before it.
// InDesign gives a ligature such a space for its second letter.
func (all *Glyphs) padsLigature(g *layout.Glyph) bool {
	if len(all.All) == 0 {
		return false
	}
	switch last := &all.All[len(all.All)-1]; last.Text {
	case "ff", "fi", "fl", "ffi", "ffl", "ﬀ", "ﬁ", "ﬂ", "ﬃ", "ﬄ":
		return math.Hypot(g.X-last.X, g.Y-last.Y)+g.Width/2 < last.Width
	}
	return false
}

func (all *Glyphs) count(g *font.Glyph, baseline float64) {
	if all.Shown++; g.Doubtful {
		all.Doubtful++
	}
	if g.Text != "" {
		all.nameless.length = 0
		return
	}
	if all.Nameless++; math.Abs(baseline-all.nameless.baseline) > 1 {
		all.nameless = row{baseline: baseline}
	}
	if g != all.nameless.last {
		all.nameless.length, all.nameless.last = all.nameless.length+1, g
		all.LongestNameless = max(all.LongestNameless, all.nameless.length)
	}
}

// replace makes one glyph of a show's replacement, which reaches from the first
// of some glyphs to the last.
func (all *Glyphs) replace(glyphs []layout.Glyph, s *show) layout.Glyph {
	text := *s.replacement
	if len(glyphs) == 0 {
		at, size := s.line.point(all.penX, all.penY), cmp.Or(math.Abs(s.size), 1)*math.Hypot(s.line[2], s.line[3])
		return layout.Glyph{Text: text, X: at.MinX, Y: at.MinY, DX: 1, Width: float64(utf8.RuneCountInString(text)) * size / 2, Size: size}
	}
	g, last := glyphs[0], glyphs[len(glyphs)-1]
	dx, dy := last.X+last.DX*last.Width-g.X, last.Y+last.DY*last.Width-g.Y
	if g.Text, g.Width = text, math.Hypot(dx, dy); g.Width > 0 {
		g.DX, g.DY = dx/g.Width, dy/g.Width
	}
	return g
}

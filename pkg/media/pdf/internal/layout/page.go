// Package layout turns the glyphs of a page into text in reading order.
//
// A PDF holds no words, lines or columns, only glyphs at positions. Most
// programs draw them in the order that they are read, so that order is kept,
// and position overrules it only where it is plainly wrong:
//
//   - glyphs become runs, and runs become lines (lines.go);
//   - columns that were drawn row by row are parted (columns.go);
//   - tables that were drawn column by column get their rows back, a field's
//     value joins its label, and a title drawn last moves up (arrange.go);
//   - tables are found by their rules (grid.go, stacks.go), by their tags
//     (tagged.go) or by how their cells line up (table.go), and a cell that
//     wraps is made one line (rows.go, sheet.go);
//   - right-to-left lines are put in logical order (bidi.go);
//   - the lines of a paragraph are joined (paragraphs.go).
//
// What is drawn and changes the meaning is written too: a stroke through a word
// and a link (marks.go), a tick box (ticks.go) and a figure (figures.go).
//
// Cells in a row are separated by tabs, and paragraphs by blank lines.
package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Glyph is a character or a ligature, in the page's space, where Y points up.
type Glyph struct {
	Text string
	// X and Y are where its baseline starts, and DX and DY are the unit vector
	// along it.
	X, Y, DX, DY float64
	Width, Size  float64
}

// Page collects glyphs in the order that they are drawn. The zero value is an
// empty page.
type Page struct {
	// turned holds the glyphs of each quarter turn, which are read separately.
	turned [4][]glyph
	spaced bool
}

// glyph is a Glyph as seen with the page turned to read it: x runs along the
// line, and y down the page.
type glyph struct {
	text              string
	x, y, width, size float64
	spaced            bool // a space was drawn just before it
	tag               *Tag
}

func (g *glyph) right() float64 { return g.x + g.width }

func (g *glyph) centre() (x, y float64) { return g.x + g.width/2, g.y - g.size/3 }

// Add draws a glyph. Spaces take up no room, since programs pad cells with
// spaces that run into the next cell.
func (p *Page) Add(g Glyph) {
	text := g.Text
	if len(text) != 1 || text[0] <= ' ' {
		text = strings.TrimSpace(text)
		p.spaced = p.spaced || !strings.HasPrefix(g.Text, text)
	}
	if text == "" {
		p.spaced = true
		return
	}
	turn, along := quarterTurn(g.DX, g.DY)
	x, y := turnPoint(g.X, g.Y, turn)
	p.turned[turn] = append(p.turned[turn], glyph{
		text: text, x: x, y: y, width: math.Abs(g.Width) * along, size: max(g.Size, minSize), spaced: p.spaced,
	})
	p.spaced = len(text) != len(g.Text) && !strings.HasSuffix(g.Text, text)
}

// minSize keeps distances, which are measured in font sizes, above zero.
const minSize = 0.01

// maxMarked bounds the glyphs that are compared with a page's drawing. A dense
// page of a newspaper has half as many.
const maxMarked = 100_000

// Reading is what a page says.
type Reading struct {
	Text    string
	Titles  []Title
	Margins []Margin
	// BodySize is the size of most of its type. It is 0 if one picture
	// fills the page, as the text of a scan has been fitted to it by a machine.
	BodySize         float64
	LinksWithoutText []string
}

// Read returns what the page says, and empties it. The page keeps its memory.
func (p *Page) Read(drawn Drawing) (r Reading) {
	p.turnStacks()
	turns := []int{0, 1, 2, 3}
	slices.SortStableFunc(turns, func(a, b int) int { return len(p.turned[b]) - len(p.turned[a]) })
	if !slices.ContainsFunc(drawn.Pictures, func(picture Picture) bool { return isBackground(picture.Box, drawn.Paper) }) {
		r.BodySize = bodySize(p.turned[turns[0]])
	}
	if len(p.turned[turns[0]]) > maxMarked {
		drawn = Drawing{Paper: drawn.Paper, Fields: drawn.Fields, Links: drawn.Links, Struck: drawn.Struck}
	}
	var parts []string
	linked := map[string]bool{}
	for i, turn := range turns {
		if len(p.turned[turn]) == 0 {
			continue
		}
		d, glyphs := drawn.turned(turn), closeLetterSpacing(tidy(p.turned[turn]))
		var figures []figure
		if i == 0 {
			figures = addBarCharts(findFigures(d, glyphs), d.Shapes, glyphs)
			glyphs = p.adoptHeads(addTicks(glyphs, d, figures), d, turn)
		}
		label(glyphs, d.Labels)
		markStruck(glyphs, d, figures)
		markLinks(glyphs, d.Links, linked)
		lines := readLines(glyphs, d, figures)
		texts := writeLines(lines, d.Paper)
		apart := map[int]bool{}
		if i == 0 {
			r.Titles, r.Margins = findTitles(lines, texts, r.BodySize, apart), findMargins(lines, texts, d.Paper, apart)
		}
		parts, p.turned[turn] = append(parts, joinParagraphs(lines, texts, apart)), p.turned[turn][:0]
	}
	for _, l := range drawn.Links {
		if !linked[l.Address] {
			r.LinksWithoutText, linked[l.Address] = append(r.LinksWithoutText, l.Address), true
		}
	}
	r.Text, p.spaced = strings.Join(parts, "\n\n"), false
	return r
}

// readLines returns lines in reading order. A table or a figure is one line.
func readLines(glyphs []glyph, d view, figures []figure) []*line {
	insets, glyphs := takeTables(glyphs, d, figures)
	lines := findLines(glyphs, d.Fields)
	markFrames(lines, d)
	markLoose(lines, figures)
	lines = writeTables(arrange(partColumns(lines)), d.across)
	for _, f := range figures {
		insets = append(insets, f.mark())
	}
	slices.SortStableFunc(insets, func(a, b *line) int { return cmp.Compare(a.y, b.y) })
	for _, inset := range insets {
		lines = placeInset(lines, inset)
	}
	return lines
}

// adoptHeads adds to the glyphs of the main turn the text that runs up or down
// inside a grid, as the headings of narrow columns do.
func (p *Page) adoptHeads(glyphs []glyph, d view, main int) []glyph {
	for turn, others := range p.turned {
		if turn == main {
			continue
		}
		kept := others[:0]
		for _, r := range findRuns(others) {
			x, y := turnPoint(r.middle(), r.y-r.size/3, turn) // turning twice undoes it
			x, y = turnPoint(x, y, main)
			if !slices.ContainsFunc(d.lattices, func(l *lattice) bool { return len(l.across) > 2 && len(l.down) > 2 && l.Contains(x, y) }) {
				kept = append(kept, r.glyphs...)
				continue
			}
			text := newLine([]run{r}).words()
			glyphs = append(glyphs, glyph{text: text, x: x - r.size/4, y: y + r.size/3, width: r.size / 2, size: r.size, spaced: true})
		}
		p.turned[turn] = kept
	}
	return glyphs
}

// The directions that text runs in, as quarter turns.
const (
	rightwards = iota
	upwards
	leftwards
	downwards
)

// quarterTurn returns the turn nearest to a direction, and how much of the
// direction lies along it.
func quarterTurn(dx, dy float64) (turn int, along float64) {
	switch {
	case dx >= math.Abs(dy):
		return rightwards, dx
	case -dx >= math.Abs(dy):
		return leftwards, -dx
	case dy > 0:
		return upwards, dy
	}
	return downwards, -dy
}

func turnPoint(x, y float64, turn int) (along, down float64) {
	switch turn {
	case upwards:
		return y, x
	case leftwards:
		return -x, y
	case downwards:
		return -y, -x
	}
	return x, -y
}

// turnStacks finds vertical Chinese and Japanese that was set as upright
// glyphs, one below another, as browsers and word processors do.
func (p *Page) turnStacks() {
	const shortest = 3
	glyphs := p.turned[rightwards]
	kept, upright := glyphs[:0], 0 // upright is the first glyph after the last stack
	for start, end := 0, 1; start < len(glyphs); start, end = end, end+1 {
		for end < len(glyphs) && isStacked(&glyphs[end-1], &glyphs[end]) {
			end++
		}
		if end-start < shortest {
			continue
		}
		for _, g := range glyphs[start:end] {
			g.x, g.y, g.width = g.y-g.size, -g.x, g.size
			p.turned[downwards] = append(p.turned[downwards], g)
		}
		kept, upright = append(kept, glyphs[upright:start]...), end
	}
	p.turned[rightwards] = append(kept, glyphs[upright:]...)
}

func isStacked(above, below *glyph) bool {
	drop := (below.y - above.y) / above.size
	return drop > 0.7 && drop < 1.2 && math.Abs(below.x-above.x) < 0.3*above.size &&
		isUnspaced(above.text) && isUnspaced(below.text)
}

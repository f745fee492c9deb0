package layout

import (
	"cmp"
	"slices"
	"strings"
)

// Sizes, in points.
const (
	// figureGap is about how far apart the parts of one figure may stand.
	figureGap = 12
	// smallestFigure is the least width and height of more than an icon.
	smallestFigure = 36
)

// figure is images or shapes that stand together.
type figure struct {
	Box
	hasImage    bool
	description string
	// sides counts the sides of its shapes, other than rectangles.
	sides int
}

// fewestSides tells a chart or a diagram from an arrow or an ornament.
const fewestSides = 20

func (f figure) isDrawing() bool { return f.sides >= fewestSides }

// isLabelledBy reports whether a run is in a drawing, or is short and beside it,
// as the numbers along an axis are.
func (f figure) isLabelledBy(r run) bool {
	const reach, short = 5, 8 // font sizes
	b := Box{MinX: r.left, MaxX: r.right, MinY: r.y, MaxY: r.y}
	return f.isDrawing() && (f.holds(b) || b.Width() < short*r.size && f.grown(reach*r.size).holds(b))
}

func findFigures(d view, glyphs []glyph) (figures []figure) {
	var parts []figure
	for _, p := range d.Pictures {
		if !isBackground(p.Box, d.Paper) {
			parts = append(parts, figure{Box: p.Box, hasImage: true, description: p.Description})
		}
	}
	for _, s := range d.Shapes {
		switch {
		case isBackground(s.Box, d.Paper), !s.Stroked && !s.Shaded:
		case !s.Rectangle:
			parts = append(parts, figure{Box: s.Box, sides: s.Sides})
		}
	}
	figures = gather(parts, d.Paper)
	// A chart reaches as far as its axes.
	for i, f := range figures {
		for _, l := range d.lattices {
			if f.isDrawing() && l.touches(f.Box) && l.Width()*l.Height() < 8*f.Width()*f.Height() && !isBackground(l.Box, d.Paper) && l.Inset(0.25).touches(f.Box) {
				figures[i].Box = figures[i].Union(l.Box)
			}
		}
	}
	// A logo stands at the head or the foot of the page.
	body := d.Paper.Inset(0.13)
	figures = slices.DeleteFunc(figures, func(f figure) bool {
		return !f.hasImage && !f.isDrawing() || min(f.Width(), f.Height()) < smallestFigure || !f.touches(body)
	})
	return slices.DeleteFunc(figures, func(f figure) bool { return f.isBehind(glyphs) })
}

// gather joins the parts that touch the same squares of a coarse grid over the paper.
func gather(parts []figure, paper Box) (figures []figure) {
	if len(parts) == 0 {
		return nil
	}
	const side = 64
	var squares [side * side]int
	groups := newGroups(len(parts))
	square := func(at, from, length float64) int { return max(min(int(side*(at-from)/length), side-1), 0) }
	for i, p := range parts {
		b := p.grown(figureGap / 2)
		for y := square(b.MinY, paper.MinY, paper.Height()); y <= square(b.MaxY, paper.MinY, paper.Height()); y++ {
			for x := square(b.MinX, paper.MinX, paper.Width()); x <= square(b.MaxX, paper.MinX, paper.Width()); x++ {
				if before := squares[y*side+x]; before > 0 {
					groups.join(i, before-1)
				}
				squares[y*side+x] = i + 1
			}
		}
	}
	index := map[int]int{}
	for i, p := range parts {
		j, ok := index[groups.find(i)]
		if !ok {
			index[groups.find(i)], figures = len(figures), append(figures, p)
			continue
		}
		f := &figures[j]
		f.Box, f.hasImage, f.sides, f.description = f.Union(p.Box), f.hasImage || p.hasImage, f.sides+p.sides, cmp.Or(f.description, p.description)
	}
	return figures
}

// isBehind reports whether text covers much of a figure, which is then a
// watermark or an ornament.
func (f figure) isBehind(glyphs []glyph) bool {
	covered := 0.0
	for i := range glyphs {
		if g := &glyphs[i]; f.Contains(g.centre()) {
			covered += g.width * g.size
		}
	}
	return covered > 0.22*f.Width()*f.Height()
}

// isBackground reports whether a box covers most of the paper, as a scan does.
func isBackground(b, paper Box) bool { return b.Width()*b.Height() > 0.6*paper.Width()*paper.Height() }

// isPlot reports whether a drawing fills much of a box, whose rules are then a
// chart's and not a table's.
func isPlot(b Box, figures []figure) bool {
	return slices.ContainsFunc(figures, func(f figure) bool {
		width, height := min(b.MaxX, f.MaxX)-max(b.MinX, f.MinX), min(b.MaxY, f.MaxY)-max(b.MinY, f.MinY)
		return f.isDrawing() && width > 0 && width*height > 0.3*b.Width()*b.Height()
	})
}

// mark is the line that stands for a figure in the text.
func (f figure) mark() *line {
	const longest = 300
	text := "Drawing"
	if f.hasImage {
		text = "Picture"
	}
	if words := []rune(strings.Join(strings.Fields(f.description), " ")); len(words) > longest {
		text += ": " + string(words[:longest]) + "…"
	} else if len(words) > 0 {
		text += ": " + string(words)
	}
	return &line{left: f.MinX, right: f.MaxX, y: f.MinY, size: minSize, bottom: f.MaxY, written: "[" + text + "]"}
}

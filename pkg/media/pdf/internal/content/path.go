package content

import (
	"math"
	"slices"

	"github.com/attache/attache/pkg/media/pdf/internal/layout"
)

// Distances, in points.
const (
	// slant is how far the ends of a straight line may be from level.
	slant = 0.6
	// thickestRule is the width from which a patch is no longer a line.
	thickestRule = 3.2
)

type matrix [6]float64

var identity = matrix{1, 0, 0, 1, 0, 0}

func (m matrix) times(n matrix) matrix {
	return matrix{
		m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3],
		m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		m[4]*n[0] + m[5]*n[2] + n[4], m[4]*n[1] + m[5]*n[3] + n[5],
	}
}

func (m matrix) point(x, y float64) layout.Box {
	return layout.Point(x*m[0]+y*m[2]+m[4], x*m[1]+y*m[3]+m[5])
}

// box returns the box around what the matrix makes of another.
func (m matrix) box(b layout.Box) layout.Box {
	return m.point(b.MinX, b.MinY).Union(m.point(b.MaxX, b.MaxY)).Union(m.point(b.MinX, b.MaxY)).Union(m.point(b.MaxX, b.MinY))
}

// path is what has been traced, and not yet painted.
type path struct {
	parts []part
	// straight holds its sides that run across or down the page.
	straight []layout.Box
}

// part is a piece of a path that is traced without lifting the pen.
type part struct {
	box, start, pen          layout.Box
	straight, slanted, bends int
}

func (p *path) extend(operator byte, args operands, m matrix) {
	x, y := args.float(0), args.float(1)
	switch n := len(p.parts); {
	case operator == 'm':
		p.moveTo(m.point(x, y))
	case operator == 'r':
		right, top := x+args.float(2), y+args.float(3)
		p.moveTo(m.point(x, y))
		for _, corner := range [...][2]float64{{right, y}, {right, top}, {x, top}, {x, y}} {
			p.lineTo(m.point(corner[0], corner[1]))
		}
	case n == 0:
	case operator == 'l':
		p.lineTo(m.point(x, y))
	case operator == 'h':
		p.lineTo(p.parts[n-1].start)
	default:
		last, end := &p.parts[n-1], m.point(args.float(len(args)-2), args.float(len(args)-1))
		last.box, last.pen, last.bends = last.box.Union(end), end, last.bends+1
	}
}

func (p *path) moveTo(point layout.Box) {
	p.parts = add(p.parts, part{box: point, start: point, pen: point})
}

func (p *path) lineTo(point layout.Box) {
	last := &p.parts[len(p.parts)-1]
	switch side := last.pen.Union(point); {
	case last.pen == point:
	case min(side.Width(), side.Height()) > min(slant, max(side.Width(), side.Height())/8):
		last.slanted++
	default:
		last.straight, p.straight = last.straight+1, add(p.straight, side)
	}
	last.box, last.pen = last.box.Union(point), point
}

func (r *Reader) paint(operator byte, s *state) {
	if operator == 's' || operator == 'b' {
		r.path.extend('h', nil, s.matrix)
	}
	strokes := operator == 'S' || operator == 's' || operator == 'B' || operator == 'b'
	fills := operator == 'f' || operator == 'F' || operator == 'B' || operator == 'b'
	parts := r.path.parts
	// The straight sides of a letter's outline, or of a chart's line, are no rules.
	if strokes && !slices.ContainsFunc(parts, func(p part) bool { return p.slanted > 0 || p.bends > 4 }) {
		for _, side := range r.path.straight {
			r.addThin(side, s.whiteStroke)
		}
	}
	// One part just inside another leaves only a frame to be filled.
	if fills && len(parts) == 2 && isFrame(parts[0].box, parts[1].box) {
		parts, strokes, fills = parts[:1], !s.whiteFill, false
	}
	for _, p := range parts {
		isLine := p.straight == 1 && p.slanted+p.bends == 0
		if !strokes && !fills || isLine || fills && r.addThin(p.box, s.whiteFill) {
			continue
		}
		closed := fills || math.Abs(p.start.MinX-p.pen.MinX)+math.Abs(p.start.MinY-p.pen.MinY) < slant
		shape := layout.Shape{
			Box: p.box, Sides: p.straight + p.slanted + p.bends, Stroked: strokes, Shaded: fills && !s.whiteFill, Colour: s.fill,
			Rectangle: closed && p.slanted+p.bends == 0 && 3 <= p.straight && p.straight <= 5,
			Round:     closed && p.slanted == 0 && p.bends >= 4 && p.bends%4 == 0 && p.straight <= 5,
		}
		if shape.Round || p.slanted == 0 && p.straight > 1 {
			shape.Sides = 1
		}
		if shape.Sides > 0 {
			r.page.Shapes = add(r.page.Shapes, shape)
		}
		if s.description() != "" {
			r.addPicture(p.box, s)
		}
	}
	r.path.parts, r.path.straight = r.path.parts[:0], r.path.straight[:0]
}

func isFrame(a, b layout.Box) bool {
	outer := a.Union(b)
	dx, dy := math.Abs(a.Width()-b.Width()), math.Abs(a.Height()-b.Height())
	return (outer == a || outer == b) && min(dx, dy) > 0 && max(dx, dy) < thickestRule
}

// addThin adds a box as a rule, if it is as thin as one.
func (r *Reader) addThin(b layout.Box, white bool) bool {
	switch {
	case min(b.Width(), b.Height()) > thickestRule:
		return false
	case b.Width() >= b.Height():
		b.MinY = (b.MinY + b.MaxY) / 2
		b.MaxY = b.MinY
	default:
		b.MinX = (b.MinX + b.MaxX) / 2
		b.MaxX = b.MinX
	}
	r.page.Rules = add(r.page.Rules, layout.Rule{Box: b, White: white})
	return true
}

package layout

// Box is a rectangle.
type Box struct{ MinX, MinY, MaxX, MaxY float64 }

// Point is a box of no size.
func Point(x, y float64) Box { return Box{MinX: x, MinY: y, MaxX: x, MaxY: y} }

// Around returns the box around some points, which are given as x, y, x, y.
func Around(points []float64) (b Box) {
	for i := 0; i+1 < len(points); i += 2 {
		point := Point(points[i], points[i+1])
		if i == 0 {
			b = point
		}
		b = b.Union(point)
	}
	return b
}

// Width is the box's extent along X.
func (b Box) Width() float64 { return b.MaxX - b.MinX }

// Height is the box's extent along Y.
func (b Box) Height() float64 { return b.MaxY - b.MinY }

// Contains reports whether a point is inside the box.
func (b Box) Contains(x, y float64) bool {
	return b.MinX <= x && x <= b.MaxX && b.MinY <= y && y <= b.MaxY
}

// Union returns the box around both.
func (b Box) Union(other Box) Box {
	return Box{MinX: min(b.MinX, other.MinX), MinY: min(b.MinY, other.MinY), MaxX: max(b.MaxX, other.MaxX), MaxY: max(b.MaxY, other.MaxY)}
}

// Inset shrinks the box by a share of its size on every side.
func (b Box) Inset(share float64) Box {
	dx, dy := share*b.Width(), share*b.Height()
	return Box{MinX: b.MinX + dx, MinY: b.MinY + dy, MaxX: b.MaxX - dx, MaxY: b.MaxY - dy}
}

func (b Box) grown(by float64) Box {
	return Box{MinX: b.MinX - by, MinY: b.MinY - by, MaxX: b.MaxX + by, MaxY: b.MaxY + by}
}

func (b Box) holds(other Box) bool {
	return b.Contains(other.MinX, other.MinY) && b.Contains(other.MaxX, other.MaxY)
}

func (b Box) touches(other Box) bool {
	return b.MinX <= other.MaxX && other.MinX <= b.MaxX && b.MinY <= other.MaxY && other.MinY <= b.MaxY
}

func (b Box) centre() (x, y float64) { return (b.MinX + b.MaxX) / 2, (b.MinY + b.MaxY) / 2 }

func (b Box) turned(turn int) Box {
	return Point(turnPoint(b.MinX, b.MinY, turn)).Union(Point(turnPoint(b.MaxX, b.MaxY, turn)))
}

package pngdec

import "github.com/attache/attache/pkg/media/picture/internal/plane"

// The filters of PNG, which predict a byte from its neighbours.
const (
	filterNone = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

// strip holds the rows that are reconstructed together. Row 0 is the finished
// row above them.
//
// A pixel depends on the pixels to its left and above it, so neither a row nor
// a column can be reconstructed all at once. A diagonal can. Each row is stored
// one pixel further right than the last, after zeros, which makes the diagonals
// columns.
type strip struct {
	skewed               plane.Plane
	filters              [plane.Tile]byte
	pixelBytes, rowBytes int
	// columns is scratch space for vector code.
	columns []byte
}

func newStrip(width, pixelBytes int) *strip {
	return &strip{skewed: plane.New(width+plane.Tile, plane.Tile, pixelBytes), pixelBytes: pixelBytes, rowBytes: width * pixelBytes}
}

func (s *strip) start(y int) int { return y * (s.skewed.Stride + s.pixelBytes) }

func (s *strip) row(y int) []byte { return s.skewed.Pix[s.start(y):][:s.rowBytes] }

// unfilter reconstructs the rows from 1 to last.
var unfilter = unfilterGo

func unfilterGo(s *strip, last int) {
	n := s.pixelBytes
	for y := 1; y <= last; y++ {
		// This begins a pixel early, where there are zeros.
		row := s.skewed.Pix[s.start(y)-n:][:n+s.rowBytes]
		above := s.row(y - 1)
		switch s.filters[y] {
		case filterSub:
			for x := range above {
				row[n+x] += row[x]
			}
		case filterUp:
			for x, up := range above {
				row[n+x] += up
			}
		case filterAverage:
			for x, up := range above {
				row[n+x] += byte((int(row[x]) + int(up)) / 2)
			}
		case filterPaeth:
			for x, up := range above[:n] {
				row[n+x] += up
			}
			for x, up := range above[n:] {
				row[2*n+x] += paeth(row[n+x], up, above[x])
			}
		}
	}
}

// paeth returns the neighbour that is nearest to left + up - corner.
func paeth(left, up, corner byte) byte {
	distance := func(v int) int { return max(v, -v) }
	leftError, upError := distance(int(up)-int(corner)), distance(int(left)-int(corner))
	cornerError := distance(int(left) + int(up) - 2*int(corner))
	switch {
	case leftError <= min(upError, cornerError):
		return left
	case upError <= cornerError:
		return up
	}
	return corner
}

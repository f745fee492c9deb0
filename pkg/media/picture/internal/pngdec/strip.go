package pngdec

import "github.com/attache/attache/pkg/media/picture/internal/plane"

// strip holds the rows that are reconstructed together. Row 0 is the finished
// row above them.
//
// A pixel depends on the pixels to its left and above it, so neither a row nor
// a column can be reconstructed all at once. A diagonal can. Each row is stored
// one pixel further right than the last, after zeros, which makes the diagonals
// columns. Transposed, each diagonal is one vector.
type strip struct {
	skewed               plane.Plane
	filters              [plane.Tile]byte
	pixelBytes, rowBytes int
	transposed           []byte
}

// unfilterDiagonals is nil without vector code, since strips then gain nothing.
// It looks two pixels back from the start of lines.
var unfilterDiagonals func(lines []byte, pixelBytes int, filters *[plane.Tile]byte)

// unfilterStrips gives the same rows as unfilterEach, in a time that does not
// depend on what they show.
func (f filteredRows) unfilterStrips(height int, writeRow func([]byte)) error {
	s := newStrip(f.rowBytes/f.pixelBytes, f.pixelBytes)
	for ; height > 0; height -= plane.Tile - 1 {
		rows := min(height, plane.Tile-1)
		for y := 1; y <= rows; y++ {
			filter, residuals, err := f.next()
			if err != nil {
				return err
			}
			s.filters[y] = filter
			copy(s.row(y), residuals)
		}
		s.unfilter()
		for y := 1; y <= rows; y++ {
			writeRow(s.row(y))
		}
		copy(s.row(0), s.row(rows))
	}
	return nil
}

func newStrip(width, pixelBytes int) *strip {
	s := &strip{skewed: plane.New(width+plane.Tile, plane.Tile, pixelBytes), pixelBytes: pixelBytes, rowBytes: width * pixelBytes}
	s.transposed = make([]byte, (2*pixelBytes+plane.WholeTiles(len(s.skewed.Row(0))))*plane.Tile)
	return s
}

func (s *strip) row(y int) []byte {
	return s.skewed.Pix[y*(s.skewed.Stride+s.pixelBytes):][:s.rowBytes]
}

// unfilter reconstructs every row, whether or not it has been filled.
func (s *strip) unfilter() {
	const tile = plane.Tile
	lines := s.transposed[2*s.pixelBytes*tile:]
	plane.Transpose(lines, tile, s.skewed.Pix, s.skewed.Stride, len(lines)/tile, tile)
	unfilterDiagonals(lines, s.pixelBytes, &s.filters)
	plane.Transpose(s.skewed.Pix, s.skewed.Stride, lines, tile, tile, len(lines)/tile)
}

package pngdec

import (
	"golang.org/x/sys/cpu"

	"github.com/attache/attache/pkg/media/picture/internal/plane"
)

//go:generate go run -tags avo ../asmgen -out kernel_amd64.s

func init() {
	if cpu.X86.HasAVX2 {
		unfilter = unfilterDiagonals
	}
}

// unfilterDiagonals transposes the strip, so that each diagonal is one vector.
// It reconstructs every row, needed or not.
func unfilterDiagonals(s *strip, _ int) {
	const tile = plane.Tile
	width := plane.WholeTiles(len(s.skewed.Row(0)))
	margin := 2 * s.pixelBytes * tile // The kernel looks two pixels back.
	if s.columns == nil {
		s.columns = make([]byte, margin+width*tile)
	}
	lines := s.columns[margin:]
	plane.Transpose(lines, tile, s.skewed.Pix, s.skewed.Stride, width, tile)
	unfilterAVX2(lines, s.pixelBytes, &s.filters)
	plane.Transpose(s.skewed.Pix, s.skewed.Stride, lines, tile, tile, width)
}

func unfilterAVX2(lines []byte, pixelBytes int, filters *[plane.Tile]byte)

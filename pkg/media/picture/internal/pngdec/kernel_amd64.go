package pngdec

import (
	"golang.org/x/sys/cpu"

	"github.com/attache/attache/pkg/media/picture/internal/plane"
)

//go:generate go run -tags avo ../asmgen -out kernel_amd64.s

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 {
		unfilterRow, unfilterDiagonals = unfilterRowAVX2, unfilterDiagonalsAVX2
	}
}

// unfilterRowAVX2 reads and writes up to inflate.Slack bytes past each slice.
func unfilterRowAVX2(row, above, residuals []byte, pixelBytes int, filter byte)
func unfilterDiagonalsAVX2(lines []byte, pixelBytes int, filters *[plane.Tile]byte)

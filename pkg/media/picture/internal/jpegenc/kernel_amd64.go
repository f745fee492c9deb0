package jpegenc

import (
	"golang.org/x/sys/cpu"

	"github.com/attache/attache/pkg/media/picture/internal/dct"
)

//go:generate go run -tags avo ../asmgen -out kernel_amd64.s

func init() {
	// Every processor with these has LZCNT too.
	if cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasAVX2 {
		encode = encodeBMI2
	}
}

func encodeBMI2(c *coder, w *bitWriter, blocks []dct.Block)

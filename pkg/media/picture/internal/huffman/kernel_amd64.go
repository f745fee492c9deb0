package huffman

import "golang.org/x/sys/cpu"

//go:generate go run -tags avo ../asmgen -out kernel_amd64.s

func init() {
	if cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasAVX2 {
		sequential, firstAC, refineAC = sequentialBMI2, firstACBMI2, refineACBMI2
	}
}

func sequentialBMI2(r *Reader, units []Unit, mcus int) (valid bool)
func firstACBMI2(r *Reader, u *Unit, nonzero []uint64, band Band) (valid bool)
func refineACBMI2(r *Reader, u *Unit, nonzero []uint64, band Band) (valid bool)

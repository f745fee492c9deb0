package adler

import "golang.org/x/sys/cpu"

//go:generate go run -tags avo ../asmgen -out kernel_amd64.s

func init() {
	if cpu.X86.HasAVX2 {
		sums = sumsAVX2
	}
}

func sumsAVX2(data []byte) (plain, weighted uint32)

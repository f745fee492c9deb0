package plane

import "golang.org/x/sys/cpu"

//go:generate go run -tags avo ../asmgen -out kernel_amd64.s

func init() {
	if cpu.X86.HasAVX2 {
		transpose = transposeAVX2
	}
}

func transposeAVX2(dst []byte, dstStride int, src []byte, srcStride, width, height int)

package resize

import "golang.org/x/sys/cpu"

//go:generate go run -tags avo ../asmgen -out kernel_amd64.s

func init() {
	if cpu.X86.HasAVX2 {
		blend = blendAVX2
	}
}

func blendAVX2(dst, src []byte, width, stride int, starts []int32, weights []int16, taps int)

package dct

import "golang.org/x/sys/cpu"

//go:generate go run -tags avo ../asmgen -out kernel_amd64.s

func init() {
	if cpu.X86.HasAVX2 {
		inverse4, inverse8, forward = inverse4AVX2, inverse8AVX2, forwardAVX2
	}
}

func inverse4AVX2(t *Inverse, dst []byte, stride int, coefs []int16)
func inverse8AVX2(t *Inverse, dst []byte, stride int, coefs []int16)
func forwardAVX2(t *Forward, blocks []Block, src []byte, stride int)

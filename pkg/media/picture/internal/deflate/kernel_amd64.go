package deflate

import "golang.org/x/sys/cpu"

//go:generate go run -tags avo ../asmgen -out kernel_amd64.s

func init() {
	if cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasAVX2 {
		tokenise, putTokens = tokeniseAVX2, putTokensBMI2
	}
}

func tokeniseAVX2(w *Writer, at int, filtered bool) (reached int)
func putTokensBMI2(w *bitWriter, tokens []token, codes *[tableSize]code)

package inflate

import "golang.org/x/sys/cpu"

//go:generate go run -tags avo ../asmgen -out kernel_amd64.s

func init() {
	if cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasAVX2 {
		decode = decodeAVX2
	}
}

// decodeAVX2 may go on for a few symbols after pos has passed stop.
func decodeAVX2(r *Reader, limit int) (valid bool)

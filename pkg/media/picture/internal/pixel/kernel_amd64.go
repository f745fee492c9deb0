package pixel

import "golang.org/x/sys/cpu"

//go:generate go run -tags avo ../asmgen -out kernel_amd64.s

func init() {
	if cpu.X86.HasAVX2 {
		flatten, split, merge, nudge = flattenAVX2, splitAVX2, mergeAVX2, nudgeAVX2
		add, subtract = addAVX2, subtractAVX2
	}
}

func flattenAVX2(rgb, rgba []byte, ground byte) (opaque bool)
func splitAVX2(y, cb, cr, rgb []byte)
func mergeAVX2(rgb, y, cb, cr []byte)
func nudgeAVX2(row, from, to []byte)
func addAVX2(dst, a, b []byte)
func subtractAVX2(dst, a, b []byte)

// Package pixel converts rows of pixels from one form to another. YCbCr is
// the full-range BT.601 of JPEG.
package pixel

import "github.com/attache/attache/pkg/media/picture/internal/plane"

// group is the number of pixels that a kernel takes at a time. What is left
// over at the end of a row goes to its plain twin.
const group = 8

var (
	flatten = flattenGo
	split   = splitGo
	merge   = mergeGo
	nudge   = nudgeGo

	add, subtract = addGo, subtractGo
)

// Flatten lays pixels with straight alpha on a grey ground. It reports whether
// they were all opaque.
func Flatten(rgb, rgba []byte, ground byte) (opaque bool) {
	n := len(rgba) / 4 / group * group
	opaque = flatten(rgb[:3*n], rgba[:4*n], ground)
	return flattenGo(rgb[3*n:], rgba[4*n:], ground) && opaque
}

func flattenGo(rgb, rgba []byte, ground byte) (opaque bool) {
	opaque = true
	for ; len(rgba) >= 4; rgb, rgba = rgb[3:], rgba[4:] {
		r, g, b, alpha := rgba[0], rgba[1], rgba[2], rgba[3]
		if alpha != 0xff {
			r, g, b, opaque = Over(r, alpha, ground), Over(g, alpha, ground), Over(b, alpha, ground), false
		}
		rgb[0], rgb[1], rgb[2] = r, g, b
	}
	return opaque
}

// Over lays one sample on a ground.
func Over(sample, alpha, ground byte) byte {
	sum := uint32(sample)*uint32(alpha) + uint32(ground)*uint32(0xff-alpha)
	return byte((sum + 128) * 257 >> 16) // Divides by 255, and rounds.
}

// The conversions work in fixed point.
const (
	fractionBits = 14
	half         = 1 << (fractionBits - 1)
	neutral      = 128
)

// Split converts interleaved RGB to separate rows of Y, Cb and Cr.
func Split(y, cb, cr, rgb []byte) {
	n := len(y) / group * group
	split(y[:n], cb[:n], cr[:n], rgb[:3*n])
	splitGo(y[n:], cb[n:], cr[n:], rgb[3*n:])
}

func splitGo(y, cb, cr, rgb []byte) {
	for i := range y {
		r, g, b := int32(rgb[3*i]), int32(rgb[3*i+1]), int32(rgb[3*i+2])
		y[i] = round(4899*r + 9617*g + 1868*b)
		cb[i] = round(-2765*r - 5427*g + 8192*b + neutral<<fractionBits)
		cr[i] = round(8192*r - 6860*g - 1332*b + neutral<<fractionBits)
	}
}

// Merge is the reverse of Split.
func Merge(rgb, y, cb, cr []byte) {
	n := len(y) / group * group
	merge(rgb[:3*n], y[:n], cb[:n], cr[:n])
	mergeGo(rgb[3*n:], y[n:], cb[n:], cr[n:])
}

func mergeGo(rgb, y, cb, cr []byte) {
	for i := range y {
		luma, blue, red := int32(y[i])<<fractionBits, int32(cb[i])-neutral, int32(cr[i])-neutral
		rgb[3*i] = round(luma + 22970*red)
		rgb[3*i+1] = round(luma - 5638*blue - 11700*red)
		rgb[3*i+2] = round(luma + 29032*blue)
	}
}

func round(v int32) byte { return plane.Clamp((v + half) >> fractionBits) }

// Nudge changes a row of samples by as much as a row of half its resolution
// has changed.
func Nudge(row, from, to []byte) {
	n := len(row) / 2 / group * group
	nudge(row[:2*n], from[:n], to[:n])
	nudgeGo(row[2*n:], from[n:], to[n:])
}

func nudgeGo(row, from, to []byte) {
	for i, v := range row {
		row[i] = plane.Clamp(int32(v) + int32(to[i/2]) - int32(from[i/2]))
	}
}

// Add sums two rows of samples modulo 256, as PNG's filters do.
func Add(dst, a, b []byte) { pairwise(add, addGo, dst, a, b) }

// Subtract is the reverse of Add.
func Subtract(dst, a, b []byte) { pairwise(subtract, subtractGo, dst, a, b) }

func pairwise(kernel, twin func(dst, a, b []byte), dst, a, b []byte) {
	n := len(dst) / plane.Tile * plane.Tile
	kernel(dst[:n], a[:n], b[:n])
	twin(dst[n:], a[n:], b[n:])
}

func addGo(dst, a, b []byte) {
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

func subtractGo(dst, a, b []byte) {
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

package decoder

import (
	"encoding/binary"
	"image"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
)

// Chroma says how much colour a picture has, as HEVC and AV1 both number it.
type Chroma int

// A picture has no chroma, or a sample of it for 2 by 2, 2 by 1 or single pixels.
const (
	Monochrome Chroma = iota
	Chroma420
	Chroma422
	Chroma444
)

// Step is how many pixels share a sample of chroma.
func (c Chroma) Step() image.Point {
	return [...]image.Point{Monochrome: {1, 1}, Chroma420: {2, 2}, Chroma422: {2, 1}, Chroma444: {1, 1}}[c]
}

// Samples is the size of the chroma of so many pixels.
func (c Chroma) Samples(pixels image.Point) image.Point {
	step := c.Step()
	return image.Pt((pixels.X+step.X-1)/step.X, (pixels.Y+step.Y-1)/step.Y)
}

// Ratio is the image package's name for c.
func (c Chroma) Ratio() image.YCbCrSubsampleRatio {
	return [...]image.YCbCrSubsampleRatio{
		Chroma420: image.YCbCrSubsampleRatio420, Chroma422: image.YCbCrSubsampleRatio422, Chroma444: image.YCbCrSubsampleRatio444,
	}[c]
}

// Format is how a picture's samples are stored.
type Format struct {
	// Depth is in bits. A sample of over 8 takes two bytes, low byte first.
	Depth  int
	Chroma Chroma
	colour.Coding
}

// Picture is a decoded stream.
type Picture struct {
	Format
	Size image.Point
	// Planes are Y, Cb and Cr, and Strides the bytes from row to row of each.
	Planes  [3][]byte
	Strides [3]int
}

// report is the struct picture of lib/picture.h. A damaged stream could have
// made the library write anything there, so every field is checked.
type report struct {
	Width, Height, Depth, Chroma, Matrix, FullRange uint32
	Planes, Strides                                 [3]uint32
	Progress                                        progress
	TooLarge                                        uint32
}

// readReport returns a report of no picture if the address is not valid.
func readReport(memory []byte, address uint64) (c report) {
	if address != 0 && address < uint64(len(memory)) {
		_, _ = binary.Decode(memory[address:], binary.LittleEndian, &c) // It sets nothing if it fails.
	}
	return c
}

func (c report) picture(memory []byte) (p Picture, ok bool) {
	p.Size = image.Pt(int(c.Width), int(c.Height))
	p.Format = Format{int(c.Depth), Chroma(c.Chroma), colour.Coding{Matrix: int(c.Matrix), FullRange: c.FullRange != 0}}
	if !p.Size.In(image.Rect(1, 1, 1<<20, 1<<20)) || p.Depth < 8 || p.Depth > 16 || p.Chroma > Chroma444 || c.Strides[1] != c.Strides[2] {
		return p, false
	}
	size := p.Size
	for i := range p.Planes {
		start, stride, width := int(c.Planes[i]), int(c.Strides[i]), size.X*p.sampleBytes()
		end := start + (size.Y-1)*stride + width
		if stride < width || end > len(memory) {
			return p, false
		}
		p.Planes[i], p.Strides[i] = memory[start:end:end], stride
		if size = p.Chroma.Samples(p.Size); p.Chroma == Monochrome {
			break
		}
	}
	return p, true
}

func (f Format) sampleBytes() int { return (f.Depth + 7) / 8 }

// YCbCr returns a part of an 8-bit colour picture without copying it. The part
// must begin where a sample of chroma does, and is moved to the origin.
func (p Picture) YCbCr(part image.Rectangle) *image.YCbCr {
	img := &image.YCbCr{
		Y: p.Planes[0], Cb: p.Planes[1], Cr: p.Planes[2], YStride: p.Strides[0], CStride: p.Strides[1],
		SubsampleRatio: p.Chroma.Ratio(), Rect: image.Rectangle{Max: p.Size},
	}
	img = img.SubImage(part).(*image.YCbCr)
	img.Rect = img.Rect.Sub(part.Min)
	return img
}

package decoder

import (
	"image"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/resize"
)

// scaled returns the picture at another size, with samples of 8 bits.
func (p Picture) scaled(size image.Point) Picture {
	axis := func(from, to int) resize.Axis { return resize.Axis{Source: from, To: float64(from), Size: to} }
	result := Picture{Format: Format{8, p.Chroma, p.Coding}, Size: size}
	from, to := p.Size, size
	for i, samples := range p.Planes {
		if samples == nil {
			break
		}
		resizer, row := resize.New(axis(from.X, to.X), axis(from.Y, to.Y), 1), make([]byte, from.X)
		for y := range from.Y {
			for x := range row {
				row[x] = byte(colour.Sample(samples[y*p.Strides[i]:], x, p.Depth > 8) >> (p.Depth - 8))
			}
			resizer.WriteRow(row)
		}
		result.Planes[i], result.Strides[i] = resizer.Plane().Pix, resizer.Plane().Stride
		from, to = p.Chroma.Samples(p.Size), p.Chroma.Samples(size)
	}
	return result
}

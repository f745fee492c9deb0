package heif

import (
	"image"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
)

// planarCoding reports whether the image is stored as phones store photos:
// opaque 8-bit HEVC, with the matrix of JPEG. Its planes can then become a JPEG
// without ever being RGB.
func (f *File) planarCoding() (coding colour.Coding, ok bool) {
	for _, t := range f.colour.tiles {
		s, err := readStream(t.properties.find("hvcC"))
		coding = s.coding(f.colour.properties)
		if err != nil || t.kind != kindHEVC || s.chroma == monochrome || s.lumaDepth != 8 || !coding.IsBT601() {
			return coding, false
		}
	}
	return coding, len(f.alpha.tiles) == 0
}

func (f *File) decodePlanar(coding colour.Coding) (image.Image, error) {
	canvas := image.NewYCbCr(image.Rectangle{Max: f.Size}, image.YCbCrSubsampleRatio444)
	tiles := f.colour.shown()
	err := decodeEach(tiles, func(m *machine, i int) error {
		s, planes, err := m.decodePlanes(tiles[i])
		if err != nil {
			return err
		}
		from, to := f.colour.place(tiles[i])
		for n, dst := range [][]byte{canvas.Y, canvas.Cb, canvas.Cr} {
			for y := range to.Dy() {
				copy(dst[canvas.YOffset(to.Min.X, to.Min.Y+y):][:to.Dx()], planes[n][(from.Y+y)*s.stride()+from.X:])
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if !coding.FullRange {
		colour.WidenVideoRange(canvas)
	}
	return canvas, nil
}

package heif

import (
	"errors"
	"fmt"
	"image"

	"github.com/attache/attache/pkg/media/picture/internal/decoder"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

// canStayPlanar reports whether the image is stored as phones store photos, so
// that its planes can become a JPEG without ever being RGB.
func (f *File) canStayPlanar(format decoder.Format) bool {
	even := func(p image.Point) bool { return p.X%2 == 0 && p.Y%2 == 0 }
	// Neither the crop nor the edge of a tile may split a sample of chroma.
	aligned := even(f.colour.view.crop.Min) && (len(f.colour.tiles) == 1 || even(f.colour.tiles[0].bounds.Size()))
	return aligned && len(f.alpha.tiles) == 0 && format.Depth == 8 && format.Chroma != decoder.Monochrome && format.CanRecode()
}

func (f *File) planarCanvas(format decoder.Format) (image.Image, painter) {
	canvas := image.NewYCbCr(image.Rectangle{Max: f.Size}, format.Chroma.Ratio())
	return canvas, func(p piece, picture decoder.Picture) error {
		if picture.Format != format {
			return errors.New("its tiles are in different formats")
		}
		from, to := p.layer.place(p.tile)
		src, dst := picture.YCbCr(to.Sub(to.Min).Add(from)), canvas.SubImage(to).(*image.YCbCr)
		chroma := format.Chroma.Samples(to.Size())
		copyPlane(dst.Y, dst.YStride, src.Y, src.YStride, to.Size())
		copyPlane(dst.Cb, dst.CStride, src.Cb, src.CStride, chroma)
		copyPlane(dst.Cr, dst.CStride, src.Cr, src.CStride, chroma)
		return nil
	}
}

func copyPlane(dst []byte, dstStride int, src []byte, srcStride int, size image.Point) {
	for y := range size.Y {
		copy(dst[y*dstStride:][:size.X], src[y*srcStride:])
	}
}

func (f *File) rgbCanvas() (image.Image, painter) {
	canvas := image.NewNRGBA(image.Rectangle{Max: f.Size})
	return canvas, func(p piece, picture decoder.Picture) error {
		row, ok := picture.RGBA()
		if !ok {
			return refuse.Rare("HEIF", fmt.Sprintf("colour matrix %d", picture.Matrix))
		}
		merge := func(dst, src []byte) { copy(dst, src) }
		if p.layer == &f.alpha {
			merge = copyAlpha
		} else if len(f.alpha.tiles) > 0 {
			merge = copyColour
		}
		from, to := p.layer.place(p.tile)
		for y := range to.Dy() {
			merge(canvas.Pix[canvas.PixOffset(to.Min.X, to.Min.Y+y):][:4*to.Dx()], row(from.Y + y)[4*from.X:])
		}
		return nil
	}
}

func copyColour(dst, src []byte) {
	for ; len(dst) >= 4 && len(src) >= 4; dst, src = dst[4:], src[4:] {
		*(*[3]byte)(dst) = [3]byte(src)
	}
}

// copyAlpha takes green, since transparency is coded as a grey image.
func copyAlpha(dst, src []byte) {
	for ; len(dst) >= 4 && len(src) >= 4; dst, src = dst[4:], src[4:] {
		dst[3] = src[1]
	}
}

// asPremultiplied is for colours that the file has already multiplied by alpha.
func asPremultiplied(canvas *image.NRGBA) *image.RGBA {
	// Lossy coding can leave a colour above its alpha, which image.RGBA forbids.
	for p := canvas.Pix; len(p) >= 4; p = p[4:] {
		p[0], p[1], p[2] = min(p[0], p[3]), min(p[1], p[3]), min(p[2], p[3])
	}
	return (*image.RGBA)(canvas)
}

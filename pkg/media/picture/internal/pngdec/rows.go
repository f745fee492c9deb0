package pngdec

import (
	"errors"
	"image"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/inflate"
	"github.com/attache/attache/pkg/media/picture/internal/plane"
)

// Decode calls writeRow with each row, from the top, which must neither change
// nor retain it.
func (img *Image) Decode(writeRow func(row []byte)) error {
	if n := len(img.palette); img.colourType == paletted && (n == 0 || n%3 != 0 || n > 3*256) {
		return errors.New("its palette is invalid")
	}
	z, err := inflate.NewReader(&idatReader{chunks: img.pixels})
	if err != nil {
		return err
	}
	if img.interlaced {
		err = img.readInterlaced(z, writeRow)
	} else {
		err = img.readRows(z, img.width, img.height, writeRow)
	}
	if err != nil {
		return err
	}
	return z.Finish()
}

// Whole decodes the image into memory.
func (img *Image) Whole() (image.Image, error) {
	whole, channels := image.NewNRGBA(img.Bounds()), img.Channels()
	rest := whole.Pix
	return whole, img.Decode(func(row []byte) {
		for samples := range slices.Chunk(row, channels) {
			*(*[4]byte)(rest), rest = toRGBA(samples), rest[4:]
		}
	})
}

// readInterlaced gathers the seven passes of Adam7. The last pass holds the odd
// rows whole, so only the even rows are kept.
func (img *Image) readInterlaced(z *inflate.Reader, writeRow func([]byte)) error {
	n := img.Channels()
	even := plane.New(img.width, (img.height+1)/2, n)
	for _, pass := range [...]struct{ x, y, dx, dy int }{
		{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2},
	} {
		y := pass.y
		scatter := func(row []byte) {
			spread(even.Row(y / 2)[pass.x*n:], row, n, pass.dx*n)
			y += pass.dy
		}
		width, height := (img.width-pass.x+pass.dx-1)/pass.dx, (img.height-pass.y+pass.dy-1)/pass.dy
		if err := img.readRows(z, width, height, scatter); err != nil {
			return err
		}
	}
	next := 0
	err := img.readRows(z, img.width, img.height/2, func(odd []byte) {
		writeRow(even.Row(next))
		writeRow(odd)
		next++
	})
	if err == nil && next < even.Height {
		writeRow(even.Row(next))
	}
	return err
}

// spread copies pixels of n bytes to places that are step bytes apart.
func spread(dst, src []byte, n, step int) {
	for from, to := 0, 0; from < len(src); from, to = from+n, to+step {
		switch n {
		case 4:
			*(*[4]byte)(dst[to:]) = [4]byte(src[from:])
		case 3:
			*(*[3]byte)(dst[to:]) = [3]byte(src[from:])
		default:
			dst[to] = src[from]
		}
	}
}

// readRows reads the image, or one pass of it.
func (img *Image) readRows(z *inflate.Reader, width, height int, writeRow func([]byte)) error {
	if width == 0 {
		return nil
	}
	// Where a byte holds several pixels, the filters treat it as one pixel.
	bits := img.samples * img.depth
	rows := filteredRows{z, (width*bits + 7) / 8, (bits + 7) / 8}
	convert, unfilter := img.converter(width), rows.unfilterEach

	// A file that compresses this badly is a photograph, in which few pixels
	// repeat the one above them.
	const photographic = 9
	if unfilterDiagonals != nil && photographic*len(img.pixels) > img.width*img.height*bits/8 {
		unfilter = rows.unfilterStrips
	}
	return unfilter(height, func(row []byte) { writeRow(convert(row)) })
}

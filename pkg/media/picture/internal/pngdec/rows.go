package pngdec

import (
	"errors"
	"image"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/plane"
)

// Decode calls writeRow with each row, from the top, which must not retain it.
func (img *Image) Decode(writeRow func(row []byte)) error {
	if n := len(img.palette); img.colourType == paletted && (n == 0 || n%3 != 0 || n > 3*256) {
		return errors.New("its palette is invalid")
	}
	z, err := newInflater(img.pixels)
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
	return z.finish()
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

// readInterlaced gathers the seven passes of Adam7. The last holds the odd rows
// whole, so only the even ones are kept.
func (img *Image) readInterlaced(z *inflater, writeRow func([]byte)) error {
	n := img.Channels()
	even := plane.New(img.width, (img.height+1)/2, n)
	for _, pass := range [...]struct{ x, y, dx, dy int }{
		{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2},
	} {
		y := pass.y
		scatter := func(row []byte) {
			to := even.Row(y / 2)[pass.x*n:]
			for x := range len(row) / n {
				copy(to[x*pass.dx*n:], row[x*n:][:n])
			}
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

// readRows reads the image, or one pass of it, a strip at a time.
func (img *Image) readRows(z *inflater, width, height int, writeRow func([]byte)) error {
	if width == 0 {
		return nil
	}
	// Filters take a byte of several small pixels for one.
	bits := img.samples * img.depth
	rowBytes, pixelBytes := (width*bits+7)/8, (bits+7)/8
	s, convert := newStrip(rowBytes/pixelBytes, pixelBytes), img.converter(width)
	for left := height; left > 0; {
		rows := min(left, plane.Tile-1)
		if err := s.fill(z, rows); err != nil {
			return err
		}
		unfilter(s, rows)
		for y := 1; y <= rows; y++ {
			writeRow(convert(s.row(y)))
		}
		copy(s.row(0), s.row(rows))
		left -= rows
	}
	return nil
}

// fill reads the next rows. Each begins with a byte that names its filter.
func (s *strip) fill(z *inflater, rows int) error {
	for y := 1; y <= rows; y++ {
		line := s.skewed.Pix[s.start(y)-1:][:1+s.rowBytes]
		if err := z.read(line); err != nil {
			return err
		}
		if s.filters[y], line[0] = line[0], 0; s.filters[y] > filterPaeth {
			return errors.New("a row has an unknown filter")
		}
	}
	return nil
}

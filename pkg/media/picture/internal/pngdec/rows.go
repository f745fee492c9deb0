package pngdec

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/flate"

	"github.com/attache/attache/pkg/media/picture/internal/adler"
	"github.com/attache/attache/pkg/media/picture/internal/chunk"
	"github.com/attache/attache/pkg/media/picture/internal/plane"
)

// Decode calls writeRow with each row, from the top, which must not retain it.
// The image must not be of a rare kind.
func (img *Image) Decode(writeRow func(row []byte)) error {
	pixelBytes := img.Channels()
	if img.colourType == paletted {
		if n := len(img.palette); n == 0 || n%3 != 0 || n > 3*256 {
			return errors.New("its palette is invalid")
		}
		pixelBytes, writeRow = 1, img.expanding(writeRow)
	}
	z, err := newInflater(img.pixels)
	if err != nil {
		return err
	}
	s := newStrip(img.width, pixelBytes)
	for left := img.height; left > 0; {
		rows := min(left, plane.Tile-1)
		if err := s.fill(z, rows); err != nil {
			return err
		}
		unfilter(s, rows)
		for y := 1; y <= rows; y++ {
			writeRow(s.row(y))
		}
		copy(s.row(0), s.row(rows))
		left -= rows
	}
	return z.finish()
}

// expanding looks rows of indices up in the palette.
func (img *Image) expanding(writeRow func([]byte)) func([]byte) {
	var colours [256][4]byte
	for i := range colours {
		colours[i][3] = 0xff // An index past the palette is black, as in browsers.
		if 3*i < len(img.palette) {
			copy(colours[i][:3], img.palette[3*i:])
		}
		if i < len(img.alphas) {
			colours[i][3] = img.alphas[i]
		}
	}
	row := make([]byte, 4*img.width)
	return func(indices []byte) {
		for x, i := range indices {
			*(*[4]byte)(row[4*x:]) = colours[i]
		}
		writeRow(row)
	}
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

// inflater reads the zlib stream that runs through the IDAT chunks. It does
// the work of a zlib reader so as to use the fast checksum.
type inflater struct {
	packed   *bufio.Reader
	unpacked io.Reader
	sum      adler.Checksum
}

var errCompressed = errors.New("its compressed data is invalid")

func newInflater(chunks []byte) (*inflater, error) {
	packed := bufio.NewReaderSize(&idatReader{chunks: chunks}, 32<<10)
	var header [2]byte
	if _, err := io.ReadFull(packed, header[:]); err != nil {
		return nil, err
	}
	const deflate, presetDictionary = 8, 0x20
	if header[0]&0x8f != deflate || header[1]&presetDictionary != 0 || binary.BigEndian.Uint16(header[:])%31 != 0 {
		return nil, errCompressed
	}
	return &inflater{packed, flate.NewReader(packed), adler.Empty}, nil
}

func (z *inflater) read(p []byte) error {
	_, err := io.ReadFull(z.unpacked, p)
	if _, invalid := errors.AsType[flate.CorruptInputError](err); invalid {
		return errCompressed
	}
	z.sum = z.sum.Add(p)
	return err
}

// finish checks that the stream ends after the last row, with the right checksum.
func (z *inflater) finish() error {
	var trailer [4]byte
	if _, err := io.ReadFull(z.unpacked, trailer[:1]); !errors.Is(err, io.EOF) {
		return errCompressed
	}
	if _, err := io.ReadFull(z.packed, trailer[:]); err != nil {
		return err
	}
	if adler.Checksum(binary.BigEndian.Uint32(trailer[:])) != z.sum {
		return errors.New("the checksum of its pixels is wrong")
	}
	return nil
}

// idatReader reads the bodies of consecutive IDAT chunks.
type idatReader struct {
	body, chunks []byte
}

func (r *idatReader) Read(p []byte) (int, error) {
	for len(r.body) == 0 {
		c, rest, err := chunk.Next(r.chunks)
		if err != nil || c.Name() != "IDAT" {
			return 0, io.EOF
		}
		r.body, r.chunks = c.Body(), rest
	}
	n := copy(p, r.body)
	r.body = r.body[n:]
	return n, nil
}

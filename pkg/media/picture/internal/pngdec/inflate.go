package pngdec

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/flate"

	"github.com/attache/attache/pkg/media/picture/internal/adler"
	"github.com/attache/attache/pkg/media/picture/internal/chunk"
)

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

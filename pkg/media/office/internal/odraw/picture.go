package odraw

import (
	"bytes"
	"compress/zlib"
	"io"
	"strconv"

	"github.com/attache/attache/pkg/media/internal/figure"
	"github.com/attache/attache/pkg/media/office/internal/binfile"
)

const (
	storeContainer = 0xF001
	storeEntry     = 0xF007
	blipEMF        = 0xF01A
	blipPICT       = 0xF01C
	blipDIB        = 0xF01F
	blipLast       = 0xF02A
)

// Store holds the pictures that shapes refer to, by their numbers from 1.
type Store map[int]figure.Picture

// ReadStore lists the pictures of a drawing group. A picture that the group does
// not hold itself is in the stream that is passed as delayed.
func ReadStore(file *binfile.File, group Record, delayed binfile.Bytes) Store {
	store := Store{}
	for entry := range group.Find(storeContainer).Children() {
		n := len(store) + 1
		store[n] = figure.Picture{Name: strconv.Itoa(n), Read: pictureReader(file, entry, delayed)}
	}
	return store
}

// Inline reads a shape that is followed by its own picture. The name tells it
// from the file's other pictures.
func Inline(file *binfile.File, name string, data binfile.Bytes) (picture figure.Picture, found bool) {
	container := First(data)
	s := readShape(container, 0, new(int))
	entry := First(data.From(HeaderSize + len(container.Bytes)))
	picture = s.describe(figure.Picture{Name: name, Read: pictureReader(file, entry, nil)})
	return picture, picture.Read != nil || s.hasPicture()
}

// hasPicture is also true of a picture that is only linked to.
func (s *Shape) hasPicture() bool { return s.pictureNumber() != 0 || s.number(pictureName) != 0 }

func (s *Shape) pictureNumber() int {
	const filledWithPicture = 3
	if n := s.number(pictureIndex); n != 0 || s.number(fillType) != filledWithPicture {
		return n
	}
	return s.number(fillPicture)
}

func (s *Shape) describe(p figure.Picture) figure.Picture {
	const tenth = 1 << 16 / 10
	p.Description = s.text(description)
	crop := func(side int) int32 { return int32(s.number(side)) }
	p.Cropped = max(crop(cropTop)+crop(cropBottom), crop(cropLeft)+crop(cropRight)) > tenth
	return p
}

// pictureReader returns nil if there is no picture that may be read.
func pictureReader(file *binfile.File, blip Record, delayed binfile.Bytes) func() ([]byte, error) {
	const entrySize, hashSize, metafileHeaderSize, deflated = 36, 16, 34, 0
	if blip.Type == storeEntry {
		held := blip.From(entrySize + blip.U8(33))
		if len(held) == 0 && blip.U32(20) > 0 {
			held = delayed.From(blip.U32(28))
		}
		blip = First(held)
	}
	if blip.Type < blipEMF || blip.Type > blipLast {
		return nil
	}
	data := blip.From(hashSize * (1 + blip.Instance&1))
	size, read := len(data), func() ([]byte, error) { return data.From(1), nil }
	switch {
	case blip.Type == blipDIB:
		read = func() ([]byte, error) { return figure.BMP(data.From(1)), nil }
	case blip.Type <= blipPICT && data.U8(32) == deflated:
		size = max(size, data.U32(0))
		read = func() ([]byte, error) { return inflate(data.From(metafileHeaderSize), size) }
	case blip.Type <= blipPICT:
		read = func() ([]byte, error) { return data.From(metafileHeaderSize), nil }
	}
	if !file.AdmitPicture(size) {
		return nil
	}
	return read
}

func inflate(data []byte, limit int) ([]byte, error) {
	r, err := zlib.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, int64(limit)))
}

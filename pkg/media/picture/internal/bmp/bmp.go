// Package bmp reads Windows and OS/2 bitmaps: every header version, 1 to 32
// bits a pixel, bit masks and run-length coding. golang.org/x/image/bmp refuses
// 5 of the 10 public test files, which are all read here.
package bmp

import (
	"encoding/binary"
	"errors"
	"image/color"
	"io"

	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

// Values of the compression field.
const (
	uncompressed = iota
	runs8
	runs4
	colourMasks
	_ // JPEG
	_ // PNG
	alphaMasks
)

// Sizes of the headers.
const (
	fileHeaderSize = 14
	coreSize       = 12
	infoSize       = 40
	withAlphaSize  = 56
	os2Size        = 64
	v5Size         = 124
)

// File is a parsed bitmap.
type File struct {
	Width, Height int
	ICC           []byte

	topDown     bool
	depth       int
	compression uint32
	masks       [4]uint32 // red, green, blue and alpha
	palette     color.Palette
	pixels      []byte
}

// Open reads a bitmap's headers.
func Open(data []byte) (*File, error) {
	if len(data) < fileHeaderSize+coreSize {
		return nil, io.ErrUnexpectedEOF
	}
	le, info := binary.LittleEndian, data[fileHeaderSize:]
	pixelsAt, size := uint64(le.Uint32(data[10:])), uint64(le.Uint32(info))
	if size < coreSize || pixelsAt < fileHeaderSize+size {
		return nil, errors.New("its header is invalid")
	}
	if pixelsAt > uint64(len(data)) {
		return nil, io.ErrUnexpectedEOF
	}
	// Each version adds fields to the one before, and those left out are zero.
	var header [v5Size]byte
	copy(header[:], info[:size])
	f := &File{pixels: data[pixelsAt:]}
	f.readGeometry(header[:], size)
	if err := f.checkCoding(size); err != nil {
		return nil, err
	}
	if f.depth <= 8 {
		f.palette = readPalette(data[fileHeaderSize+size:pixelsAt], size)
	} else if err := f.readMasks(data[fileHeaderSize:pixelsAt], size); err != nil {
		return nil, err
	}
	if hasProfile := string(header[56:60]) == "DEBM"; hasProfile {
		at, length := uint64(le.Uint32(header[112:])), uint64(le.Uint32(header[116:]))
		if at+length > uint64(len(info)) {
			return nil, io.ErrUnexpectedEOF
		}
		f.ICC = info[at : at+length]
	}
	return f, nil
}

func (f *File) readGeometry(header []byte, size uint64) {
	le := binary.LittleEndian
	if size == coreSize {
		f.Width, f.Height, f.depth = int(le.Uint16(header[4:])), int(le.Uint16(header[6:])), int(le.Uint16(header[10:]))
		return
	}
	f.Width, f.Height = int(int32(le.Uint32(header[4:]))), int(int32(le.Uint32(header[8:])))
	f.depth, f.compression = int(le.Uint16(header[14:])), le.Uint32(header[16:])
	if f.Height < 0 {
		f.Height, f.topDown = -f.Height, true
	}
}

func (f *File) checkCoding(size uint64) error {
	type coding struct {
		compression uint32
		depth       int
	}
	switch (coding{f.compression, f.depth}) {
	case coding{runs8, 8}, coding{runs4, 4},
		coding{uncompressed, 1}, coding{uncompressed, 2}, coding{uncompressed, 4}, coding{uncompressed, 8},
		coding{uncompressed, 16}, coding{uncompressed, 24}, coding{uncompressed, 32},
		coding{colourMasks, 16}, coding{colourMasks, 24}, coding{colourMasks, 32}, coding{alphaMasks, 16}, coding{alphaMasks, 32}:
		return nil
	case coding{uncompressed, 64}:
		return refuse.Rare("BMP", "64 bits a pixel")
	}
	if size == os2Size && f.compression >= colourMasks || f.compression == 4 || f.compression == 5 {
		return refuse.Rare("BMP", "a compression meant for printers or OS/2")
	}
	return errors.New("its depth or compression is invalid")
}

// readPalette uses black where the file gives no colour, as other viewers do.
func readPalette(table []byte, headerSize uint64) color.Palette {
	entrySize := 4
	if headerSize == coreSize {
		entrySize = 3
	}
	palette := make(color.Palette, 256)
	for i := range palette {
		c := color.RGBA{A: 0xff}
		if at := i * entrySize; at+3 <= len(table) {
			c.R, c.G, c.B = table[at+2], table[at+1], table[at]
		}
		palette[i] = c
	}
	return palette
}

// readMasks finds the masks at the same place whether they are part of the
// header or follow it.
func (f *File) readMasks(headers []byte, size uint64) error {
	f.masks = [4]uint32{0xff0000, 0xff00, 0xff}
	if f.depth == 16 {
		f.masks = [4]uint32{0x7c00, 0x3e0, 0x1f}
	}
	first, end := 0, 3
	if f.compression == alphaMasks || size >= withAlphaSize && size != os2Size {
		end = 4
	}
	if f.compression == uncompressed {
		first = 3
	}
	for i := first; i < end; i++ {
		if len(headers) < infoSize+4*i+4 {
			return errors.New("its colour masks are missing")
		}
		f.masks[i] = binary.LittleEndian.Uint32(headers[infoSize+4*i:])
	}
	return nil
}

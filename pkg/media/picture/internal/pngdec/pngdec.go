// Package pngdec decodes the usual kinds of PNG row by row, without ever
// holding the image: 8-bit grey, RGB, RGBA and palette, not interlaced.
package pngdec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/chunk"
)

// The colour types of PNG that are decoded here.
const (
	grey     = 0
	rgb      = 2
	paletted = 3
	rgba     = 6
)

// Image is a file whose chunks have been checked.
type Image struct {
	width, height int
	colourType    byte
	// usual says that the file's depth and method are the ones decoded here.
	usual bool
	// chunks runs from the header to the end chunk, and pixels from the first IDAT.
	chunks, pixels  []byte
	palette, alphas []byte
}

// Open checks a PNG file of any kind, but does not decompress it.
func Open(data []byte) (*Image, error) {
	data, ok := bytes.CutPrefix(data, []byte(chunk.Signature))
	if !ok {
		return nil, errors.New("it does not start as a PNG")
	}
	img := new(Image)
	for rest := data; ; {
		c, after, err := chunk.Next(rest)
		if err != nil {
			return nil, err
		}
		if isFirst := len(rest) == len(data); isFirst != (c.Name() == "IHDR") {
			return nil, errHeader
		}
		if err := img.read(c, rest); err != nil {
			return nil, err
		}
		if rest = after; c.Name() == "IEND" {
			img.chunks = data[:len(data)-len(rest)]
			return img, nil
		}
	}
}

var errHeader = errors.New("its header is invalid")

// read takes in the chunk with which from begins.
func (img *Image) read(c chunk.Chunk, from []byte) error {
	name := c.Name()
	if (c.Critical() || name == "tRNS") && !c.Intact() {
		return fmt.Errorf("the checksum of its %q chunk is wrong", name)
	}
	switch {
	case name == "IHDR":
		return img.readHeader(c.Body())
	case name == "PLTE":
		img.palette = c.Body()
	case name == "tRNS":
		img.alphas = c.Body()
	case name == "IDAT" && img.pixels == nil:
		img.pixels = from
	case name != "IDAT" && name != "IEND" && c.Critical():
		return fmt.Errorf("it depends on an unknown %q chunk", name)
	}
	return nil
}

func (img *Image) readHeader(body []byte) error {
	if len(body) != 13 {
		return errHeader
	}
	img.width, img.height = int(int32(binary.BigEndian.Uint32(body))), int(int32(binary.BigEndian.Uint32(body[4:])))
	if min(img.width, img.height) <= 0 {
		return errHeader
	}
	depth, methods := body[8], body[10:]
	img.colourType, img.usual = body[9], depth == 8 && string(methods) == "\x00\x00\x00"
	return nil
}

// Bounds is the extent of the image.
func (img *Image) Bounds() image.Rectangle { return image.Rect(0, 0, img.width, img.height) }

// Channels is the number of channels that Decode writes: 1 for grey, 3 for RGB
// and 4 for RGB with straight alpha. It is 0 if the file is of a rare kind.
func (img *Image) Channels() int {
	switch {
	case !img.usual:
	case img.colourType == rgba, img.colourType == paletted:
		return 4
	case img.colourType == rgb && img.alphas == nil:
		return 3
	case img.colourType == grey && img.alphas == nil:
		return 1
	}
	return 0
}

// Bare returns an opaque file without its metadata, its animation and whatever
// follows its end. It returns nil if the chunks are not in their proper order,
// which not every decoder forgives.
func (img *Image) Bare(keepProfile bool) []byte {
	file := append(make([]byte, 0, len(chunk.Signature)+len(img.chunks)), chunk.Signature...)
	beforePixels := []string{"IHDR", "PLTE", "tRNS", "sRGB", "gAMA", "cHRM", "sBIT", "pHYs", "bKGD"}
	if keepProfile {
		beforePixels = append(beforePixels, "iCCP")
	}
	for rest := img.chunks; len(rest) > 0; {
		var c chunk.Chunk
		c, rest, _ = chunk.Next(rest) // Open has been this way.
		name := c.Name()
		switch i := slices.Index(beforePixels, name); {
		case name == "IDAT", name == "IEND":
			file, beforePixels = append(file, c...), nil
		case i >= 0 && c.Intact():
			file, beforePixels = append(file, c...), slices.Delete(beforePixels, i, i+1)
		case name == "PLTE":
			return nil
		}
	}
	return file
}

// Package pngdec decodes a PNG of any kind row by row, to 8 bits a sample. It
// holds an image in memory only if the image is interlaced.
package pngdec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/chunk"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

// The colour types of PNG.
const (
	grey      = 0
	rgb       = 2
	paletted  = 3
	greyAlpha = 4
	rgba      = 6
)

// Image is a file whose chunks have been checked.
type Image struct {
	width, height int
	colourType    byte
	// A stored pixel is so many samples, each of depth bits.
	samples, depth int
	interlaced     bool
	// chunks runs from the header to the end chunk, and pixels from the first IDAT.
	chunks, pixels  []byte
	palette, alphas []byte
}

// Open checks a file, but does not decompress it.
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
		if c.Name() == "CgBI" {
			return nil, refuse.Rare("PNG", "the private layout of iOS app bundles")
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
	img.depth, img.colourType, img.interlaced = int(body[8]), body[9], body[12] == 1
	depths := []int{8, 16}
	switch img.colourType {
	case grey:
		img.samples, depths = 1, []int{1, 2, 4, 8, 16}
	case paletted:
		img.samples, depths = 1, []int{1, 2, 4, 8}
	case greyAlpha:
		img.samples = 2
	case rgb:
		img.samples = 3
	case rgba:
		img.samples = 4
	}
	knownMethods := body[10] == 0 && body[11] == 0 && body[12] <= 1
	if min(img.width, img.height, img.samples) <= 0 || !slices.Contains(depths, img.depth) || !knownMethods {
		return errHeader
	}
	return nil
}

// Bounds is the extent of the image.
func (img *Image) Bounds() image.Rectangle { return image.Rect(0, 0, img.width, img.height) }

// IsGrey reports whether the samples are stored without colour.
func (img *Image) IsGrey() bool { return img.colourType == grey || img.colourType == greyAlpha }

// Channels is the number of channels that Decode writes: 1 for grey, 3 for RGB
// and 4 for RGB with straight alpha.
func (img *Image) Channels() int {
	switch {
	case img.colourType == greyAlpha, img.colourType == rgba, img.alphas != nil:
		return 4
	case img.colourType == grey:
		return 1
	}
	return 3
}

// Chunk returns the body of the first chunk of that name, or nil.
func (img *Image) Chunk(name string) []byte {
	for c := range img.all {
		if c.Name() == name {
			return c.Body()
		}
	}
	return nil
}

func (img *Image) all(yield func(chunk.Chunk) bool) {
	for c, rest, err := chunk.Next(img.chunks); err == nil && yield(c); {
		c, rest, err = chunk.Next(rest)
	}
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
	for c := range img.all {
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

package heif

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

// decodeHEVC converts a tile's planes to RGB.
func (m *machine) decodeHEVC(t tile, inherited boxes) (rows, error) {
	s, planes, err := m.decodePlanes(t)
	if err != nil {
		return nil, err
	}
	coding := s.coding(inherited)
	toRGB, ok := coding.ToRGB(s.lumaDepth)
	if !ok {
		return nil, refuse.Rare("HEIF", fmt.Sprintf("colour matrix %d", coding.Matrix))
	}
	row := make([]byte, 4*t.bounds.Dx())
	return func(y int) []byte {
		at := y * s.stride()
		toRGB(row, planes[0][at:], planes[1][at:], planes[2][at:])
		return row
	}, nil
}

// coding prefers the container's word on colour to the stream's.
func (s stream) coding(properties boxes) colour.Coding {
	points, ok := properties.codePoints()
	if !ok {
		points = s.points
	}
	if s.chroma == monochrome {
		points.Matrix = unspecified
	}
	return points.Coding
}

// decodePlanes returns a tile's Y, Cb and Cr, each at full size. They are valid
// until the next run.
func (m *machine) decodePlanes(t tile) (s stream, planes [][]byte, err error) {
	config := slices.Clone(t.properties.find("hvcC"))
	if s, err = readStream(config); err != nil {
		return s, nil, err
	}
	if err := checkHEVC(t, s, config); err != nil {
		return s, nil, err
	}
	// libheif always upsamples chroma, and would then reduce it to what is stated here.
	config[configChroma] |= chroma444
	file := standalone("heic", t, box{"hvcC", config}, sizeProperty(s.size.X, s.size.Y))
	planeSize := s.stride() * s.size.Y
	_, pixels, err := m.run(t.kind, file, 3*planeSize, func(j job) []uint64 {
		const headerOnly = 0
		width, height, space, chroma, premultiplied := j.results, j.results+4, j.results+8, j.results+12, j.results+16
		return []uint64{j.file, j.fileSize, headerOnly, width, height, space, chroma, premultiplied, j.pixels}
	})
	if err != nil {
		return s, nil, err
	}
	if planes = slices.Collect(slices.Chunk(pixels, planeSize)); s.chroma == chroma420 {
		s.mendBorder(planes[1])
		s.mendBorder(planes[2])
	}
	return s, planes, nil
}

// stride is the length of a row of a plane, as libheif pads it.
func (s stream) stride() int {
	return (max(64, (s.size.X+1)&^1)*s.sampleSize() + 15) &^ 15
}

func (s stream) sampleSize() int { return (s.lumaDepth + 7) / 8 }

// mendBorder gives the outermost samples of a chroma plane their neighbours'
// values. libheif 1.18 upsamples them from the wrong place, which would draw a
// coloured line around every tile.
func (s stream) mendBorder(plane []byte) {
	if min(s.size.X, s.size.Y) < 3 {
		return
	}
	stride, n := s.stride(), s.sampleSize()
	right, bottom := (s.size.X-1)*n, (s.size.Y-1)*stride
	for row := range slices.Chunk(plane, stride) {
		copy(row, row[n:2*n])
		copy(row[right:], row[right-n:right])
	}
	copy(plane, plane[stride:2*stride])
	copy(plane[bottom:], plane[bottom-stride:bottom])
}

// checkHEVC looks for what libde265 would paint over without an error.
func checkHEVC(t tile, s stream, config []byte) error {
	const mostPadding = 128
	if !s.size.Sub(t.bounds.Size()).In(image.Rect(0, 0, mostPadding, mostPadding)) {
		return errors.New("its size differs from the one in its header")
	}
	if s.chroma != monochrome && s.lumaDepth != s.chromaDepth {
		return refuse.Rare("HEIF", "different depths for brightness and colour")
	}
	if config[configLengthSize]&3 != 3 {
		return refuse.Rare("HEIF", "short HEVC length fields")
	}
	// HEVC escapes runs of zeros, so a long one is a hole.
	data := t.data()
	if bytes.Contains(data, make([]byte, 64)) {
		return refuse.ErrBlank
	}
	r := reader{data: data}
	for r.err == nil && r.at < 8*len(data) {
		r.take(r.bits(32))
	}
	return r.err
}

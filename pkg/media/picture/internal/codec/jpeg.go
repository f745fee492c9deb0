package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/jpeg"
	"io"
	"slices"
	"sync"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/rare"
)

// JPEG markers, from table B.1 of ITU-T T.81.
const (
	markerBaseline = 0xc0
	markerExtended = 0xc1
	markerHuffman  = 0xc4
	markerLastSOF  = 0xcf
	markerRestart0 = 0xd0
	markerEnd      = 0xd9
	markerScan     = 0xda
	markerEXIF     = 0xe1
	markerICC      = 0xe2

	jpegStart  = "\xff\xd8"
	jpegEnd    = "\xff\xd9"
	exifPrefix = "Exif\x00\x00"
	iccPrefix  = "ICC_PROFILE\x00"
)

// jpegHead is the segments before the first scan that matter here.
type jpegHead struct {
	frameMarker byte
	frame, scan []byte
	huffman     []byte
	exif        []byte
	// iccParts each start with their number and the number of parts.
	iccParts [][]byte
	// rest is the file from the first scan's data on.
	rest []byte
}

func openJPEG(data []byte) (source, error) {
	head, err := readJPEGHead(data)
	if err != nil {
		return source{}, err
	}
	src := source{
		Width:       int(binary.BigEndian.Uint16(head.frame[3:])),
		Height:      int(binary.BigEndian.Uint16(head.frame[1:])),
		Orientation: exifOrientation(head.exif),
		ICC:         head.profile(),
		decode:      func() (image.Image, error) { return head.decode(data) },
	}
	switch head.components() {
	case 1:
		src.space = colour.Grey
	case 4:
		src.space = colour.CMYK
	}
	return src, nil
}

func readJPEGHead(data []byte) (head jpegHead, err error) {
	rest, ok := bytes.CutPrefix(data, []byte(jpegStart))
	if !ok {
		return head, errors.New("it does not start as a JPEG")
	}
	for head.scan == nil {
		var marker byte
		var body []byte
		if marker, body, rest, err = nextSegment(rest); err != nil {
			return head, err
		}
		switch {
		case marker == markerScan:
			head.scan, head.rest = body, rest
		case marker == markerHuffman:
			head.huffman = body
		case startsFrame(marker):
			head.frameMarker, head.frame = marker, body
		case marker == markerEXIF && head.exif == nil && bytes.HasPrefix(body, []byte(exifPrefix)):
			head.exif = body
		case marker == markerICC && len(body) > len(iccPrefix)+2 && bytes.HasPrefix(body, []byte(iccPrefix)):
			head.iccParts = append(head.iccParts, body[len(iccPrefix):])
		}
	}
	if len(head.frame) < 6 || len(head.scan) == 0 {
		return head, errors.New("its frame header is missing")
	}
	return head, nil
}

// startsFrame leaves out the three markers in the range that mean other things.
func startsFrame(marker byte) bool {
	return marker == markerBaseline || marker > markerBaseline && marker <= markerLastSOF && marker&3 != 0
}

// nextSegment skips stray bytes before a marker, as every decoder does.
func nextSegment(data []byte) (marker byte, body, rest []byte, err error) {
	for ; len(data) >= 4; data = data[1:] {
		marker = data[1]
		standsAlone := marker >= markerRestart0 && marker <= markerEnd
		if data[0] != 0xff || marker == 0 || marker == 0xff || standsAlone {
			continue
		}
		end := 2 + int(binary.BigEndian.Uint16(data[2:]))
		if end < 4 || end > len(data) {
			break
		}
		return marker, data[4:end], data[end:], nil
	}
	return 0, nil, nil, io.ErrUnexpectedEOF
}

func (h jpegHead) components() byte { return h.frame[5] }

// profile joins the parts of the ICC profile, which may come in any order.
func (h jpegHead) profile() []byte {
	slices.SortStableFunc(h.iccParts, func(a, b []byte) int { return int(a[0]) - int(b[0]) })
	var profile []byte
	for _, part := range h.iccParts {
		profile = append(profile, part[2:]...)
	}
	return profile
}

func (h jpegHead) decode(data []byte) (image.Image, error) {
	var tables, end []byte
	if h.huffman == nil {
		// Webcams and video frames leave out the standard tables.
		tables = standardHuffman()
	}
	if h.singleScan() {
		// Some cameras leave out the end marker. With a single scan it proves
		// nothing, since the decoder fails if any block is missing.
		end = []byte(jpegEnd)
	}
	img, err := jpeg.Decode(joined(data[:2], tables, data[2:], end))
	if _, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
		return nil, h.unsupported(err)
	}
	switch {
	case err == nil:
		return img, nil
	case !bytes.Contains(h.rest, []byte(jpegEnd)):
		return nil, io.ErrUnexpectedEOF
	case !h.singleScan() && h.subsampled() && bytes.Contains(h.rest, []byte{0xff, markerRestart0}):
		// The decoder miscounts the blocks between these, so the file may be sound.
		return nil, rare.Variant("JPEG", "restart markers in subsampled progressive scans")
	}
	return nil, err
}

func (h jpegHead) singleScan() bool {
	return h.frameMarker <= markerExtended && h.scan[0] == h.components()
}

func (h jpegHead) subsampled() bool {
	return h.components() > 1 && len(h.frame) > 7 && h.frame[7] != 0x11
}

func (h jpegHead) unsupported(err error) error {
	variant := "a rare layout of its colour components"
	switch {
	case h.frameMarker&8 != 0:
		variant = "arithmetic coding"
	case h.frameMarker&7 > 2:
		variant = "lossless or hierarchical coding"
	case h.frame[0] == 12:
		variant = "12-bit samples"
	case err == jpeg.UnsupportedError("unknown marker"): //nolint:errorlint // The decoder does not wrap it.
		return errors.New("it has a stray marker")
	}
	return rare.Variant("JPEG", variant)
}

// standardHuffman is a segment with the tables of annex K, which are the ones
// that the standard library's encoder writes.
var standardHuffman = sync.OnceValue(func() []byte {
	var sample bytes.Buffer
	_ = jpeg.Encode(&sample, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil) // A buffer cannot fail.
	head, _ := readJPEGHead(sample.Bytes())
	segment := binary.BigEndian.AppendUint16([]byte{0xff, markerHuffman}, uint16(2+len(head.huffman)))
	return append(segment, head.huffman...)
})

// joined reads several slices as one, without copying them first.
func joined(parts ...[]byte) io.Reader {
	readers := make([]io.Reader, len(parts))
	for i, part := range parts {
		readers[i] = bytes.NewReader(part)
	}
	return io.MultiReader(readers...)
}

package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/jpeg"
	"io"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/huffman"
	"github.com/attache/attache/pkg/media/picture/internal/jfif"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

const jpegStart, jpegEnd = "\xff\xd8", "\xff\xd9"

// jpegHead is the segments before the first scan that matter here.
type jpegHead struct {
	frameMarker jfif.Marker
	frame, scan []byte
	hasTables   bool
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
		var s jfif.Segment
		if s, rest, err = jfif.Next(rest); err != nil {
			return head, err
		}
		switch {
		case s.Marker == jfif.Scan:
			head.scan, head.rest = s.Body, rest
		case s.Marker == jfif.HuffmanTables:
			head.hasTables = true
		case s.Marker.IsFrame():
			head.frameMarker, head.frame = s.Marker, s.Body
		case s.Marker == jfif.EXIF && head.exif == nil && bytes.HasPrefix(s.Body, []byte(jfif.EXIFPrefix)):
			head.exif = s.Body
		case s.Marker == jfif.ICC && len(s.Body) > len(jfif.ICCPrefix)+2 && bytes.HasPrefix(s.Body, []byte(jfif.ICCPrefix)):
			head.iccParts = append(head.iccParts, s.Body[len(jfif.ICCPrefix):])
		}
	}
	if len(head.frame) < 6 || len(head.scan) == 0 {
		return head, errors.New("its frame header is missing")
	}
	return head, nil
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
	if !h.hasTables {
		// Webcams and video frames leave out the standard tables.
		tables = jfif.Append(nil, jfif.HuffmanTables, huffman.StandardTables(2)...)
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
	case !h.singleScan() && h.subsampled() && bytes.Contains(h.rest, []byte{0xff, byte(jfif.Restart0)}):
		// The decoder miscounts the blocks between these, so the file may be sound.
		return nil, refuse.Rare("JPEG", "restart markers in subsampled progressive scans")
	}
	return nil, err
}

func (h jpegHead) singleScan() bool {
	return h.frameMarker <= jfif.Extended && h.scan[0] == h.components()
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
	return refuse.Rare("JPEG", variant)
}

// joined reads several slices as one, without copying them first.
func joined(parts ...[]byte) io.Reader {
	readers := make([]io.Reader, len(parts))
	for i, part := range parts {
		readers[i] = bytes.NewReader(part)
	}
	return io.MultiReader(readers...)
}

// Package jpegdec decodes JPEG files, sequential or progressive, straight to a
// fraction of their size. It hands over each component row by row, and
// keeps only the coefficients that the smaller picture can show.
//
// All of the compressed data is decoded whatever the size, so a damaged file
// is always noticed.
package jpegdec

import (
	"bytes"
	"errors"
	"image"
	"io"

	"github.com/attache/attache/pkg/media/picture/internal/huffman"
	"github.com/attache/attache/pkg/media/picture/internal/jfif"
)

// These limits are over ten times what encoders write. Each scan costs a pass over the
// image, however few bytes it has.
const (
	maxScans  = 128
	maxPieces = 4096
)

var errEndless = errors.New("it has more scans or tables than any encoder writes")

// Image is a file whose frame header has been read.
type Image struct {
	frame
	// EXIF is the body of its segment, and ICC the whole profile. Either may be nil.
	EXIF, ICC []byte
	// YCbCr says that the first three components are luma and chroma.
	YCbCr bool

	data []byte
	// ambiguous says that one segment calls the components YCbCr, and another RGB.
	ambiguous bool
	// essential holds the segments and the scans that the picture depends on,
	// once it has been decoded. It stays nil if the file is irregular.
	essential []piece
}

// piece is a segment with the compressed data that follows it.
type piece struct {
	jfif.Segment
	data []byte
}

// Output says how to decode one component.
type Output struct {
	// Block is the size to which each block of 8 by 8 is decoded, from 1 to 8.
	Block image.Point
	// WriteRow is called for each row, from the top. It must not retain it.
	WriteRow func(row []byte)
}

type decoder struct {
	*frame
	tables
	planes []component
	reader huffman.Reader
	scans  int
	// streamed says that a single scan held everything, and has been written.
	streamed bool
	// irregular says that the file has a harmless flaw, which a stricter
	// decoder might not forgive.
	irregular bool
}

// Decode decodes the image, given an output for each component.
func (img *Image) Decode(outputs []Output) error {
	d := &decoder{frame: &img.frame, planes: make([]component, len(img.components)), irregular: img.ambiguous}
	for i, c := range img.components {
		d.planes[i] = component{sampling: c, Output: outputs[i], size: img.Size(i, outputs[i].Block), blocks: img.Size(i, image.Pt(1, 1))}
	}
	defer d.reader.Release()
	pieces, err := d.readSegments(img.data)
	if errors.Is(err, io.ErrUnexpectedEOF) && d.streamed {
		// Some cameras leave out the end marker. The one scan was whole, so nothing is lost.
		return nil
	}
	if err == nil && !d.streamed {
		err = d.writeWhole()
	}
	if err == nil && !d.irregular && !d.borrowed && d.ordinarySampling() {
		img.essential = pieces
	}
	return err
}

// readSegments reads up to the end marker, and returns the essential pieces.
func (d *decoder) readSegments(data []byte) (pieces []piece, err error) {
	for frames := 0; ; {
		var p piece
		if p.Segment, data, err = jfif.Next(data); err != nil {
			return nil, err
		}
		switch {
		case p.Marker == jfif.End:
			return append(pieces, p), nil
		case p.Marker == jfif.Scan:
			var rest []byte
			if rest, err = d.readScan(p.Body, data); err == nil {
				p.data, data = data[:len(data)-len(rest)], rest
			}
		case p.Marker.IsFrame():
			if frames++; frames > 1 {
				err = errFrame
			}
		default:
			err = d.define(p.Segment)
		}
		if err != nil {
			return nil, err
		}
		if isEssential(p.Segment) {
			pieces = append(pieces, p)
		}
		if len(pieces) > maxPieces || d.scans > maxScans {
			return nil, errEndless
		}
	}
}

func isEssential(s jfif.Segment) bool {
	const jfifWithoutThumbnail = 14
	switch s.Marker {
	case jfif.Scan, jfif.QuantTables, jfif.HuffmanTables, jfif.RestartInterval:
		return true
	case jfif.JFIF:
		return len(s.Body) == jfifWithoutThumbnail && bytes.HasPrefix(s.Body, []byte(jfif.JFIFPrefix))
	case jfif.ICC:
		return bytes.HasPrefix(s.Body, []byte(jfif.ICCPrefix))
	}
	return s.Marker.IsFrame() || isAdobe(s) && len(s.Body) == adobeSize
}

// Bare returns the decoded file without its metadata and without whatever
// follows its end. It returns nil if not every decoder would read that file.
func (img *Image) Bare(keepProfile bool) []byte {
	if img.essential == nil {
		return nil
	}
	file := jfif.Append(make([]byte, 0, len(img.data)), jfif.Start)
	for _, p := range img.essential {
		if keepProfile || p.Marker != jfif.ICC {
			file = append(jfif.Append(file, p.Marker, p.Body...), p.data...)
		}
	}
	return file
}

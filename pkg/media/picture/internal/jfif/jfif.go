// Package jfif reads and writes the segments that a JPEG file is made of.
package jfif

import (
	"encoding/binary"
	"io"
)

// Marker says what a segment holds.
type Marker byte

// The markers, from table B.1 of ITU-T T.81.
const (
	Baseline        Marker = 0xc0
	Extended        Marker = 0xc1
	Progressive     Marker = 0xc2
	HuffmanTables   Marker = 0xc4
	Restart0        Marker = 0xd0
	Start           Marker = 0xd8
	End             Marker = 0xd9
	Scan            Marker = 0xda
	QuantTables     Marker = 0xdb
	RestartInterval Marker = 0xdd
	JFIF            Marker = 0xe0
	EXIF            Marker = 0xe1
	ICC             Marker = 0xe2
	Adobe           Marker = 0xee
)

// What the bodies of application segments begin with.
const (
	JFIFPrefix  = "JFIF\x00"
	EXIFPrefix  = "Exif\x00\x00"
	ICCPrefix   = "ICC_PROFILE\x00"
	AdobePrefix = "Adobe"
)

// IsFrame reports whether the segment is a frame header, of any coding.
func (m Marker) IsFrame() bool { return m&0xf0 == Baseline && (m&3 != 0 || m == Baseline) }

func (m Marker) hasBody() bool { return m < Restart0 || m > End }

// Segment is a marker with its body, if it has one.
type Segment struct {
	Marker Marker
	Body   []byte
}

// Next returns the first segment of data and what follows it. It skips stray
// bytes before the marker, as every decoder does.
func Next(data []byte) (s Segment, rest []byte, err error) {
	for len(data) >= 2 && (data[0] != 0xff || data[1] == 0 || data[1] == 0xff) {
		data = data[1:]
	}
	if len(data) >= 2 && !Marker(data[1]).hasBody() {
		return Segment{Marker: Marker(data[1])}, data[2:], nil
	}
	if len(data) >= 4 {
		if end := 2 + int(binary.BigEndian.Uint16(data[2:])); end >= 4 && end <= len(data) {
			return Segment{Marker(data[1]), data[4:end]}, data[end:], nil
		}
	}
	return Segment{}, nil, io.ErrUnexpectedEOF
}

// Append writes a segment to the end of file.
func Append(file []byte, marker Marker, body ...byte) []byte {
	file = append(file, 0xff, byte(marker))
	if marker.hasBody() {
		file = append(binary.BigEndian.AppendUint16(file, uint16(2+len(body))), body...)
	}
	return file
}

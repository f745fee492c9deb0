// Package chunk reads and writes the chunks that a PNG file is made of.
package chunk

import (
	"encoding/binary"
	"hash/crc32"
	"io"
)

// Signature is what a file begins with.
const Signature = "\x89PNG\r\n\x1a\n"

// overhead is a chunk's length, name and checksum.
const overhead = 12

// Chunk is a whole chunk, as it stands in a file.
type Chunk []byte

// Next returns the chunk at the start of data, and what follows it.
func Next(data []byte) (c Chunk, rest []byte, err error) {
	if len(data) < overhead || uint64(binary.BigEndian.Uint32(data)) > uint64(len(data)-overhead) {
		return nil, nil, io.ErrUnexpectedEOF
	}
	end := overhead + int(binary.BigEndian.Uint32(data))
	return data[:end], data[end:], nil
}

// Name is the chunk's four letters.
func (c Chunk) Name() string { return string(c[4:8]) }

// Body is the chunk's content.
func (c Chunk) Body() []byte { return c[8 : len(c)-4] }

// Critical reports whether the picture cannot be shown without the chunk.
func (c Chunk) Critical() bool { return c[4]&0x20 == 0 }

// Intact reports whether the checksum matches.
func (c Chunk) Intact() bool {
	return crc32.ChecksumIEEE(c[4:len(c)-4]) == binary.BigEndian.Uint32(c[len(c)-4:])
}

// Append writes a chunk to the end of file. The function appends its body.
func Append(file []byte, name string, body func(file []byte) []byte) []byte {
	start := len(file)
	file = body(append(append(file, 0, 0, 0, 0), name...))
	binary.BigEndian.PutUint32(file[start:], uint32(len(file)-start-8))
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start+4:]))
}

package jpegdec

import (
	"encoding/binary"
	"errors"

	"github.com/attache/attache/pkg/media/picture/internal/huffman"
	"github.com/attache/attache/pkg/media/picture/internal/jfif"
)

var (
	errTables  = errors.New("a table is invalid")
	errMissing = errors.New("a table is missing")
)

// tables is what a file has defined so far. It may redefine any between scans.
type tables struct {
	quant           [4]*[64]uint16
	codes           [2][4]*huffman.Spec
	restartInterval int
	// borrowed says that a scan has used a standard table which the file lacks.
	borrowed bool
}

// define takes in a segment, if it is one that defines tables.
func (t *tables) define(s jfif.Segment) error {
	switch s.Marker {
	case jfif.QuantTables:
		return t.defineQuant(s.Body)
	case jfif.HuffmanTables:
		return t.defineCodes(s.Body)
	case jfif.RestartInterval:
		if len(s.Body) != 2 {
			return errTables
		}
		t.restartInterval = int(binary.BigEndian.Uint16(s.Body))
	}
	return nil
}

func (t *tables) defineQuant(body []byte) error {
	for len(body) > 0 {
		valueBytes, number := 1+int(body[0]>>4), body[0]&15
		if body = body[1:]; valueBytes > 2 || number > 3 || len(body) < 64*valueBytes {
			return errTables
		}
		table := new([64]uint16)
		for i, b := range body[:64*valueBytes] {
			table[i/valueBytes] = table[i/valueBytes]<<8 | uint16(b)
		}
		t.quant[number], body = table, body[64*valueBytes:]
	}
	return nil
}

func (t *tables) defineCodes(body []byte) error {
	for len(body) > 0 {
		spec := new(huffman.Spec)
		class, number := body[0]>>4, body[0]&15
		if class > 1 || number > 3 || len(body) <= len(spec.Counts) {
			return errTables
		}
		body = body[1+copy(spec.Counts[:], body[1:]):]
		symbols := 0
		for _, count := range spec.Counts {
			symbols += int(count)
		}
		if symbols > min(len(body), 256) {
			return errTables
		}
		spec.Symbols, body = body[:symbols], body[symbols:]
		t.codes[class][number] = spec
	}
	return nil
}

// code returns a Huffman table. Webcams and video frames leave out the standard ones.
func (t *tables) code(class huffman.Class, number byte) (*huffman.Spec, error) {
	switch {
	case number > 3, number > 1 && t.codes[class][number] == nil:
		return nil, errMissing
	case t.codes[class][number] == nil:
		t.codes[class][number], t.borrowed = huffman.Standard(class, int(number)), true
	}
	return t.codes[class][number], nil
}

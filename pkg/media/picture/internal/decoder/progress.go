package decoder

import (
	"encoding/binary"
	"slices"
)

// progress is where the HEVC decoder stood when it finished a picture. FFmpeg
// returns a picture even if it misread a damaged stream, but it then seldom
// stops at the place where the stream ends.
type progress struct {
	// Slices is the address of a number for each of the picture's Blocks. The
	// number is negative if no slice covered that block.
	Blocks, Slices uint32
	// Offset and Range are the state of the arithmetic decoder.
	Offset, Range uint32
}

// isWhole reports whether every block was decoded, and the last slice ended
// with the last block.
func (p progress) isWhole(memory []byte) bool {
	const numberSize = 4
	end := uint64(p.Slices) + numberSize*uint64(p.Blocks)
	if end > uint64(len(memory)) {
		return false
	}
	for number := range slices.Chunk(memory[p.Slices:end], numberSize) {
		if int32(binary.LittleEndian.Uint32(number)) < 0 {
			return false
		}
	}
	// Only the flag that ends a slice leaves this state (ITU-T H.265, 9.3.4.3.5).
	return p.Offset >= p.Range
}

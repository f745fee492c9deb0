package heif

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/decoder"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

// Offsets in an HEVC decoder configuration record.
const (
	configChroma     = 16
	configLengthSize = 21
	configArrays     = 22
)

// Types of unit in an HEVC stream. Slices and parameter sets end at unitPPS.
const (
	unitSPS = 33
	unitPPS = 34
)

func unitType(unit []byte) int {
	r := reader{data: unit}
	return r.bits(7) & 63
}

// configUnits returns the units of a configuration record.
func configUnits(config []byte) (units [][]byte) {
	r := reader{data: config}
	r.take(configArrays)
	for range r.bits(8) {
		r.bits(8) // the type, which each unit repeats
		for n := r.bits(16); n > 0 && r.err == nil; n-- {
			units = append(units, r.take(r.bits(16)))
		}
	}
	return units
}

// hevcStream joins a tile's parameters and slices as the decoder takes them.
func hevcStream(config, data []byte) ([]byte, error) {
	s, err := readStream(config)
	if err != nil {
		return nil, err
	}
	if s.chroma != decoder.Monochrome && s.lumaDepth != s.chromaDepth {
		return nil, refuse.Rare("HEIF", "different depths for brightness and colour")
	}
	if !slices.Contains([]int{8, 9, 10, 12}, s.lumaDepth) {
		return nil, refuse.Rare("HEIF", fmt.Sprintf("samples of %d bits", s.lumaDepth))
	}
	// HEVC escapes runs of zeros, so a long run is data that was never written.
	if bytes.Contains(data, make([]byte, 64)) {
		return nil, refuse.ErrBlank
	}

	joined := make([]byte, 0, len(config)+len(data))
	add := func(unit []byte) {
		// Other units hold only metadata, and a flaw in them should not spoil the image.
		if unitType(unit) <= unitPPS {
			joined = append(append(joined, 0, 0, 1), unit...)
		}
	}
	for _, unit := range configUnits(config) {
		add(unit)
	}
	r, lengthSize := reader{data: data}, int(config[configLengthSize]&3)+1
	for r.err == nil && r.at < 8*len(data) {
		add(r.take(r.bytesAsInt(lengthSize)))
	}
	return joined, r.err
}

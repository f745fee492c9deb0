package heif

import (
	"bytes"
	"errors"

	"github.com/attache/attache/pkg/media/picture/internal/decoder"
)

// stream is what an HEVC sequence parameter set says about its pictures.
type stream struct {
	chroma                 decoder.Chroma
	lumaDepth, chromaDepth int
	points                 codePoints
}

// readStream finds the sequence parameter set in a configuration record.
func readStream(config []byte) (stream, error) {
	for _, unit := range configUnits(config) {
		if unitType(unit) == unitSPS {
			return readSPS(unit)
		}
	}
	return stream{}, errors.New("its HEVC parameters are missing")
}

// readSPS follows clause 7.3.2.2 of ITU-T H.265 as far as the colour description.
func readSPS(unit []byte) (stream, error) {
	r := &reader{data: bytes.ReplaceAll(unit, []byte{0, 0, 3}, []byte{0, 0})}
	r.bits(16 + 4) // the unit's header, and the video parameter set
	subLayers := r.bits(3)
	r.flag()
	r.skipProfiles(subLayers)
	r.golomb()
	s := stream{chroma: decoder.Chroma(r.golomb())}
	if s.chroma == decoder.Chroma444 {
		r.flag()
	}
	r.skipGolombs(2)             // size
	r.skipGolombs(4 * r.bits(1)) // crop
	s.lumaDepth, s.chromaDepth = 8+r.golomb(), 8+r.golomb()
	r.skipCodingTools(subLayers)
	s.points = r.usability()
	if r.err != nil || s.chroma > decoder.Chroma444 || max(s.lumaDepth, s.chromaDepth) > 16 {
		return stream{}, errors.New("its HEVC parameters are invalid")
	}
	return s, nil
}

// golomb reads an Exp-Golomb number.
func (r *reader) golomb() int {
	zeros := 0
	for zeros < 32 && !r.flag() {
		zeros++
	}
	return 1<<zeros - 1 + r.bits(zeros)
}

func (r *reader) skipGolombs(n int) {
	for ; n > 0 && r.err == nil; n-- {
		r.golomb()
	}
}

func (r *reader) skipProfiles(subLayers int) {
	const profileSize, levelSize = 11, 1
	r.take(profileSize + levelSize)
	if subLayers == 0 {
		return
	}
	size := 0
	for range subLayers {
		size += r.bits(1)*profileSize + r.bits(1)*levelSize
	}
	r.bits(2 * (8 - subLayers))
	r.take(size)
}

func (r *reader) skipCodingTools(subLayers int) {
	orderBits := 4 + min(r.golomb(), 12)
	r.skipGolombs(3 * (1 + r.bits(1)*subLayers)) // picture buffering
	r.skipGolombs(6)                             // block sizes
	if enabled := r.flag(); enabled && r.flag() {
		r.skipScalingLists()
	}
	r.bits(2)
	if pcm := r.flag(); pcm {
		r.bits(8)
		r.skipGolombs(2)
		r.flag()
	}
	r.skipReferenceSets()
	if longTerm := r.flag(); longTerm {
		r.bits(min(r.golomb(), 32) * (orderBits + 1))
	}
	r.bits(2)
}

func (r *reader) skipScalingLists() {
	// For each block size, how many lists it has and how many numbers are in one.
	for _, size := range [...]struct{ lists, numbers int }{{6, 16}, {6, 64}, {6, 65}, {2, 65}} {
		for range size.lists {
			if explicit := r.flag(); explicit {
				r.skipGolombs(size.numbers)
			} else {
				r.golomb()
			}
		}
	}
}

func (r *reader) skipReferenceSets() {
	pictures := 0
	for set := range min(r.golomb(), 64) {
		if predicted := set > 0 && r.flag(); predicted {
			r.flag()
			r.golomb()
			candidates := pictures + 1
			pictures = 0
			for range candidates {
				used := r.flag()
				pictures += bit(used || r.flag())
			}
			continue
		}
		pictures = min(r.golomb()+r.golomb(), 32)
		for range pictures {
			r.golomb()
			r.flag()
		}
	}
}

// usability reads the primaries and the transfer curve in the video usability
// information. The decoder reports the matrix and the range.
func (r *reader) usability() (points codePoints) {
	if present := r.flag(); !present {
		return points
	}
	const extendedAspect = 255
	if r.flag() && r.bits(8) == extendedAspect {
		r.bits(32)
	}
	r.bits(r.bits(1)) // overscan
	if signal := r.flag(); !signal {
		return points
	}
	r.bits(3 + 1) // the format and the range
	if described := r.flag(); described {
		points.primaries, points.transfer = r.bits(8), r.bits(8)
	}
	return points
}

package heif

import (
	"bytes"
	"errors"
	"image"
)

// stream is what an HEVC sequence parameter set says about its pictures.
type stream struct {
	size                   image.Point
	chroma                 int
	lumaDepth, chromaDepth int
	points                 codePoints
}

// Chroma formats.
const (
	monochrome = iota
	chroma420
	chroma422
	chroma444
)

const (
	nalSPS = 33
	// Offsets in an HEVC decoder configuration record.
	configChroma     = 16
	configLengthSize = 21
	configArrays     = 22
)

// readStream finds the sequence parameter set in a configuration record.
func readStream(config []byte) (stream, error) {
	r := reader{data: config}
	r.take(configArrays)
	for range r.bits(8) {
		kind := r.bits(8) & 63
		for n := r.bits(16); n > 0 && r.err == nil; n-- {
			if nal := r.take(r.bits(16)); kind == nalSPS {
				return readSPS(nal)
			}
		}
	}
	return stream{}, errors.New("its HEVC parameters are missing")
}

// readSPS follows clause 7.3.2.2 of ITU-T H.265 as far as the colour description.
func readSPS(nal []byte) (stream, error) {
	r := &reader{data: bytes.ReplaceAll(nal, []byte{0, 0, 3}, []byte{0, 0})}
	r.bits(16 + 4) // the unit's header, and the video parameter set
	subLayers := r.bits(3)
	r.flag()
	r.skipProfiles(subLayers)
	r.golomb()
	s := stream{chroma: r.golomb()}
	if s.chroma == chroma444 {
		r.flag()
	}
	s.size = image.Pt(r.golomb(), r.golomb())
	if hasWindow := r.flag(); hasWindow {
		s.size.X -= (r.golomb() + r.golomb()) << bit(s.chroma == chroma420 || s.chroma == chroma422)
		s.size.Y -= (r.golomb() + r.golomb()) << bit(s.chroma == chroma420)
	}
	s.lumaDepth, s.chromaDepth = 8+r.golomb(), 8+r.golomb()
	r.skipCodingTools(subLayers)
	s.points = r.usability()
	if r.err != nil || s.chroma > chroma444 || max(s.lumaDepth, s.chromaDepth) > 16 {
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

// usability reads the colour description in the video usability information.
func (r *reader) usability() (points codePoints) {
	points.Matrix = unspecified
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
	r.bits(3)
	points.FullRange = r.flag()
	if described := r.flag(); described {
		points.primaries, points.transfer, points.Matrix = r.bits(8), r.bits(8), r.bits(8)
	}
	return points
}

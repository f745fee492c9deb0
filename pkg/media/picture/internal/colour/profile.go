package colour

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// Space is what an image's samples stand for.
type Space int

// The spaces that images come in.
const (
	RGB Space = iota
	Grey
	CMYK
	unknownSpace
)

const (
	profileHeaderSize = 128
	tagEntrySize      = 12
)

// Accepts says whether a profile can describe samples in this space. Editors
// often leave the old profile in a converted image, and viewers ignore it.
func (s Space) Accepts(icc []byte) bool {
	of := spaceOf(icc)
	return of == s || of == RGB && s == Grey
}

func spaceOf(profile []byte) Space {
	if len(profile) < profileHeaderSize+4 {
		return unknownSpace
	}
	switch string(profile[16:20]) {
	case "RGB ":
		return RGB
	case "GRAY":
		return Grey
	case "CMYK":
		return CMYK
	}
	return unknownSpace
}

// profile is a parsed ICC profile.
type profile struct{ *icc.Profile }

// withProfile parses a profile and passes it to use. The library reads each
// tag when it is first needed, and can panic then on a damaged one.
func withProfile(data []byte, use func(profile) error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
		if err != nil {
			err = fmt.Errorf("colour profile: %w", err)
		}
	}()
	if spaceOf(data) == unknownSpace || !tagsFit(data) {
		return errors.New("it is damaged")
	}
	parsed, err := icc.DecodeProfile(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return use(profile{parsed})
}

// tagsFit checks the sizes that the library would allocate without checking.
func tagsFit(data []byte) bool {
	const mostTags = 256 // Little CMS stops at 100.
	count := uint64(binary.BigEndian.Uint32(data[profileHeaderSize:]))
	table := data[profileHeaderSize+4:]
	if count > mostTags || count*tagEntrySize > uint64(len(table)) {
		return false
	}
	for i := range count {
		entry := table[i*tagEntrySize:]
		offset, size := uint64(binary.BigEndian.Uint32(entry[4:])), uint64(binary.BigEndian.Uint32(entry[8:]))
		if offset+size > uint64(len(data)) || !tagFits(data[offset:offset+size]) {
			return false
		}
	}
	return true
}

// tagFits checks a sampled curve, or the curves and the grid of a modular tag.
func tagFits(tag []byte) bool {
	const gridOffsetAt, sampleSizeAt = 24, 16
	switch kind := string(tag[:min(len(tag), 4)]); {
	case kind == "curv":
		return curveFits(tag[4:])
	case kind != "mAB " && kind != "mBA ", len(tag) < gridOffsetAt+4:
		return true
	}
	for _, rest, found := bytes.Cut(tag, []byte("curv")); found; _, rest, found = bytes.Cut(rest, []byte("curv")) {
		if !curveFits(rest) {
			return false
		}
	}
	// Any number of samples would fit, if they took no bytes.
	grid := uint64(binary.BigEndian.Uint32(tag[gridOffsetAt:]))
	return grid == 0 || grid+sampleSizeAt < uint64(len(tag)) && tag[grid+sampleSizeAt] > 0
}

// curveFits takes what follows a curve's signature.
func curveFits(curve []byte) bool {
	return len(curve) < 8 || uint64(binary.BigEndian.Uint32(curve[4:])) <= uint64(len(curve))
}

// hasTables says that the profile maps colours by look-up, which takes
// precedence over any matrix that it also has.
func (p profile) hasTables() bool {
	return p.TagTable.Has(icc.AToB0TagSignature) || p.TagTable.Has(icc.AToB1TagSignature)
}

// sampler maps device values to sRGB, all on a scale of 0 to 1.
type sampler func(device [4]float64) [3]float64

func (p profile) sampler(channels int) (sampler, error) {
	const blackPoint, clamp, mapGamut, optimise = true, true, false, true
	pipeline, err := p.CreateTransformerToSRGB(icc.RelativeColorimetricRenderingIntent, blackPoint, channels, clamp, mapGamut, optimise)
	var in, out [4]float64
	return func(device [4]float64) [3]float64 {
		in = device
		pipeline.TransformGeneral(out[:], in[:])
		return [3]float64(out[:3])
	}, err
}

func greyTransform(p profile) (func([]byte, int), error) {
	sample, err := p.sampler(1)
	if err != nil {
		return nil, err
	}
	var tone [256]byte
	for v := range tone {
		tone[v] = toByte(255 * sample([4]float64{float64(v) / 255})[1])
	}
	return func(pix []byte, channels int) {
		for ; len(pix) >= channels; pix = pix[channels:] {
			pix[0], pix[1], pix[2] = tone[pix[0]], tone[pix[1]], tone[pix[2]]
		}
	}, nil
}

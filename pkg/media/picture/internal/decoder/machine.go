package decoder

import (
	"context"
	"errors"
	"image"
	"math"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

// Stream is one compressed picture.
type Stream struct {
	Codec Codec
	Data  []byte
	// Size is the picture's size according to the file around the stream.
	Size image.Point
	// Unfiltered leaves out film grain, and the filters that smooth the edges
	// of blocks. All of the data is still decoded and checked.
	Unfiltered bool
}

// Machine decodes one stream after another. Its zero value is ready for use,
// and it must be closed.
type Machine struct {
	codec  Codec
	module api.Module
	memory memory
	// input is the address of the last stream's data.
	input uint64
}

// Machines returns a machine for each core, or fewer if so many pictures of
// this size would not fit in memory.
func Machines(size image.Point) []Machine {
	// Three planes of two bytes, again for film grain, and the decoder's notes on each block.
	const bytesPerPixel = 16
	fit := int(maxMemory / bytesPerPixel / area(size))
	return make([]Machine, max(1, min(runtime.GOMAXPROCS(0), fit)))
}

const (
	// mostPadding is how much wider and taller than its Size a picture may be.
	mostPadding = 128
	// maxAV1Pixels is dav1d's limit on a 32-bit machine, which WebAssembly is.
	maxAV1Pixels = 8192 * 8192
	// maxAV1Side is the format's own limit.
	maxAV1Side = 1 << 16
)

var (
	errInvalid   = errors.New("its compressed data is invalid")
	errWrongSize = errors.New("its size differs from the size in its header")
)

func frameTooLarge() error {
	return refuse.Rare("AVIF", "a frame that is much larger than its declared size")
}

// Decode returns the stream's picture at the stream's Size. An AV1 picture is
// scaled to that size, as libavif does, and any other is cut to it. The picture
// is valid until the next Decode or Close.
func (m *Machine) Decode(s Stream) (Picture, error) {
	if s.Codec == AV1 {
		return m.decodeScaled(s)
	}
	// HEVC may code more padding, which its decoder removes.
	p, err := m.decode(s, s.Size.Add(image.Pt(2*mostPadding, 2*mostPadding)))
	if err != nil {
		return Picture{}, err
	}
	if !p.Size.Sub(s.Size).In(image.Rect(0, 0, mostPadding, mostPadding)) {
		return Picture{}, errWrongSize
	}
	p.Size = s.Size
	return p, nil
}

func (m *Machine) decodeScaled(s Stream) (Picture, error) {
	if area(s.Size) > maxAV1Pixels {
		return Picture{}, media.Refuse(media.TooManyPixels,
			"the image is %d by %d pixels, and the limit for an AVIF that is not tiled is 67 million; save it smaller, or as a JPEG", s.Size.X, s.Size.Y)
	}
	if max(s.Size.X, s.Size.Y) > maxAV1Side {
		return Picture{}, errWrongSize
	}
	// The limits on work go by the declared size, so a frame must stay near it.
	largest := s.Size.Mul(2).Add(image.Pt(mostPadding, mostPadding))
	p, err := m.decode(s, largest)
	switch {
	case err != nil || p.Size == s.Size:
		return p, err
	case p.Size.X > largest.X || p.Size.Y > largest.Y:
		return Picture{}, frameTooLarge()
	}
	return p.scaled(s.Size), nil
}

// area is a float so that it cannot overflow, whatever size a header claims.
func area(size image.Point) float64 { return float64(size.X) * float64(size.Y) }

// decode returns the picture as it was coded, in the machine's memory. It may
// refuse a picture of more pixels than the largest size has.
func (m *Machine) decode(s Stream, largest image.Point) (Picture, error) {
	if err := m.load(s.Codec); err != nil {
		return Picture{}, err
	}
	maxPixels := min(area(largest), math.MaxInt32)
	var filter, result uint64
	if !s.Unfiltered {
		filter = 1
	}
	m.call("free", m.input)
	if m.input = m.call("malloc", min(uint64(len(s.Data)), maxMemory)); m.input != 0 && m.module.Memory().Write(uint32(m.input), s.Data) {
		result = m.call("decode", m.input, uint64(len(s.Data)), uint64(maxPixels), filter)
	}
	if m.memory.exhausted {
		return Picture{}, media.Refuse(media.TooManyPixels, "the image has too many pixels to decode in one piece; save it smaller, or as a JPEG")
	}
	c := readReport(m.memory.bytes, result)
	if c.TooLarge != 0 {
		return Picture{}, frameTooLarge()
	}
	p, ok := c.picture(m.memory.bytes)
	if !ok || s.Codec == HEVC && !c.Progress.isWhole(m.memory.bytes) {
		m.Close() // A library that trapped may have been left in any state.
		return Picture{}, errInvalid
	}
	return p, nil
}

// load starts the codec's library, unless it is running.
func (m *Machine) load(codec Codec) error {
	if m.module != nil && m.codec == codec {
		return nil
	}
	m.Close()
	p, err := programs[codec]()
	if err != nil {
		return notStarted(err)
	}
	ctx := experimental.WithMemoryAllocator(context.Background(), &m.memory)
	m.codec, m.input = codec, 0
	m.module, err = p.runtime.InstantiateModule(ctx, p.code, wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize"))
	return notStarted(err)
}

// call returns zero, as the C functions do on failure, if the library traps.
func (m *Machine) call(name string, args ...uint64) uint64 {
	results, err := m.module.ExportedFunction(name).Call(context.Background(), args...)
	if err != nil || len(results) == 0 {
		return 0
	}
	return uint64(api.DecodeU32(results[0]))
}

// Close frees the machine's memory.
func (m *Machine) Close() {
	if m.module != nil {
		_ = m.module.Close(context.Background()) // It holds nothing but memory.
		m.module = nil
	}
}

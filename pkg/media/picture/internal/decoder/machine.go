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
	fit := int(maxMemory / bytesPerPixel / (float64(size.X) * float64(size.Y)))
	return make([]Machine, max(1, min(runtime.GOMAXPROCS(0), fit)))
}

// mostPadding is how much wider and taller than its Size a picture may be.
const mostPadding = 128

var (
	errInvalid   = errors.New("its compressed data is invalid")
	errWrongSize = errors.New("its size differs from the size in its header")
)

// Decode returns the stream's picture, cut to the stream's Size. The picture is
// in the machine's memory, and is valid until the next Decode or Close.
func (m *Machine) Decode(s Stream) (Picture, error) {
	if err := m.load(s.Codec); err != nil {
		return Picture{}, err
	}
	// HEVC may code more padding, which its decoder removes.
	maxPixels := min(float64(s.Size.X+2*mostPadding)*float64(s.Size.Y+2*mostPadding), math.MaxInt32)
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
	p, ok := readPicture(m.memory.bytes, result)
	if !ok {
		m.Close() // A library that trapped may have been left in any state.
		return Picture{}, errInvalid
	}
	if !p.Size.Sub(s.Size).In(image.Rect(0, 0, mostPadding, mostPadding)) {
		return Picture{}, errWrongSize
	}
	p.Size = s.Size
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

package heif

import "slices"

// The byte of flags in an AV1 configuration record, and two of them.
const (
	av1Flags      = 2
	av1Deep       = 0x60
	av1Monochrome = 0x10
)

// decodeAV1 has libavif convert to RGB as well.
func (m *machine) decodeAV1(t tile, inherited boxes) (rows, error) {
	config := slices.Clone(t.properties.find("av1C"))
	if len(config) <= av1Flags {
		return nil, errRejected
	}
	// libavif decodes at the stream's depth, and converts to the one stated here.
	config[av1Flags] &^= av1Deep
	properties := boxes{sizeProperty(t.bounds.Dx(), t.bounds.Dy()), {"av1C", config}}
	if points := inherited.colour("nclx"); points != nil {
		properties = append(properties, box{"colr", points})
	}
	const delayAt = 16
	stride := 4 * t.bounds.Dx()
	results, pixels, err := m.run(t.kind, standalone("avif", t, properties...), stride*t.bounds.Dy(), func(j job) []uint64 {
		const headerOnly, allFrames = 0, 0
		width, height, depth, frames := j.results, j.results+4, j.results+8, j.results+12
		return []uint64{j.file, j.fileSize, headerOnly, allFrames, width, height, depth, frames, j.results + delayAt, j.pixels}
	})
	if err != nil {
		return nil, err
	}
	// The only sign that the frame failed is that its delay, a float, is unwritten.
	if signAndExponent := results[delayAt+7]; signAndExponent == 0xff {
		return nil, errRejected
	}
	return func(y int) []byte { return pixels[y*stride:] }, nil
}

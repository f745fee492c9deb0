package heif

import "slices"

// decodeAV1 has libavif convert to RGB as well.
func (m *machine) decodeAV1(t tile, inherited boxes) (rows, error) {
	p, err := av1Program()
	if err != nil {
		return nil, err
	}
	config := slices.Clone(t.properties.find("av1C"))
	if len(config) < 4 {
		return nil, errRejected
	}
	// libavif decodes at the stream's depth, and converts to the one stated here.
	const deeperThan8 = 0x60
	config[2] &^= deeperThan8
	properties := boxes{sizeProperty(t.bounds.Dx(), t.bounds.Dy()), {"av1C", config}}
	if points := inherited.colour("nclx"); points != nil {
		properties = append(properties, box{"colr", points})
	}
	const delayAt = 16
	stride := 4 * t.bounds.Dx()
	results, pixels, err := m.run(p, standalone("avif", t, properties...), stride*t.bounds.Dy(), func(j job) []uint64 {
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

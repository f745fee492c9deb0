package av

import "iter"

// unfinished says that a size is a placeholder, left by a program that wrote
// to a pipe and could not go back.
func unfinished(size int64) bool { return size == 0 || size >= 0x7fff0000 }

// chunks lists the RIFF or AIFF chunks in a span. A LIST or RIFF chunk is named by its list type.
func (f *file) chunks(in span) iter.Seq[span] {
	const headerSize = 8
	number := fields.le
	if f.at(0, 4).is(0, "FORM") {
		number = fields.be
	}
	return func(yield func(span) bool) {
		for at := in.start; at+headerSize <= in.end; {
			h := f.at(at, headerSize+4)
			if h.be(0, 4) == 0 {
				return
			}
			size := number(h, 4, 4)
			s := span{string(h[:4]), at + headerSize, at + headerSize + size}
			if (s.name == "LIST" || s.name == "RIFF") && len(h) > headerSize {
				s.name, s.start = string(h[headerSize:]), s.start+4
			}
			if !yield(s) {
				return
			}
			at = s.end + size&1
		}
	}
}

func (f *file) riffChunks() iter.Seq[span] { return f.chunks(span{start: 12, end: f.size}) }

func readWAV(f *file) (contents, error) {
	var format fields
	var samples, longSize int64
	for s := range f.riffChunks() {
		switch s.name {
		case "ds64": // RF64 has room here for a size past 4 GiB.
			longSize = f.body(s).le(8, 7)
		case "fmt ":
			format = f.body(s)
		case "fact":
			samples = f.body(s).le(0, 4)
		case "data":
			// Some writers count the header into the size of the data.
			const slack = 128
			if longSize > 0 {
				s.end = s.start + longSize
			}
			if longSize == 0 && unfinished(s.end-s.start) {
				s.end, samples = f.size, 0
			} else if s.end > f.size+slack {
				return contents{}, cutShort()
			}
			return wavLength(format, samples, min(s.end, f.size)-s.start)
		}
	}
	return contents{}, damaged("no sound was found in it")
}

func wavLength(format fields, samples, bytes int64) (contents, error) {
	channels, rate, byteRate, frameSize, depth := format.le(2, 2), format.le(4, 4), format.le(8, 4), format.le(12, 2), format.le(14, 2)
	switch uncompressed := frameSize > 0 && frameSize == channels*((depth+7)/8) && depth >= 8; {
	case rate == 0 || channels == 0 || bytes == 0:
		return contents{}, damaged("no sound was found in it")
	case uncompressed:
		return contents{seconds: ratio(bytes/frameSize, rate)}, nil
	case samples > 0:
		return contents{seconds: ratio(samples, rate)}, nil
	}
	return contents{seconds: ratio(bytes, byteRate)}, nil
}

func readAVI(f *file) (c contents, err error) {
	finished := !unfinished(f.at(4, 4).le(0, 4))
	// Past a gibibyte, a file goes on in further RIFF chunks.
	for part := range f.chunks(f.whole()) {
		if !finished || part.name != "AVI " && part.name != "AVIX" {
			break
		}
		if part.end > f.size {
			return c, cutShort()
		}
	}
	for s := range f.riffChunks() {
		if s.name != "hdrl" {
			continue
		}
		if c = f.aviStreams(s); !finished {
			c.seconds = 0
		}
		return c, nil
	}
	return c, damaged("its header is missing")
}

func (f *file) aviStreams(headers span) (c contents) {
	for s := range f.chunks(headers) {
		h := f.body(s)
		switch {
		case s.name == "avih":
			c.width, c.height = int(h.le(32, 2)), int(h.le(36, 2))
		case s.name == "strl" && h.is(0, "strh") && (h.is(8, "vids") || h.is(8, "iavs")):
			scale, rate, frames := h.le(28, 4), h.le(32, 4), h.le(40, 4)
			c.seconds = max(c.seconds, float64(frames)*ratio(scale, rate))
		}
	}
	return c
}

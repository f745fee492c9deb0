package av

import "bytes"

const oggCapture = "OggS\x00"

type oggPage struct {
	first           bool
	serial, granule int64
	// body and size are offsets from the page's start.
	body, size int64
}

func readOggPage(b fields) (page oggPage, whole bool) {
	const headerSize = 27
	page = oggPage{first: b.byte(5)&2 != 0, granule: b.le(6, 8), serial: b.le(14, 4), body: headerSize + b.byte(26)}
	page.size = page.body
	for at := int64(headerSize); at < page.body; at++ {
		page.size += b.byte(at)
	}
	return page, b.is(0, oggCapture) && page.size <= int64(len(b))
}

// oggPages reads the pages in data, from the first that starts in it. It
// reports whether the last one was whole.
func oggPages(data fields, visit func(page oggPage, body fields)) (whole bool) {
	at := bytes.Index(data, []byte(oggCapture))
	for data = data[max(at, 0):]; data.is(0, oggCapture); {
		page, whole := readOggPage(data)
		if !whole {
			return false
		}
		visit(page, data[page.body:page.size])
		data = data[page.size:]
	}
	return at >= 0
}

// oggClock turns a stream's granule position into seconds.
type oggClock func(granule int64) float64

func readOgg(f *file) (c contents, err error) {
	clocks := map[int64]oggClock{}
	started, start := false, 0.0
	oggPages(f.head(), func(page oggPage, body fields) {
		if page.first && !started {
			clocks[page.serial] = c.oggStream(body)
		} else if clock := clocks[page.serial]; clock != nil && page.granule > 0 && !started {
			started, start = true, clock(page.granule)
		}
	})
	if len(clocks) == 0 {
		return c, damaged("its header is missing")
	}
	// A capture of a broadcast starts where its clock then stood. No first page
	// of an ordinary file holds this much.
	const longestPage = 30
	if start < longestPage {
		start = 0
	}
	chained := false
	whole := oggPages(f.tail(), func(page oggPage, _ fields) {
		clock, known := clocks[page.serial]
		if chained = !known; clock != nil && page.granule > 0 {
			c.seconds = max(c.seconds, clock(page.granule)-start)
		}
	})
	if !whole {
		return c, cutShort()
	}
	if chained {
		c.seconds = 0 // Each link of a chain has a clock of its own.
	}
	return c, nil
}

// oggStream notes what a stream holds, from its first packet. The clock is nil
// if the codec is not known.
func (c *contents) oggStream(h fields) oggClock {
	var rate, skip int64
	switch {
	case h.is(0, "OpusHead"):
		c.codec, rate, skip = "Opus", 48000, h.le(10, 2)
	case h.is(0, "\x01vorbis"):
		c.codec, rate = "Vorbis", h.le(12, 4)
	case h.is(0, "\x7fFLAC"):
		c.codec, rate = "FLAC", readFLACInfo(h.from(17)).rate
	case h.is(0, "Speex   "):
		c.codec, rate = "Speex", h.le(36, 4)
	case h.is(0, "\x80theora"):
		c.video, c.width, c.height = true, int(h.be(14, 3)), int(h.be(17, 3))
		// A position is the last key frame, and in its low bits the frames since.
		shift, frameSeconds := h.be(40, 2)>>5&31, ratio(h.be(26, 4), h.be(22, 4))
		return func(granule int64) float64 { return float64(granule>>shift+granule&(1<<shift-1)) * frameSeconds }
	default:
		c.video = c.video || h.is(0, "OVP80") || h.is(0, "BBCD\x00") || h.is(0, "\x01video")
		return nil
	}
	c.audio = true
	return func(granule int64) float64 { return ratio(granule-skip, rate) }
}

package av

import (
	"bytes"
	"slices"
)

const (
	mpegStartCode = "\x00\x00\x01"
	mpegPack      = mpegStartCode + "\xba"
	mpegPicture   = mpegStartCode + "\x00"
	mpegClock     = 90000
)

// readMPEG measures a program stream from its first time stamp to its last. A
// bare video stream has none.
func readMPEG(f *file) (c contents, err error) {
	head := f.head()
	var frameTicks int64
	if _, sequence, ok := bytes.Cut(head, []byte(mpegStartCode+"\xb3")); ok {
		size := fields(sequence).be(0, 3)
		c.width, c.height = int(size>>12), int(size&0xfff)
		// From 23.976 frames a second to 60.
		frameTicks = [16]int64{1: 3754, 3750, 3600, 3003, 3000, 1800, 1502, 1500}[fields(sequence).byte(3)&15]
	}
	first, last := mpegTimes(head, frameTicks), mpegTimes(f.tail(), frameTicks)
	if len(first) == 0 && c.width*c.height == 0 {
		return c, damaged("no sound or pictures were found in it")
	}
	if len(first) > 0 && len(last) > 0 {
		c.seconds = ratio(slices.Max(last)-slices.Min(first), mpegClock)
	}
	return c, nil
}

// mpegTimes lists the time stamps in data. Not every picture has a stamp, so it also lists
// the time at which the pictures after a stamp end.
func mpegTimes(data fields, frameTicks int64) (times []int64) {
	const systemHeader, private, firstAudio, firstVideo, lastVideo = 0xbb, 0xbd, 0xc0, 0xe0, 0xef
	videoTime := int64(-1)
	_, data, _ = bytes.Cut(data, []byte(mpegPack))
	for {
		var found bool
		if _, data, found = bytes.Cut(data, []byte(mpegStartCode)); !found {
			return times
		}
		stream := data.byte(0)
		if stream < systemHeader {
			continue // These have no length.
		}
		rest := data.from(3 + data.be(1, 2))
		packet := data[:len(data)-len(rest)].from(3)
		data = rest
		if stream != private && (stream < firstAudio || stream > lastVideo) {
			continue
		}
		if stamp, ok := timeStamp(packet); ok {
			if times = append(times, stamp); stream == firstVideo {
				videoTime = stamp
			}
		}
		if stream == firstVideo && videoTime >= 0 {
			videoTime += frameTicks * int64(bytes.Count(packet, []byte(mpegPicture)))
			times = append(times, videoTime)
		}
	}
}

// timeStamp finds the presentation time in a packet's header, if it has one.
func timeStamp(h fields) (ticks int64, ok bool) {
	if isMPEG2 := h.byte(0)>>6 == 2; isMPEG2 {
		if h.byte(1)&0x80 == 0 {
			return 0, false
		}
		h = h.from(3)
	}
	for h.byte(0) == 0xff { // stuffing
		h = h[1:]
	}
	if isBufferSize := h.byte(0)>>6 == 1; isBufferSize {
		h = h.from(2)
	}
	return h.byte(0)>>1&7<<30 | h.be(1, 2)>>1<<15 | h.be(3, 2)>>1, h.byte(0)>>5 == 1 && len(h) >= 5
}

package av

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
)

// Matroska's names for the elements that matter here.
const (
	idSegment     = "\x18\x53\x80\x67"
	idInfo        = "\x15\x49\xa9\x66"
	idTickNanos   = "\x2a\xd7\xb1"
	idDuration    = "\x44\x89"
	idTracks      = "\x16\x54\xae\x6b"
	idTrackType   = "\x83"
	idVideo       = "\xe0"
	idWidth       = "\xb0"
	idHeight      = "\xba"
	idCluster     = "\x1f\x43\xb6\x75"
	idTimestamp   = "\xe7"
	idSimpleBlock = "\xa3"
	idBlockGroup  = "\xa0"
	idBlock       = "\xa1"
	idChecksum    = "\xbf"
)

// varSize is the length of a number whose leading zeros count its further bytes.
func varSize(b fields) int64 { return 1 + int64(bits.LeadingZeros8(byte(b.byte(0)))) }

// elements lists the EBML elements in a span. An element of unknown size, as a live recorder
// writes them, takes the rest of the span.
func (f *file) elements(in span) iter.Seq[span] {
	return func(yield func(span) bool) {
		for at := in.start; at < in.end; {
			h := f.at(at, 12)
			nameSize := varSize(h)
			n := varSize(h.from(nameSize))
			if nameSize > 4 || n > 8 || nameSize+n > int64(len(h)) {
				return
			}
			unknown := int64(1)<<(7*n) - 1
			size := h.be(nameSize, n) & unknown
			s := span{string(h[:nameSize]), at + nameSize + n, at + nameSize + n + size}
			if size == unknown {
				s.end = max(in.end, s.start)
			}
			if !yield(s) {
				return
			}
			at = s.end
		}
	}
}

// element returns the content of a span's first element of this name.
func (f *file) element(in span, name string) span {
	for s := range f.elements(in) {
		if s.name == name {
			return s
		}
	}
	return span{}
}

func (f *file) number(in span, name string) int64 {
	b := f.body(f.element(in, name))
	return b.be(0, min(int64(len(b)), 8))
}

func readWebM(f *file) (c contents, err error) {
	segment := f.element(f.whole(), idSegment)
	if segment.end > f.size {
		return c, cutShort()
	}
	var info, tracks, cluster span
	for s := range f.elements(segment) {
		switch s.name {
		case idInfo:
			info = s
		case idTracks:
			tracks = s
		case idCluster:
			cluster = cmp.Or(cluster, s)
		}
		if info.name != "" && tracks.name != "" && cluster.name != "" {
			break
		}
	}
	if c = f.webmTracks(tracks); !c.audio && !c.video || cluster.name == "" {
		return c, damaged("no sound or pictures were found in it")
	}
	var ticks float64
	if duration := f.body(f.element(info, idDuration)); len(duration) == 4 {
		ticks = float64(math.Float32frombits(uint32(duration.be(0, 4))))
	} else {
		ticks = math.Float64frombits(uint64(duration.be(0, 8)))
	}
	// A browser's recorder states no duration, or a single tick.
	if ticks <= 1 {
		ticks = float64(f.lastTimestamp() - f.number(cluster, idTimestamp))
	}
	c.seconds = ticks * float64(cmp.Or(f.number(info, idTickNanos), 1e6)) / 1e9
	return c, nil
}

func (f *file) webmTracks(tracks span) (c contents) {
	const video, audio = 1, 2
	for track := range f.elements(tracks) {
		switch f.number(track, idTrackType) {
		case audio:
			c.audio = true
		case video:
			picture := f.element(track, idVideo)
			c.video, c.width, c.height = true, int(uint16(f.number(picture, idWidth))), int(uint16(f.number(picture, idHeight)))
		}
	}
	return c
}

// lastTimestamp is when the last block starts, or zero if the last cluster
// starts too far from the end of the file.
func (f *file) lastTimestamp() int64 {
	clusterAt := func(at int64) span { return f.element(span{start: at, end: f.size}, idCluster) }
	at := f.findLast(idCluster, func(at int64) bool {
		start := f.at(clusterAt(at).start, 1)
		return start.is(0, idTimestamp) || start.is(0, idChecksum)
	})
	if at < 0 {
		return 0
	}
	cluster := clusterAt(at)
	var latest int64
	for s := range f.elements(cluster) {
		if s.name == idBlockGroup {
			s = f.element(s, idBlock)
		}
		if s.name == idBlock || s.name == idSimpleBlock {
			h := f.at(s.start, 12)
			latest = max(latest, int64(int16(h.be(varSize(h), 2)))) // after the track's number
		}
	}
	return f.number(cluster, idTimestamp) + latest
}

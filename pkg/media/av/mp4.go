package av

import (
	"iter"
	"slices"

	"github.com/attache/attache/pkg/media/internal/isobox"
)

// boxes lists the boxes in a span. The last may reach past its end.
func (f *file) boxes(in span) iter.Seq[span] {
	return func(yield func(span) bool) {
		for at := in.start; at+8 <= in.end; {
			h, ok := isobox.Parse(f.at(at, isobox.MaxHeader), in.end-at)
			if !ok || !yield(span{h.Name, at + h.Start, at + h.End}) {
				return
			}
			at += h.End
		}
	}
}

// box returns the first box down a path of names, or an empty span.
func (f *file) box(in span, path ...string) span {
	if len(path) == 0 {
		return in
	}
	for s := range f.boxes(in) {
		if s.name == path[0] && s.end <= in.end {
			return f.box(s, path[1:]...)
		}
	}
	return span{}
}

// timeSize is how many bytes a box's times take, which its version decides.
func timeSize(b fields) int64 { return 4 + 4*min(b.byte(0), 1) }

// timing reads a movie's or a track's ticks a second and length in ticks.
func timing(header fields) (scale, length int64) {
	n := timeSize(header)
	scale, length = header.be(4+2*n, 4), header.be(8+2*n, n)
	if unknown := length == 1<<32-1; unknown {
		return scale, 0
	}
	return scale, length
}

// readMP4 reads MP4, QuickTime and 3GPP.
func readMP4(f *file) (c contents, err error) {
	var movie span
	var hasData, fragmented bool
	for s := range f.boxes(f.whole()) {
		// Phones append data of their own, which need not be a whole box.
		if s.end > f.size && (s.name == "mdat" || s.name == "moov" || !hasData) {
			return c, cutShort()
		}
		if fragmented = s.name == "moof"; fragmented {
			break
		}
		if hasData = hasData || s.name == "mdat"; s.name == "moov" {
			movie = s
		}
	}
	if movie.name == "" {
		return c, damaged("its index is missing, as when a recording is interrupted")
	}
	if !hasData && !fragmented {
		return c, cutShort()
	}
	scale, length := timing(f.body(f.box(movie, "mvhd")))
	c = f.mp4Tracks(movie)
	if !fragmented {
		c.seconds = ratio(length, scale)
		return c, nil
	}
	if c.seconds, err = f.fragmentsEnd(movie); c.seconds == 0 {
		if stated := f.body(f.box(movie, "mvex", "mehd")); stated != nil {
			c.seconds = ratio(stated.be(4, timeSize(stated)), scale)
		} else if !hasData { // Otherwise the length is that of the first part alone.
			c.seconds = ratio(length, scale)
		}
	}
	return c, err
}

func (f *file) mp4Tracks(movie span) (c contents) {
	var chapters []int64
	var videos []fields
	for track := range f.boxes(movie) {
		if track.name != "trak" {
			continue
		}
		switch handler := f.body(f.box(track, "mdia", "hdlr")); {
		case handler.is(8, "vide"):
			videos = append(videos, f.body(f.box(track, "tkhd")))
		case handler.is(8, "soun"):
			c.audio = true
			for ids := f.body(f.box(track, "tref", "chap")); len(ids) > 0 && len(chapters) < 64; ids = ids.from(4) {
				chapters = append(chapters, ids.be(0, 4))
			}
		}
	}
	// An audiobook keeps the pictures of its chapters in a video track.
	for _, header := range videos {
		if !c.video && !slices.Contains(chapters, trackID(header)) {
			c.video = true
			c.width, c.height = uprightSize(header)
		}
	}
	return c
}

func trackID(header fields) int64 { return header.be(4+2*timeSize(header), 4) }

// uprightSize allows for a phone held upright, which turns the track's matrix.
func uprightSize(header fields) (width, height int) {
	matrix := header.from(28 + 3*timeSize(header))
	width, height = int((matrix.be(36, 4)+1<<15)>>16), int((matrix.be(40, 4)+1<<15)>>16)
	if quarterTurn := matrix.be(0, 4) == 0 && matrix.be(4, 4) != 0; quarterTurn {
		return height, width
	}
	return width, height
}

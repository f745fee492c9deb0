package av

import (
	"bytes"
	"iter"
	"slices"
)

// blankTracks zeroes the samples of each MP4 track that may trace a route. The
// index says where they are, so they need not be read.
func (b *blanker) blankTracks(movie span) {
	for track := range b.boxes(movie) {
		if !b.step() {
			return
		}
		if track.name != "trak" {
			continue
		}
		if b.mayTraceRoute(movie, track) {
			for chunk := range b.trackChunks(movie, track, maxSearchSteps) {
				b.overwrite(chunk.start, chunk.end, "")
			}
		}
	}
}

func (b *blanker) mayTraceRoute(movie, track span) bool {
	const formatAt = 12
	handler := b.body(b.box(track, "mdia", "hdlr")).from(8)
	formats := b.box(track, "mdia", "minf", "stbl", "stsd")
	is := func(name string) bool { return handler.is(0, name) }
	switch {
	case slices.ContainsFunc([]string{"vide", "soun", "auxv", "pict", "tmcd", "hint", "clcp", "subp", "sdsm", "odsm"}, is):
		return false
	case b.body(formats).is(formatAt, "mebx"): // Apple's, which lists its keys
		return bytes.Contains(b.read(formats), []byte("location"))
	case is("text"), is("sbtl"), is("subt"):
		// A camera may need a moment before its captions give a position.
		const enough = 3
		seen := 0
		for chunk := range b.trackChunks(movie, track, enough) {
			if seen++; b.holdsLocation(chunk) {
				return true
			} else if seen == enough {
				break
			}
		}
		return false
	}
	// Telemetry: gpmd, camm, rtmd, djmd, mett and whatever comes next.
	return true
}

// trackChunks lists the runs of a track's samples, in the index and in at most the given
// number of fragments.
func (b *blanker) trackChunks(movie, track span, fragments int) iter.Seq[span] {
	return func(yield func(span) bool) {
		if !b.indexedChunks(b.box(track, "mdia", "minf", "stbl"), yield) || b.box(movie, "mvex").name == "" {
			return
		}
		id, defaults := trackID(b.body(b.box(track, "tkhd"))), b.fragmentedTracks(movie)
		at := int64(0)
		for s := range b.boxes(b.whole()) {
			if s.name == "moof" {
				if fragments--; fragments < 0 || !b.fragmentChunks(at, s, id, defaults, yield) {
					return
				}
			}
			at = s.end
		}
	}
}

func (b *blanker) indexedChunks(tables span, yield func(span) bool) bool {
	offsets, width := b.read(b.box(tables, "stco")).from(8), int64(4)
	if len(offsets) == 0 {
		offsets, width = b.read(b.box(tables, "co64")).from(8), 8
	}
	// Each run gives its first chunk, and how many samples its chunks have.
	const runSize = 12
	runs, sizes := b.read(b.box(tables, "stsc")).from(8), b.read(b.box(tables, "stsz"))
	commonSize, sizes := sizes.be(4, 4), sizes.from(12)
	for number := int64(1); len(offsets) > 0; number, offsets = number+1, offsets.from(width) {
		for len(runs) > runSize && runs.be(runSize, 4) <= number {
			runs = runs[runSize:]
		}
		samples := min(runs.be(4, 4), maxTag)
		size := samples * commonSize
		for ; commonSize == 0 && samples > 0 && len(sizes) > 0; samples, sizes = samples-1, sizes.from(4) {
			size += sizes.be(0, 4)
		}
		if start := offsets.be(0, width); !b.step() || !yield(span{start: start, end: start + size}) {
			return false
		}
	}
	return true
}

// fragmentChunks lists one track's runs in the fragment whose header is at
// origin. A track's data follows that of the one before, unless it says where.
func (b *blanker) fragmentChunks(origin int64, moof span, id int64, tracks map[int64]fragmentedTrack, yield func(span) bool) bool {
	const hasBase, hasSize, baseIsOrigin, hasOffset = 1, 0x10, 0x20000, 1
	next := origin
	for traf := range b.boxes(moof) {
		header := b.body(b.box(traf, "tfhd"))
		flags, track, base := header.be(1, 3), header.be(4, 4), next
		if flags&hasBase != 0 {
			base = header.be(8, 8)
		} else if flags&baseIsOrigin != 0 {
			base = origin
		}
		sampleSize := tracks[track].sampleSize
		if flags&hasSize != 0 {
			sampleSize = header.be(8+8*(flags&1)+4*(flags>>1&1+flags>>3&1), 4)
		}
		next = base
		for s := range b.boxes(traf) {
			if traf.name != "traf" || s.name != "trun" {
				continue
			}
			run := b.read(s)
			if run.be(1, 3)&hasOffset != 0 {
				next = base + int64(int32(run.be(8, 4)))
			}
			chunk := span{start: next, end: next + runTotal(run, sampleSizes, sampleSize)}
			if next = chunk.end; !b.step() || track == id && !yield(chunk) {
				return false
			}
		}
	}
	return true
}

package av

import "math/bits"

// Browsers and other live recorders write MP4 as a run of fragments, after an
// index that cannot know how many will follow.

// fragmentsEnd returns the time from the first fragment to the end of the
// last. It is zero if the last starts too far from the end of the file.
func (f *file) fragmentsEnd(movie span) (seconds float64, err error) {
	at := f.lastFragment()
	if at < 0 {
		return 0, nil
	}
	rest := span{start: at, end: f.size}
	if f.box(rest, "mdat").name == "" {
		return 0, cutShort()
	}
	first := f.box(span{start: movie.end, end: f.size}, "moof")
	tracks := f.fragmentedTracks(movie)
	starts := map[int64]int64{}
	for run := range f.boxes(first) {
		if id, start, _, ok := f.fragmentTimes(run, tracks); ok && !tracks[id].startsInIndex {
			starts[id] = start
		}
	}
	for run := range f.boxes(f.box(rest, "moof")) {
		if id, _, end, ok := f.fragmentTimes(run, tracks); ok {
			seconds = max(seconds, ratio(end-starts[id], tracks[id].scale))
		}
	}
	return seconds, nil
}

// lastFragment is negative if no fragment starts near the end of the file.
func (f *file) lastFragment() int64 {
	return f.findLast("moof", func(at int64) bool { return f.at(at+8, 4).is(0, "mfhd") }) - 4
}

type fragmentedTrack struct {
	// scale is in ticks a second. The other two are a sample's default duration and size.
	scale, sampleTicks, sampleSize int64
	// startsInIndex says that its first samples come before any fragment.
	startsInIndex bool
}

func (f *file) fragmentedTracks(movie span) map[int64]fragmentedTrack {
	tracks := map[int64]fragmentedTrack{}
	for s := range f.boxes(movie) {
		if s.name == "trak" {
			scale, _ := timing(f.body(f.box(s, "mdia", "mdhd")))
			samples := f.body(f.box(s, "mdia", "minf", "stbl", "stsz")).be(8, 4)
			tracks[trackID(f.body(f.box(s, "tkhd")))] = fragmentedTrack{scale: scale, startsInIndex: samples > 0}
		}
	}
	for s := range f.boxes(f.box(movie, "mvex")) {
		if defaults := f.body(s); s.name == "trex" {
			track := tracks[defaults.be(4, 4)]
			track.sampleTicks, track.sampleSize = defaults.be(12, 4), defaults.be(16, 4)
			tracks[defaults.be(4, 4)] = track
		}
	}
	return tracks
}

// fragmentTimes returns when one track's part of a fragment starts and ends.
func (f *file) fragmentTimes(traf span, tracks map[int64]fragmentedTrack) (id, start, end int64, ok bool) {
	header, clock := f.body(f.box(traf, "tfhd")), f.body(f.box(traf, "tfdt"))
	if traf.name != "traf" || clock == nil {
		return 0, 0, 0, false
	}
	id, start = header.be(4, 4), clock.be(4, timeSize(clock))
	sampleTicks := tracks[id].sampleTicks
	// Each low flag stands for an optional field, in order.
	if flags := header.be(1, 3); flags&8 != 0 {
		sampleTicks = header.be(8+8*(flags&1)+4*(flags>>1&1), 4)
	}
	end = start
	for s := range f.boxes(traf) {
		if s.name == "trun" {
			end += runTotal(f.at(s.start, s.end-s.start), sampleLengths, sampleTicks)
		}
	}
	return id, start, end, true
}

// The first two columns that a run's table of samples may have, by their flags.
const sampleLengths, sampleSizes = 0x100, 0x200

// runTotal adds up a column. Where it is absent, each sample has the default value, usual.
func runTotal(trun fields, column, usual int64) (total int64) {
	flags, samples := trun.be(1, 3), trun.be(4, 4)
	if flags&column == 0 {
		return samples * usual
	}
	width := func(columns int64) int64 { return 4 * int64(bits.OnesCount64(uint64(flags&columns))) }
	for table := trun.from(8 + width(5)); len(table) > 0 && samples > 0; table, samples = table.from(width(0xf00)), samples-1 {
		total += table.be(width((column-1)&0xf00), 4)
	}
	return total
}

package av

// Browsers and other live recorders write MP4 as a run of fragments, after an
// index that cannot know how many will follow.

// fragmentsEnd returns the time from the first fragment to the end of the
// last. It is zero if the last starts too far from the end of the file.
func (f *file) fragmentsEnd(movie span) (seconds float64, err error) {
	at := f.findLast("moof", func(at int64) bool { return f.at(at+8, 4).is(0, "mfhd") })
	if at < 4 {
		return 0, nil
	}
	rest := span{start: at - 4, end: f.size}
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

type fragmentedTrack struct {
	// scale is in ticks a second, and sampleTicks is a sample's usual length.
	scale, sampleTicks int64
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
			track.sampleTicks = defaults.be(12, 4)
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
			end += runTicks(f.at(s.start, s.end-s.start), sampleTicks)
		}
	}
	return id, start, end, true
}

func runTicks(trun fields, sampleTicks int64) (ticks int64) {
	flags, samples := trun.be(1, 3), trun.be(4, 4)
	if hasLengths := flags&0x100 != 0; !hasLengths {
		return samples * sampleTicks
	}
	step := 4 * (1 + flags>>9&1 + flags>>10&1 + flags>>11&1)
	for table := trun.from(8 + 4*(flags&1) + 4*(flags>>2&1)); len(table) > 0 && samples > 0; table, samples = table.from(step), samples-1 {
		ticks += table.be(0, 4)
	}
	return ticks
}

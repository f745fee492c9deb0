package av

import "slices"

func (b *blanker) blankMP4() {
	b.blankBoxes(b.whole(), 0)
	// blankBoxes stops at the first fragment, so search whatever follows the last fragment too.
	if movie := b.box(b.whole(), "moov"); b.box(movie, "mvex").name != "" {
		if at := b.lastFragment(); at >= 0 {
			b.blankBoxes(span{start: b.box(span{start: at, end: b.size}, "mdat").end, end: b.size}, 0)
		}
	}
}

// blankBoxes turns each box that reveals a location into free space.
func (b *blanker) blankBoxes(in span, depth int) {
	const deepest = 8
	at := in.start
	for s := range b.boxes(in) {
		if s.name == "moof" || !b.step() {
			return
		}
		if s.end > in.end {
			break
		}
		switch s.name {
		case "mdat", "stbl", "keys", "sidx", "mfra":
		case "moov", "trak", "mdia", "minf", "udta", "meta", "ilst":
			if depth < deepest {
				b.blankContainer(in, s, depth+1)
			}
		default:
			if b.isLocationBox(s) {
				b.free(at, s)
			}
		}
		at = s.end
	}
	// Cameras append data of their own, which need not be a box.
	if rest := (span{start: at, end: in.end}); b.holdsLocation(rest) {
		b.overwrite(rest.start, rest.end, "")
	}
}

func (b *blanker) blankContainer(parent, s span, depth int) {
	switch s.name {
	case "meta":
		// QuickTime's meta box has no version before its children.
		if b.at(s.start, 4).be(0, 4) == 0 {
			s.start += 4
		}
	case "ilst":
		b.blankKeyedItems(b.box(parent, "keys"), s)
	case "moov":
		b.blankTracks(s)
		b.blankIndexedFixes(b.box(s, "gps "))
	}
	b.blankBoxes(s, depth)
}

func (b *blanker) isLocationBox(s span) bool {
	switch s.name {
	// The last three are the notes of Nikon, Fujifilm and Pentax, in which
	// nothing marks a position.
	case "\xa9xyz", "loci", "NCDT", "MVTG", "PENT":
		return true
	case "----":
		if namesLocation(b.body(b.box(s, "name"))) {
			return true
		}
	}
	return namesLocation([]byte(s.name)) || b.holdsLocation(s)
}

// free turns a box into free space. header is where the box starts, which a span does not keep.
func (b *blanker) free(header int64, s span) {
	b.overwrite(header+4, header+8, "free")
	b.overwrite(s.start, s.end, "")
}

// blankKeyedItems handles the items that are named by a number in a list of keys.
func (b *blanker) blankKeyedItems(keys, items span) {
	const versionAndCount = 8
	isLocation := []bool{false} // The first key is 1.
	for key := range b.boxes(span{start: keys.start + versionAndCount, end: keys.end}) {
		if !b.step() {
			return
		}
		isLocation = append(isLocation, namesLocation(b.body(key)))
	}
	at := items.start
	for item := range b.boxes(items) {
		if item.end > items.end || !b.step() {
			return
		}
		if key := fields(item.name).be(0, 4); key < int64(len(isLocation)) && isLocation[key] {
			b.free(at, item)
		}
		at = item.end
	}
}

// blankIndexedFixes blanks the GPS positions that a dashboard camera stores between its
// frames, by following the camera's index. Each position is a box, whose header stays.
func (b *blanker) blankIndexedFixes(index span) {
	for entry := range slices.Chunk(b.read(index).from(8), 8) {
		if start, size := entry.be(0, 4), entry.be(4, 4); start > 0 {
			b.overwrite(start+8, start+size, "")
		}
	}
}

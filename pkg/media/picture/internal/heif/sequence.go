package heif

// track is the picture track of an image sequence.
type track struct {
	frames int
	// isVideo says that the track is labelled as video, and not as pictures.
	isVideo bool
	// first is the first frame, described as an item.
	first *item
}

// visualEntrySize is how many bytes of a sample entry come before its boxes.
const visualEntrySize = 78

// readTrack finds the first track of pictures, and gives it the alpha of an
// auxiliary track. It returns a zero track if there is none.
func readTrack(moov boxes, file []byte) track {
	var pictures track
	var auxiliary []*item
	for _, b := range moov {
		if b.kind != "trak" {
			continue
		}
		trak := children(b.body, 0)
		t := readSamples(children(trak.find("mdia", "minf", "stbl"), 0), file)
		handler := string(slice(trak.find("mdia", "hdlr"), 8, 4))
		switch {
		case t.first == nil:
		case handler == "auxv" || trak.find("tref", "auxl") != nil:
			auxiliary = append(auxiliary, t.first)
		case pictures.first == nil && (handler == "pict" || handler == "vide"):
			pictures = t
			pictures.isVideo = handler == "vide"
		}
	}
	if pictures.first != nil {
		pictures.first.from = map[string][]*item{"auxl": auxiliary}
	}
	return pictures
}

func readSamples(stbl boxes, file []byte) track {
	entries := children(stbl.find("stsd"), 8)
	if len(entries) == 0 || len(entries[0].body) < visualEntrySize {
		return track{}
	}
	sizes := reader{data: stbl.find("stsz")}
	sizes.version()
	size, frames := sizes.bits(32), sizes.bits(32)
	if size == 0 {
		size = sizes.bits(32)
	}
	offsets, offsetSize := reader{data: stbl.find("stco")}, 4
	if offsets.data == nil {
		offsets.data, offsetSize = stbl.find("co64"), 8
	}
	offsets.take(8) // version and count
	frame := slice(file, offsets.bytesAsInt(offsetSize), size)
	if sizes.err != nil || offsets.err != nil {
		return track{}
	}
	entry := reader{data: entries[0].body[24:]}
	properties := append(children(entries[0].body, visualEntrySize), sizeProperty(entry.bits(16), entry.bits(16)))
	return track{frames: frames, first: &item{kind: entries[0].kind, extents: [][]byte{frame}, properties: properties}}
}

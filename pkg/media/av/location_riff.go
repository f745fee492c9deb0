package av

// blankRIFF handles WAV, AVI and AIFF.
func (b *blanker) blankRIFF() { b.blankChunks(span{start: 12, end: b.size}, 0) }

// blankChunks turns each chunk that reveals a location into one that players skip.
func (b *blanker) blankChunks(in span, depth int) {
	const headerSize, deepest = 8, 4
	var longSize int64
	at := in.start
	for s := range b.chunks(in) {
		if s.name == "data" && longSize > 0 {
			b.blankChunks(span{start: s.start + longSize + longSize&1, end: in.end}, depth+1)
			return
		}
		isSound := s.name == "data" || s.name == "movi" || s.name == "SSND"
		if s.end > in.end || isSound && s.end <= s.start || depth > deepest || !isPrintable([]byte(s.name)) || !b.step() {
			return
		}
		switch isList := s.start > at+headerSize; {
		case isSound, s.name == "idx1", s.name == "indx":
		case s.name == "ds64":
			longSize = b.body(s).le(8, 7)
		case s.name == "id3 ", s.name == "ID3 ":
			b.blankID3Tag(s)
		// Nothing marks a position in the notes of Nikon or Wildlife Acoustics.
		case s.name == "ncdt", s.name == "wamd", namesLocation([]byte(s.name)), !isList && b.holdsLocation(s):
			b.overwrite(at, at+4, "JUNK")
			b.overwrite(at+headerSize, s.end, "")
		case isList:
			b.blankChunks(s, depth+1)
		}
		at = s.end + (s.end-at)&1
	}
}

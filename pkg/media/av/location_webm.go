package av

import (
	"bytes"
	"encoding/binary"
)

const (
	idSeekHead     = "\x11\x4d\x9b\x74"
	idSeekPosition = "\x53\xac"
	idSeekID       = "\x53\xab"
	idTags         = "\x12\x54\xc3\x67"
	idTag          = "\x73\x73"
	idSimpleTag    = "\x67\xc8"
	idTagName      = "\x45\xa3"
	idAttachments  = "\x19\x41\xa4\x69"
	idAttachedFile = "\x61\xa7"
	idMediaType    = "\x46\x60"
	idVoid         = "\xec"
)

// blankWebM finds tags and attachments before the first cluster, through the
// index, and after the last cluster.
func (b *blanker) blankWebM() {
	segment := b.element(b.whole(), idSegment)
	seen := map[span]bool{}
	var visit func(from int64)
	visit = func(from int64) {
		for s := range b.elements(span{start: from, end: segment.end}) {
			if s.name == idCluster || seen[s] || !b.step() {
				return
			}
			switch seen[s] = true; s.name {
			case idTags, idAttachments:
				b.blankElements(s, 0)
			case idVoid:
				if b.holdsLocation(s) {
					b.overwrite(s.start, s.end, "")
				}
			case idSeekHead:
				for seek := range b.elements(s) {
					if name := b.body(b.element(seek, idSeekID)); name.is(0, idTags) || name.is(0, idAttachments) || name.is(0, idSeekHead) {
						visit(segment.start + b.number(seek, idSeekPosition))
					}
				}
			}
		}
	}
	visit(segment.start)
	if at := b.findLast(idTags, func(at int64) bool {
		return b.element(b.element(span{start: at, end: b.size}, idTags), idTag).name != ""
	}); at >= 0 {
		visit(at)
	}
}

// blankElements voids the tags and files that reveal a location, and also the checksum that
// would then be wrong. It reports whether there were any.
func (b *blanker) blankElements(in span, depth int) (found bool) {
	const deepest = 8
	var checksum span
	at := in.start
	for s := range b.elements(in) {
		if s.end > in.end || depth > deepest || !b.step() {
			break
		}
		whole := span{start: at, end: s.end}
		switch at = s.end; {
		case s.name == idChecksum:
			checksum = whole
		case s.name == idAttachedFile && isFont(b.body(b.element(s, idMediaType))):
		case s.name == idSimpleTag && namesLocation(b.body(b.element(s, idTagName))),
			(s.name == idSimpleTag || s.name == idAttachedFile) && b.holdsLocation(s):
			found = true
			b.void(whole)
		case s.name == idTag, s.name == idSimpleTag:
			found = b.blankElements(s, depth+1) || found
		}
	}
	if found && checksum != (span{}) {
		b.void(checksum)
	}
	return found
}

// isFont spares the reads of the many fonts that subtitles come with.
func isFont(mime []byte) bool {
	return bytes.Contains(mime, []byte("font")) || bytes.Contains(mime, []byte("opentype"))
}

// void overwrites an element, whose span includes its header, with a Void element.
func (b *blanker) void(element span) {
	room := element.end - element.start - int64(len(idVoid))
	n := min(room, 8)
	size := binary.BigEndian.AppendUint64(nil, uint64(1<<(7*n)|(room-n)))
	b.overwrite(element.start, element.end, idVoid+string(size[8-n:]))
}

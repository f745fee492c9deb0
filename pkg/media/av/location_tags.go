package av

import (
	"bytes"
	"encoding/base64"
	"slices"
)

// The tags of sound files. The functions on fields blank them in place.

// blankTagged handles the ID3 tags at a file's start, and the APE tag at its end.
func (b *blanker) blankTagged() {
	for at := int64(0); b.step(); {
		size := id3Size(b.at(at, id3HeaderSize))
		if size == 0 {
			break
		}
		b.blankID3Tag(span{start: at, end: at + size})
		at += size
	}
	const footerSize, id3v1Size = 32, 128
	for _, end := range []int64{b.size, b.size - id3v1Size} {
		if footer := b.at(end-footerSize, footerSize); footer.is(0, "APETAGEX") {
			b.edit(span{start: max(0, end-footer.le(12, 4)), end: end - footerSize}, blankAPE)
		}
	}
}

func (b *blanker) blankID3Tag(tag span) {
	const flagsAt = 5
	if tag.end-tag.start <= maxTag {
		b.edit(tag, blankID3)
		return
	}
	// What is too long to read becomes padding.
	b.overwrite(tag.start+flagsAt, tag.start+flagsAt+1, "")
	b.overwrite(tag.start+id3HeaderSize, tag.end, "")
}

func blankID3(tag fields) {
	const unsynchronised, extended = 0x80, 0x40
	version, flags, frames := tag.byte(3), tag.byte(5), tag.from(id3HeaderSize)
	escaped := flags&unsynchronised != 0 && version < 4
	if escaped {
		frames = bytes.ReplaceAll(frames, []byte{0xff, 0}, []byte{0xff})
	}
	if flags&extended != 0 && version < 4 {
		frames = frames.from(4 + frames.be(0, 4))
	} else if flags&extended != 0 {
		frames = frames.from(frames.syncsafe(0))
	}
	// Blanking would change the length of escaped frames, so all become padding.
	if blankID3Frames(frames, version) && escaped {
		tag[5] = 0
		clear(tag[id3HeaderSize:])
	}
}

// blankID3Frames gives each frame that reveals a location a name that players skip.
func blankID3Frames(frames fields, version int64) (found bool) {
	for len(frames) > 0 && frames[0] != 0 {
		nameSize, headerSize, size, packed := int64(4), int64(10), frames.syncsafe(4), frames.byte(9)&0x0c != 0
		switch version {
		case 2:
			nameSize, headerSize, size, packed = 3, 6, frames.be(3, 3), false
		case 3:
			size, packed = frames.be(4, 4), frames.byte(9)&0xc0 != 0
		}
		if headerSize+size > int64(len(frames)) {
			break
		}
		// A compressed or encrypted frame may hold anything.
		body := frames[headerSize : headerSize+size]
		if packed || frames.is(0, "TXX") && namesLocation(id3Description(body)) || hasLocation(body) {
			found = true
			copy(frames, "XXXX"[:nameSize])
			clear(frames[2*nameSize : headerSize+size])
		}
		frames = frames[headerSize+size:]
	}
	if hasLocation(frames) {
		clear(frames)
		return true
	}
	return found
}

// id3Description is the name that a user's own text frame starts with.
func id3Description(body fields) fields {
	text, width := body.from(1), int64(1)
	if utf16 := body.byte(0) == 1 || body.byte(0) == 2; utf16 {
		width = 2
	}
	end := int64(0)
	for text.be(end, width) != 0 {
		end += width
	}
	return text.first(end)
}

func blankAPE(items fields) {
	for len(items) > 8 {
		name, rest, _ := bytes.Cut(items[8:], []byte{0})
		value := fields(rest).first(items.le(0, 4))
		blankPair(name, value)
		items = rest[len(value):]
	}
}

// blankPair erases a tag if it reveals a location.
func blankPair(name, value []byte) {
	if namesLocation(name) || hasLocation(value) {
		erase(name, value)
	}
}

// erase leaves a tag no value, and a name that is valid but means nothing.
func erase(name, value []byte) {
	clear(value)
	for i, c := range name {
		if c != 0 {
			name[i] = '_'
		}
	}
}

func (b *blanker) blankFLAC() {
	const headerSize, lastBlock = 4, 0x80
	b.blankTagged()
	for at := b.skipID3() + int64(len("fLaC")); b.step(); {
		h := b.at(at, headerSize)
		block := span{start: at, end: at + headerSize + h.be(1, 3)}
		if b.edit(block, blankFLACBlock); len(h) < headerSize || h[0]&lastBlock != 0 {
			return
		}
		at = block.end
	}
}

func blankFLACBlock(block fields) {
	const padding, application, comments, picture = 1, 2, 4, 6
	switch kind, body := block.byte(0)&0x7f, block.from(4); {
	case kind == comments:
		blankComments(body)
	case slices.Contains([]int64{padding, application, picture}, kind) && hasLocation(body):
		block[0] = block[0]&0x80 | padding
		clear(body)
	}
}

// blankComments handles Vorbis comments, which follow the encoder's name and a count.
func blankComments(list fields) {
	list = list.from(4 + list.le(0, 4))
	for count, rest := list.le(0, 4), list.from(4); count > 0 && len(rest) > 0; count-- {
		comment := rest.from(4).first(rest.le(0, 4))
		name, value, _ := bytes.Cut(comment, []byte("="))
		// Cover art is in base64.
		if picture, _ := base64.StdEncoding.AppendDecode(nil, value); hasLocation(picture) {
			erase(name, value)
		} else {
			blankPair(name, value)
		}
		rest = rest.from(4 + int64(len(comment)))
	}
}

// blankFLV handles the metadata that a Flash video starts with.
func (b *blanker) blankFLV() {
	start := b.at(5, 4).be(0, 4) + 4
	if h := b.at(start, flvTagHeaderSize); h.byte(0)&31 == flvScript {
		b.edit(span{start: start + flvTagHeaderSize, end: start + flvTagHeaderSize + h.be(1, 3)}, blankAMF)
	}
}

// blankAMF looks for names at any depth. Each follows its length, and is
// followed by its value's type.
func blankAMF(data fields) {
	const number, text = 0, 2
	for len(data) > 0 {
		name, rest := data.from(2).first(data.byte(1)), data.from(2+data.byte(1))
		switch isName := data[0] == 0 && isPrintable(name); {
		case isName && rest.byte(0) == number:
			blankPair(name, rest.from(1).first(8))
			data = rest.from(9)
		case isName && rest.byte(0) == text:
			blankPair(name, rest.from(3).first(rest.be(1, 2)))
			data = rest.from(3 + rest.be(1, 2))
		default:
			data = data[1:]
		}
	}
}

func isPrintable(name []byte) bool {
	return len(name) > 0 && !slices.ContainsFunc(name, func(c byte) bool { return c < ' ' || c > '~' })
}

package av

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"slices"
)

// blankOgg handles the comments among each stream's headers. A packet may run
// over many pages, and each page that changes needs a new checksum.
func (b *blanker) blankOgg() {
	const longestPage, segmentsAt, fullSegment = 65_307, 27, 255
	headers := map[int64][][]byte{} // by stream, the pieces of a packet in progress
	copies := map[int64]fields{}    // by offset, the pages that those pieces are in

	for at := int64(bytes.Index(b.head(), []byte(oggCapture))); b.step(); {
		page, whole := readOggPage(b.at(at, longestPage))
		// A chained file has more headers after its first audio, so a small file is read to its end.
		if !whole || page.granule > 0 && b.size > maxTag {
			break
		}
		if page.granule > 0 {
			delete(headers, page.serial)
		} else if !page.first {
			data := slices.Clone(b.at(at, page.size))
			copies[at] = data
			body := data.from(page.body)
			for _, size := range data[segmentsAt:page.body] {
				headers[page.serial], body = append(headers[page.serial], body[:size]), body[size:]
				if size < fullSegment {
					blankPacket(headers[page.serial])
					headers[page.serial] = nil
				}
			}
		}
		at += page.size
	}
	for at, page := range copies {
		if before := b.at(at, int64(len(page))); !bytes.Equal(before, page) {
			sealOggPage(page)
			b.differ(at, before, page)
		}
	}
}

func blankPacket(pieces [][]byte) {
	packet := fields(bytes.Join(pieces, nil))
	prefixes := []string{"\x03vorbis", "OpusTags", "\x81theora", "OVP80\x02 "}
	if i := slices.IndexFunc(prefixes, func(prefix string) bool { return packet.is(0, prefix) }); i >= 0 {
		blankComments(packet[len(prefixes[i]):])
	} else if isFLAC := packet.be(1, 3)+4 == int64(len(packet)); isFLAC {
		blankFLACBlock(packet)
	} else {
		blankComments(packet) // Speex's have no prefix.
	}
	for _, piece := range pieces {
		packet = packet[copy(piece, packet):]
	}
}

// sealOggPage writes a page's checksum, which is CRC-32 from zero with the bits
// in the other order.
func sealOggPage(page fields) {
	field := page[22:26]
	clear(field)
	mirrored := make([]byte, len(page))
	for i, c := range page {
		mirrored[i] = bits.Reverse8(c)
	}
	binary.LittleEndian.PutUint32(field, bits.Reverse32(^crc32.Update(^uint32(0), crc32.IEEETable, mirrored)))
}

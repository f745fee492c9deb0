package heif

import (
	"errors"
	"io"
	"slices"
)

// item is one thing in a file: a coded image, a grid of them, or metadata.
type item struct {
	id     int
	kind   string
	hidden bool
	// extents are the pieces of its data.
	extents    [][]byte
	properties boxes
	// to holds the items that it refers to, and from those that refer to it,
	// by the type of the reference.
	to, from map[string][]*item
}

func (it *item) data() []byte {
	if len(it.extents) == 1 {
		return it.extents[0]
	}
	return slices.Concat(it.extents...)
}

// items holds a file's items by id.
type items map[int]*item

// readItems reads the boxes of a meta box.
func readItems(meta boxes, file []byte) (items, error) {
	all := items{}
	if err := all.readInfo(meta.find("iinf")); err != nil {
		return nil, err
	}
	if err := all.readLocations(meta.find("iloc"), file, meta.find("idat")); err != nil {
		return nil, err
	}
	if err := all.readProperties(children(meta.find("iprp"), 0)); err != nil {
		return nil, err
	}
	return all, all.readReferences(meta.find("iref"))
}

func (all items) readInfo(iinf []byte) error {
	r := reader{data: iinf}
	version, _ := r.version()
	r.index(version > 0)
	for _, entry := range children(iinf, r.at/8) {
		r := reader{data: entry.body}
		version, flags := r.version()
		id := r.index(version > 2)
		r.bits(16) // protection
		all[id] = &item{id: id, kind: string(r.take(4)), hidden: flags&1 != 0, to: map[string][]*item{}, from: map[string][]*item{}}
	}
	return r.err
}

// readLocations fails if any item reaches past the end of the file, which is
// how a truncated file shows.
func (all items) readLocations(iloc, file, inline []byte) error {
	r := reader{data: iloc}
	version, _ := r.version()
	offsetSize, lengthSize, baseSize, indexSize := r.bits(4), r.bits(4), r.bits(4), r.bits(4)
	if version == 0 {
		indexSize = 0
	}
	extentsLeft := maxBoxes
	for n := r.index(version > 1); n > 0 && r.err == nil; n-- {
		it, source := all[r.index(version > 1)], file
		if version > 0 && r.bits(16)&15 == 1 {
			source = inline
		}
		r.bits(16) // data reference
		base, count := r.bytesAsInt(baseSize), r.bits(16)
		if extentsLeft -= count; extentsLeft < 0 {
			return errors.New("its data is in too many pieces")
		}
		extents, total := make([][]byte, count), 0
		for i := range extents {
			r.bytesAsInt(indexSize)
			extents[i] = slice(source, base+r.bytesAsInt(offsetSize), r.bytesAsInt(lengthSize))
			if total += len(extents[i]); extents[i] == nil || total > len(file) {
				return io.ErrUnexpectedEOF
			}
		}
		if it != nil {
			it.extents = extents
		}
	}
	return r.err
}

// slice returns nil unless data holds the whole range. A length of 0 means the rest of data.
func slice(data []byte, offset, length int) []byte {
	if offset < 0 || offset > len(data) || length < 0 || length > len(data)-offset {
		return nil
	}
	if length == 0 {
		return data[offset:]
	}
	return data[offset : offset+length]
}

func (all items) readProperties(iprp boxes) error {
	properties := children(iprp.find("ipco"), 0)
	for _, b := range iprp {
		if b.kind != "ipma" {
			continue
		}
		r := reader{data: b.body}
		version, flags := r.version()
		for n := r.bits(32); n > 0 && r.err == nil; n-- {
			it := all[r.index(version > 0)]
			for range r.bits(8) {
				r.flag() // essential
				if i := r.bits(7 + 8*(flags&1)); it != nil && i > 0 && i <= len(properties) && len(it.properties) < 255 {
					it.properties = append(it.properties, properties[i-1])
				}
			}
		}
		if r.err != nil {
			return r.err
		}
	}
	return nil
}

func (all items) readReferences(iref []byte) error {
	wide := len(iref) > 0 && iref[0] > 0
	for _, b := range children(iref, 4) {
		r := reader{data: b.body}
		from := all[r.index(wide)]
		for n := r.bits(16); n > 0 && r.err == nil; n-- {
			if to := all[r.index(wide)]; from != nil && to != nil {
				from.to[b.kind] = append(from.to[b.kind], to)
				to.from[b.kind] = append(to.from[b.kind], from)
			}
		}
		if r.err != nil {
			return r.err
		}
	}
	return nil
}

// countImages counts the pictures that a viewer would offer: not tiles,
// thumbnails, depth or gain maps, or other codings of the same picture.
func (all items) countImages(primary *item, groups boxes) int {
	alternatives := map[int]bool{}
	for _, group := range groups {
		r := reader{data: group.body}
		r.take(12) // version, group id and count
		for group.kind == "altr" && r.err == nil {
			alternatives[r.bits(32)] = true
		}
	}
	count := 1
	for _, it := range all {
		isImage := it.kind == kindHEVC || it.kind == kindAV1 || it.kind == kindGrid
		isPart := len(it.from["dimg"])+len(it.to["thmb"])+len(it.to["auxl"]) > 0
		if isImage && !isPart && !it.hidden && it != primary && !alternatives[it.id] {
			count++
		}
	}
	return count
}

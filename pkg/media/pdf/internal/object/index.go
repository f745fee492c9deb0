package object

import (
	"bytes"
	"slices"
)

// maxIndexBytes bounds what the streams of a file's index may unpack to.
const maxIndexBytes = 16 << 20

// index is a file's cross-reference sections, merged. It says which copy of each
// object is in use. The zero value stands for an index that is broken.
type index struct {
	trailer Token
	places  map[int]place
	// starts holds the objects that are where the index says, in the file's order.
	starts []header
}

// place is where an object lies: at an offset, or in the object stream with some
// number. The zero value is a place that is not known.
type place struct{ offset, stream int }

// names reports whether the copy of an object at some place is in use. Where the
// index is wrong any copy will do, as viewers then take the last.
func (x index) names(number int, at place) bool {
	named, ok := x.places[number]
	return x.places == nil || ok && (named == at || named == place{})
}

// section is one part of an index: a table or a stream.
type section struct {
	dictionary Value
	table      []byte
}

// readIndex follows the sections back from the end of the file, as ISO 32000-1
// says in 7.5.4 to 7.5.8.
func readIndex(data []byte) index {
	// Offsets count from the header, whatever stands before it.
	base := max(bytes.Index(data[:min(len(data), 1024)], []byte("%PDF-")), 0)
	r := indexReader{data: data, base: base, places: map[int]place{}, seen: map[int]bool{}, budget: len(data) + maxIndexBytes}
	_, end, _ := bytes.CutLast(data, []byte("startxref"))
	var x index
	var sections []section
	for pointer, _ := Cut(end); pointer.Int() > 0; {
		s, ok := r.section(pointer.Int())
		if !ok {
			return index{}
		}
		// The last section of a linearised file names no catalogue.
		if x.trailer == nil && s.dictionary.find("Root") != nil {
			x.trailer = s.dictionary.Token
		}
		sections, pointer = append(sections, s), s.dictionary.find("Prev")
	}
	for _, s := range slices.Backward(sections) {
		if !r.apply(s) {
			return index{}
		}
	}
	wrong := 0
	for number, at := range r.places {
		if at.stream != 0 {
			continue
		}
		if h, ok := headerAt(data, base+at.offset); ok && h.number == number {
			x.starts, r.places[number] = append(x.starts, h), place{offset: h.start}
		} else {
			wrong, r.places[number] = wrong+1, place{}
		}
	}
	if x.trailer == nil || wrong >= len(x.starts) {
		return index{}
	}
	slices.SortFunc(x.starts, func(a, b header) int { return a.start - b.start })
	x.places = r.places
	return x
}

// headerAt reads the "12 0 obj" at an offset, or after a little space there.
func headerAt(data []byte, offset int) (h header, ok bool) {
	const longest = 64
	if offset < 0 || offset >= len(data) {
		return h, false
	}
	near := data[offset:min(offset+longest, len(data))]
	number, afterNumber := Cut(near)
	generation, afterGeneration := Cut(afterNumber)
	keyword, rest := Cut(afterGeneration)
	end := offset + len(near)
	h = header{number.Int(), generation.Int(), end - len(afterNumber) - len(number), end - len(rest) - len(keyword) + len("obj")}
	return h, number.isDigits() && generation.isDigits() && bytes.HasPrefix(keyword, []byte("obj"))
}

type indexReader struct {
	data   []byte
	base   int
	places map[int]place
	// seen holds the offsets of the sections that have been read.
	seen map[int]bool
	// budget is how many more bytes may be scanned or unpacked.
	budget int
}

// section reports false if no section starts at an offset, or it was read before.
func (r *indexReader) section(offset int) (s section, ok bool) {
	if r.seen[offset] || r.base+offset >= len(r.data) || r.budget < 0 {
		return s, false
	}
	r.seen[offset] = true
	data := r.data[r.base+offset:]
	if h, isObject := headerAt(data, 0); isObject {
		p := parser{File: &File{data: data}, end: len(data)}
		s.dictionary = p.readValue(h)
		s.dictionary.file, r.budget = nil, r.budget-max(p.at, p.endobj)
		return s, s.dictionary.IsStream() && s.dictionary.find("W") != nil
	}
	keyword, rest := Cut(data)
	s.table, rest, _ = bytes.Cut(rest, []byte("trailer"))
	s.dictionary.Token, rest = Cut(rest)
	r.budget -= len(data) - len(rest)
	return s, string(keyword) == "xref" && s.dictionary.IsDictionary()
}

// apply lays a section over those before it, and reports whether it is sound.
func (r *indexReader) apply(s section) bool {
	if s.dictionary.IsStream() {
		return r.applyStream(s.dictionary)
	}
	// A table may have a stream beside it, for the objects that are packed. The
	// table lists those as free. Some programs name the stream again in later saves.
	offset := s.dictionary.find("XRefStm").Int()
	isHybrid := offset > 0 && !r.seen[offset]
	if isHybrid {
		if beside, ok := r.section(offset); !ok || !r.applyStream(beside.dictionary) {
			return false
		}
	}
	number, left := 0, 0
	for first, rest := Cut(s.table); len(first) > 0; first, rest = Cut(rest) {
		var second, kind Token
		if second, rest = Cut(rest); !first.isDigits() || !second.isDigits() {
			return false
		}
		if left == 0 {
			number, left = first.Int(), second.Int()
			continue
		}
		switch kind, rest = Cut(rest); {
		case string(kind) == "n" && first.Int() > 0: // some programs write 0 for a free object
			r.places[number] = place{offset: first.Int()}
		case string(kind) != "n" && string(kind) != "f":
			return false
		case !isHybrid || r.places[number].stream == 0:
			delete(r.places, number)
		}
		number, left = number+1, left-1
	}
	return left == 0
}

func (r *indexReader) applyStream(stream Value) bool {
	const atOffset, packed, widest = 1, 2, 8
	rows, _ := stream.Decode(max(r.budget, 0)) // it may lack only its checksum, and missing rows show below
	r.budget -= len(rows)
	widths, runs := stream.Key("W").Floats(), stream.Key("Index").Floats()
	if len(widths) != 3 || slices.Min(widths) < 0 || slices.Max(widths) > widest {
		return false
	}
	if len(runs) == 0 {
		runs = []float64{0, stream.Key("Size").Float()}
	}
	kindEnd := int(widths[0])
	placeEnd := kindEnd + int(widths[1])
	size := placeEnd + int(widths[2])
	for ; len(runs) >= 2; runs = runs[2:] {
		for i := range int(runs[1]) {
			if len(rows) < size || placeEnd == kindEnd || len(r.places) > mostObjects(r.data) {
				return false
			}
			switch number, kind, where := int(runs[0])+i, bigEndian(rows[:kindEnd]), bigEndian(rows[kindEnd:placeEnd]); {
			case kind == atOffset || kindEnd == 0:
				r.places[number] = place{offset: where}
			case kind == packed:
				r.places[number] = place{stream: where}
			default:
				delete(r.places, number)
			}
			rows = rows[size:]
		}
	}
	return true
}

func bigEndian(data []byte) (n int) {
	for _, b := range data {
		n = n<<8 | int(b)
	}
	return n
}

package object

import (
	"fmt"
	"maps"
	"slices"
)

// Revision holds new bodies for some of a file's objects, by their numbers.
type Revision map[int][]byte

// Add makes a new object, and returns its number.
func (r Revision) Add(f *File, body []byte) int {
	number := f.numbers[len(f.numbers)-1] + 1 + len(r)
	r[number] = body
	return number
}

// Without returns a dictionary's entries as they are written, but for some keys.
func (v Value) Without(keys ...string) string {
	var entries []byte
	for key, value := range v.pairs {
		if !slices.Contains(keys, key.Name()) {
			entries = fmt.Appendf(entries, "%s %s ", []byte(key), []byte(value))
		}
	}
	return string(entries)
}

// WithData returns the body of a stream like v that holds other data, with no
// filter but v's Codec.
func (v Value) WithData(data []byte) []byte {
	entries := v.Without("Length", "Filter", "DecodeParms", "DL", "Params")
	if codec := v.Codec(); codec != "" {
		entries += "/Filter /" + codec
		// The codec comes last, and its parameters say how to read the colours.
		filters, parameters := slices.Collect(v.filters().Items()), slices.Collect(v.Key("DecodeParms").Items())
		if len(parameters) == len(filters) && parameters[len(filters)-1].Exists() {
			entries += " /DecodeParms " + string(parameters[len(filters)-1].Token)
		}
	}
	return Stream(entries, data)
}

// Stream returns the body of a stream object.
func Stream(entries string, data []byte) []byte { return appendStream(nil, entries, data) }

func appendStream(file []byte, entries string, data []byte) []byte {
	file = fmt.Appendf(file, "<<%s /Length %d>>\nstream\n", entries, len(data))
	return append(append(file, data...), "\nendstream"...)
}

// Revised writes the file anew, with some changes. It keeps only the latest
// revision of each object. The file must not be encrypted.
func (f *File) Revised(r Revision) []byte {
	trailer := f.Trailer.Without("Size", "Prev", "XRefStm", "Type", "Length", "Filter", "DecodeParms", "W", "Index")
	return f.write(slices.AppendSeq(slices.Clone(f.numbers), maps.Keys(r)), r, trailer, len(f.data))
}

// Excerpt writes a new file of one object, as its catalogue, and all that the
// object leads to.
func (f *File) Excerpt(r Revision, catalogue int) []byte {
	numbers, seen, size := []int{catalogue}, map[int]bool{catalogue: true}, 0
	for i := 0; i < len(numbers); i++ {
		body, changed := r[numbers[i]]
		if v := f.objects[numbers[i]]; !changed {
			body, size = v.Token, size+len(v.stream)
		}
		size += len(body)
		for _, reference := range findKeyword(body, "R") {
			if n := reference.number; !seen[n] && (r[n] != nil || f.objects[n].Exists()) {
				numbers, seen[n] = append(numbers, n), true
			}
		}
	}
	return f.write(numbers, r, fmt.Sprintf("/Root %d 0 R ", catalogue), size+64*len(numbers))
}

// write makes a file of the objects with some numbers, which have about so many bytes.
func (f *File) write(numbers []int, r Revision, trailer string, bytes int) []byte {
	file := append(make([]byte, 0, bytes+bytes/8), "%PDF-1.7\n%\xE2\xE3\xCF\xD3\n"...)
	// The index has a section for each run of numbers.
	var index []byte
	section, first, size := []byte("0000000000 65535 f \n"), 0, 1
	slices.Sort(numbers)
	for _, number := range slices.Compact(numbers) {
		v := f.objects[number]
		if number > size {
			index = fmt.Appendf(index, "%d %d\n%s", first, size-first, section)
			section, first = section[:0], number
		}
		section = fmt.Appendf(section, "%010d %05d n \n", len(file), v.generation)
		file = fmt.Appendf(file, "%d %d obj\n", number, v.generation)
		switch body, changed := r[number]; {
		case changed:
			file = append(file, body...)
		case v.IsStream():
			file = appendStream(file, v.Without("Length"), v.stream)
		case v.Key("Linearized").Exists(): // it tells of the old order
			file = append(file, "null"...)
		default:
			file = append(file, v.Token...)
		}
		file, size = append(file, "\nendobj\n"...), number+1
	}
	index = fmt.Appendf(index, "%d %d\n%s", first, size-first, section)
	return fmt.Appendf(file, "xref\n%strailer\n<<%s/Size %d>>\nstartxref\n%d\n%%%%EOF\n", index, trailer, size, len(file))
}

// Package object reads and writes the objects that a PDF is made of.
//
// Objects are found by walking the file, so what a later save replaced or removed
// can be searched too. The file's index then says which of them are in use. If the
// index is broken, the last copy of each object is used, as viewers do.
// Encrypted strings and streams are left as they are, until File.Decrypted.
package object

import (
	"bytes"
	"iter"
	"maps"
	"slices"
)

// maxPackedBytes bounds what all of a file's object streams may unpack to.
const maxPackedBytes = 256 << 20

// mostObjects bounds the objects that a file's packed streams may list. Each takes
// memory here, and in a real file each takes several bytes.
func mostObjects(file []byte) int { return min(len(file), 2_000_000) }

// File is a parsed PDF. It is safe for concurrent use.
type File struct {
	// Trailer names the file's catalogue, and its encryption.
	Trailer Value
	// HasIndex is false if the file's index is broken.
	HasIndex bool

	data    []byte
	objects map[int]Value
	numbers []int
	streams []Value
	// unused holds the objects that were replaced or removed.
	unused []Value
}

// Parse finds as many objects as it can. The result shares data's memory.
func Parse(data []byte) *File { return parse(data, nil) }

func parse(data []byte, d *decrypter) *File {
	headers := findKeyword(data, "obj")
	p := parser{
		File: &File{data: data, objects: make(map[int]Value, len(headers))}, index: readIndex(data),
		decrypter: d, lengths: map[int][]int{}, unpackable: maxPackedBytes,
	}
	for _, h := range headers {
		if body, _ := Cut(data[h.end:min(h.end+32, len(data))]); body.isDigits() {
			p.lengths[h.number] = append(p.lengths[h.number], body.Int())
		}
	}
	starts := p.index.starts
	for _, h := range headers {
		// No object reaches into one that the index names.
		for len(starts) > 0 && starts[0].start < h.end {
			starts = starts[1:]
		}
		if p.end = len(data); len(starts) > 0 {
			p.end = starts[0].start
		}
		if h.start >= p.at {
			p.readTrailers(data[p.at:h.start])
			p.readObject(h)
		}
	}
	if p.readTrailers(data[p.at:]); p.index.trailer != nil {
		p.Trailer, p.HasIndex = Value{Token: p.index.trailer, file: p.File}, true
	}
	p.numbers = slices.Sorted(maps.Keys(p.objects))
	return p.File
}

// Root is the file's catalogue.
func (f *File) Root() Value { return f.Trailer.Key("Root") }

// IsEncrypted reports whether the file's strings and streams are encrypted.
func (f *File) IsEncrypted() bool { return f.Trailer.find("Encrypt") != nil }

// Objects returns every revision of each object.
func (f *File) Objects() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for _, v := range f.objects {
			if !yield(v) {
				return
			}
		}
		slices.Values(f.unused)(yield)
	}
}

// Streams returns every revision of each stream.
func (f *File) Streams() []Value { return f.streams }

// Contents returns the streams that may hold what a page draws.
func (f *File) Contents() []Value {
	return slices.DeleteFunc(slices.Clone(f.streams), func(v Value) bool {
		subtype := v.Key("Subtype")
		return subtype.Exists() && subtype.Name() != "Form" || v.Key("Length1").Exists() // a font
	})
}

// IsLatest reports whether no later revision has replaced or removed an object.
func (v Value) IsLatest() bool {
	latest, ok := v.file.objects[v.Number]
	return ok && &latest.Token[0] == &v.Token[0]
}

// header is the "12 0 obj" that starts an object, or the "12 0 R" that refers to it.
type header struct{ number, generation, start, end int }

// findKeyword finds a keyword wherever two numbers stand before it.
func findKeyword(data []byte, keyword string) (headers []header) {
	for end := 0; ; {
		i := bytes.Index(data[end:], []byte(keyword))
		if i < 0 {
			return headers
		}
		end += i + len(keyword)
		generation, start := digitsBefore(data, end-len(keyword))
		if number, start := digitsBefore(data, start); number.Int() > 0 {
			headers = append(headers, header{number: number.Int(), generation: generation.Int(), start: start, end: end})
		}
	}
}

func digitsBefore(data []byte, end int) (digits Token, start int) {
	for end > 0 && classes[data[end-1]] == space {
		end--
	}
	for start = end; start > 0 && isDigit(data[start-1]); {
		start--
	}
	return data[start:end], start
}

type parser struct {
	*File
	index     index
	decrypter *decrypter // nil if the objects are read as they are
	// at is how far the file has been read, and end how far the next object may reach.
	at, end int
	// endobj is where the next "endobj" keyword is. It keeps a bracket that is
	// never closed from swallowing other objects.
	endobj int
	// lengths holds the objects that are integers, which a stream may name as
	// its length before they are reached.
	lengths map[int][]int
	// unpackable is how many more bytes may be unpacked, and packed counts the objects that were.
	unpackable, packed int
}

func (p *parser) readObject(h header) {
	v, at := p.readValue(h), place{offset: h.start}
	if len(v.Token) == 0 {
		return
	}
	if p.decrypter != nil {
		v = p.decrypter.decrypt(v)
	}
	switch {
	case !v.IsStream():
		p.keep(v, p.index.names(v.Number, at))
	case v.Mentions("/XRef") && v.Key("Type").Name() == "XRef":
		p.takeTrailer(v)
	case v.Mentions("/ObjStm") && v.Key("Type").Name() == "ObjStm":
		p.unpack(v, p.index.names(v.Number, at))
	default:
		p.keep(v, p.index.names(v.Number, at))
		p.streams = append(p.streams, v)
	}
}

func (p *parser) keep(v Value, inUse bool) {
	if !inUse {
		p.unused = append(p.unused, v)
		return
	}
	if earlier, ok := p.objects[v.Number]; ok {
		p.unused = append(p.unused, earlier)
	}
	p.objects[v.Number] = v
}

func (p *parser) readValue(h header) Value {
	if p.endobj < h.end {
		body, _, _ := bytes.Cut(p.data[h.end:p.end], []byte("endobj"))
		p.endobj = h.end + len(body)
	}
	token, rest := cutValue(p.data[h.end:p.endobj])
	if p.at = p.endobj - len(rest); len(rest) == 0 && p.index.places[h.number].offset == h.start && h.start > 0 {
		// The keyword may have been a word in one of the object's strings.
		whole, after := cutValue(p.data[h.end:p.end])
		if next, _ := Cut(after); string(next) == "endobj" || string(next) == "stream" {
			token, rest, p.at = whole, after, p.end-len(after)
		}
	}
	v := Value{Token: token, Number: h.number, generation: h.generation, file: p.File}
	gap, _, found := bytes.Cut(rest[:min(len(rest), 64)], []byte("stream"))
	if found && len(bytes.TrimSpace(gap)) == 0 && v.IsDictionary() {
		p.at += len(gap) + len("stream")
		v.stream = p.readStream(v.find("Length"))
	}
	return v
}

// readStream believes a length only if the stream ends there.
func (p *parser) readStream(length Token) []byte {
	const mostRevisions = 16
	data := bytes.TrimPrefix(bytes.TrimLeft(p.data[p.at:p.end], " "), []byte("\r"))
	data = bytes.TrimPrefix(data, []byte("\n"))
	lengths := []int{length.Int()}
	if !length.isDigits() {
		lengths = p.lengths[length.Int()]
	}
	lengths = lengths[max(len(lengths)-mostRevisions, 0):]
	var stream []byte
	if i := slices.IndexFunc(lengths, func(n int) bool {
		return n < len(data) && bytes.HasPrefix(bytes.TrimSpace(data[n:min(n+16, len(data))]), []byte("endstream"))
	}); i >= 0 {
		stream = data[:lengths[i]]
	} else {
		stream, _, _ = bytes.Cut(data, []byte("endstream"))
		stream = bytes.TrimSuffix(bytes.TrimSuffix(stream, []byte("\n")), []byte("\r"))
	}
	p.at = p.end - len(data) + len(stream)
	return data[:len(stream)]
}

// unpack reads an object stream, which opens with each object's number and offset.
func (p *parser) unpack(stream Value, inUse bool) {
	data, _ := stream.Decode(p.unpackable) // what was read before a fault will do
	p.unpackable -= len(data)
	first := min(max(stream.Key("First").Int(), 0), len(data))
	head, bodies := data[:first], data[first:]
	next := func() (number, start int) {
		var n, offset Token
		n, head = Cut(head)
		if offset, head = Cut(head); !offset.isDigits() {
			return 0, len(bodies)
		}
		return n.Int(), min(offset.Int(), len(bodies))
	}
	for number, start := next(); start < len(bodies) && p.packed < mostObjects(p.data); p.packed++ {
		following, end := next()
		if end < start {
			return
		}
		if token, _ := cutValue(bodies[start:end]); number > 0 && len(token) > 0 {
			p.keep(Value{Token: token, Number: number, file: p.File}, inUse && p.index.names(number, place{stream: stream.Number}))
		}
		number, start = following, end
	}
}

func (p *parser) readTrailers(between []byte) {
	for len(between) > 0 {
		var trailer Token
		_, between, _ = bytes.Cut(between, []byte("trailer"))
		trailer, between = Cut(between)
		p.takeTrailer(Value{Token: trailer, file: p.File})
	}
}

// takeTrailer passes over the last trailer of a linearised file, which names nothing.
func (p *parser) takeTrailer(trailer Value) {
	if trailer.find("Root") != nil {
		p.Trailer = trailer
	}
}

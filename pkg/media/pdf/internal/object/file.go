// Package object reads and writes the objects that a PDF is made of.
//
// Objects are found by walking the file, not through its index. So a wrong
// index does no harm, and what a later revision replaced is found too.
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

// File is a parsed PDF. It is safe for concurrent use.
type File struct {
	// Trailer names the file's catalogue, and its encryption.
	Trailer Value

	data    []byte
	objects map[int]Value
	numbers []int
	streams []Value
}

// Parse finds as many objects as it can. The result shares data's memory.
func Parse(data []byte) *File { return parse(data, nil) }

func parse(data []byte, d *decrypter) *File {
	headers := findKeyword(data, "obj")
	p := parser{File: &File{data: data, objects: make(map[int]Value, len(headers))}, decrypter: d, lengths: map[int][]int{}, unpackable: maxPackedBytes}
	for _, h := range headers {
		if body, _ := Cut(data[h.end:min(h.end+32, len(data))]); body.isDigits() {
			p.lengths[h.number] = append(p.lengths[h.number], body.Int())
		}
	}
	for _, h := range headers {
		if h.start >= p.at {
			p.readTrailers(data[p.at:h.start])
			p.readObject(h)
		}
	}
	p.readTrailers(data[p.at:])
	p.numbers = slices.Sorted(maps.Keys(p.objects))
	return p.File
}

// Root is the file's catalogue.
func (f *File) Root() Value { return f.Trailer.Key("Root") }

// IsEncrypted reports whether the file's strings and streams are encrypted.
func (f *File) IsEncrypted() bool { return f.Trailer.find("Encrypt") != nil }

// Objects returns the latest revision of each object, in the order of their numbers.
func (f *File) Objects() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for _, number := range f.numbers {
			if !yield(f.objects[number]) {
				return
			}
		}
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

// IsLatest reports whether no later revision has replaced an object.
func (v Value) IsLatest() bool { return &v.file.objects[v.Number].Token[0] == &v.Token[0] }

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
	decrypter *decrypter // nil if the objects are read as they are
	at        int
	// endobj is where the next "endobj" keyword is. It keeps a bracket that is
	// never closed from swallowing other objects.
	endobj int
	// lengths holds the objects that are integers, which a stream may name as
	// its length before they are reached.
	lengths    map[int][]int
	unpackable int
}

func (p *parser) readObject(h header) {
	if p.endobj < h.end {
		body, _, _ := bytes.Cut(p.data[h.end:], []byte("endobj"))
		p.endobj = h.end + len(body)
	}
	token, rest := cutValue(p.data[h.end:p.endobj])
	if p.at = p.endobj - len(rest); len(token) == 0 {
		return
	}
	v := Value{Token: token, Number: h.number, generation: h.generation, file: p.File}
	gap, _, found := bytes.Cut(rest[:min(len(rest), 64)], []byte("stream"))
	if found && len(bytes.TrimSpace(gap)) == 0 && v.IsDictionary() {
		p.at += len(gap) + len("stream")
		v.stream = p.readStream(v.find("Length"))
	}
	if p.decrypter != nil {
		v = p.decrypter.decrypt(v)
	}
	switch {
	case !v.IsStream():
		p.objects[v.Number] = v
	case v.Mentions("/XRef") && v.Key("Type").Name() == "XRef":
		p.takeTrailer(v)
	case v.Mentions("/ObjStm") && v.Key("Type").Name() == "ObjStm":
		p.unpack(v)
	default:
		p.objects[v.Number], p.streams = v, append(p.streams, v)
	}
}

// readStream believes a length only if the stream ends there.
func (p *parser) readStream(length Token) []byte {
	const mostRevisions = 16
	data := bytes.TrimPrefix(bytes.TrimLeft(p.data[p.at:], " "), []byte("\r"))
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
	p.at = len(p.data) - len(data) + len(stream)
	return data[:len(stream)]
}

// unpack reads an object stream, which opens with each object's number and offset.
func (p *parser) unpack(stream Value) {
	data, _ := stream.Decode(p.unpackable) // what was read before a fault will do
	p.unpackable -= len(data)
	first := min(max(stream.Key("First").Int(), 0), len(data))
	index, bodies := bytes.Fields(data[:min(first, 1<<20)]), data[first:]
	for i, end := 0, 0; i+1 < len(index); i += 2 {
		number, start := Token(index[i]).Int(), Token(index[i+1]).Int()
		if start < end || start >= len(bodies) {
			return
		}
		if end = len(bodies); i+3 < len(index) {
			end = min(max(Token(index[i+3]).Int(), start), end)
		}
		if token, _ := cutValue(bodies[start:end]); number > 0 && len(token) > 0 {
			p.objects[number] = Value{Token: token, Number: number, file: p.File}
		}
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

package pdf

import (
	"bytes"
	"regexp"
	"strconv"
	"sync"

	"github.com/attache/attache/pkg/media"
)

// What the readers do not tell is read from the file's bytes. That works
// because trailers, and the dictionaries of streams, are never compressed or
// encrypted.

// scan finds what would make a provider refuse the file as it is.
func scan(data, packed []byte) media.Facts {
	header := max(bytes.Index(data, []byte("%PDF-")), 0)
	trailer, found := lastTrailer(data[header:])
	if !found {
		trailer = data
	}
	cmyk := []byte("/DeviceCMYK")
	return media.Facts{
		Encrypted: bytes.Contains(trailer, []byte("/Encrypt")),
		Malformed: header > 0 || !found,
		CMYK:      bytes.Contains(data, cmyk) || bytes.Contains(packed, cmyk) || hasCMYKProfile(data),
	}
}

// lastTrailer returns the cross-reference section that the end of the file
// points to, up to the end of its trailer.
func lastTrailer(data []byte) (trailer []byte, found bool) {
	const reach = 1024 // how far from the end other parsers look
	pointers := patterns().startxref.FindAllSubmatch(data[max(len(data)-reach, 0):], -1)
	if len(pointers) == 0 {
		return nil, false
	}
	offset, err := strconv.Atoi(string(pointers[len(pointers)-1][1]))
	if err != nil || offset >= len(data) || !patterns().section.Match(data[offset:min(offset+64, len(data))]) {
		return nil, false
	}
	trailer, _, _ = bytes.Cut(data[offset:], []byte("startxref"))
	trailer, _, _ = bytes.Cut(trailer, []byte("stream"))
	return trailer, true
}

// isCutShort reports whether the file stops among its objects. Readers would
// rebuild such a file, and show the pages that are gone as blank.
func isCutShort(data []byte) bool {
	tail := data[max(bytes.LastIndex(data, []byte(" 0 obj")), 0):]
	return len(tail) < len(data) && !bytes.Contains(tail, []byte("startxref")) &&
		!bytes.Contains(tail, []byte("trailer")) && !bytes.Contains(tail, []byte("%%EOF"))
}

// hasCMYKProfile looks for an ICC profile of four components. An object stream
// of four objects also says "/N 4", but has "/First" too.
func hasCMYKProfile(data []byte) bool {
	const reach = 200
	for from := 0; ; {
		i := bytes.Index(data[from:], []byte("/N 4"))
		if i < 0 {
			return false
		}
		from += i + len("/N 4")
		before, after := data[max(from-reach, 0):from], data[from:min(from+reach, len(data))]
		before = before[max(bytes.LastIndex(before, []byte("obj")), 0):]
		if rest := patterns().streamEnd.Find(after); rest != nil &&
			!bytes.Contains(before, []byte("/First")) && !bytes.Contains(rest, []byte("/First")) {
			return true
		}
	}
}

var patterns = sync.OnceValue(func() (p struct{ startxref, section, streamEnd *regexp.Regexp }) {
	p.startxref = regexp.MustCompile(`startxref\s+(\d+)\s+%%EOF`)
	p.section = regexp.MustCompile(`^\s*(xref|\d+\s+\d+\s+obj)`)
	p.streamEnd = regexp.MustCompile(`^\s*(/[^>]*)?>>\s*stream`)
	return p
})

package font

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/attache/attache/pkg/media/pdf/internal/object"
)

// code is the one to four bytes of a string that choose a glyph.
type code struct{ value, length uint32 }

func codeOf(bytes []byte) (c code) {
	for _, b := range bytes {
		c = code{c.value<<8 | uint32(b), c.length + 1}
	}
	return c
}

// String writes the code as a PDF's string.
func (c code) String() string { return fmt.Sprintf("<%0*X>", 2*c.length, c.value) }

// codeRange is the codes of one length from first to last.
type codeRange struct{ first, last code }

// firstCode takes one byte if no range holds a string's start.
func firstCode(text []byte, ranges []codeRange) code {
	for _, r := range ranges {
		if n := int(r.first.length); n <= len(text) {
			if c := codeOf(text[:n]); r.first.value <= c.value && c.value <= r.last.value {
				return c
			}
		}
	}
	return codeOf(text[:1])
}

// maxCMapBytes bounds what is read here of a CMap.
const maxCMapBytes = 1 << 20

// codeRanges returns nil for a font whose codes are single bytes. For a CMap
// whose name is unknown, the ranges are a guess.
func codeRanges(font object.Value) (ranges []codeRange, guessed bool) {
	if font.Key("Subtype").Name() != "Type0" {
		return nil, false
	}
	encoding := font.Key("Encoding")
	known := rangesOfCMap(encoding.Name())
	switch {
	case known != "":
		ranges = parseRanges([]byte(known))
	case encoding.IsStream():
		ranges = rangesIn(encoding)
	default:
		ranges = rangesIn(font.Key("ToUnicode"))
	}
	if ranges == nil {
		return parseRanges([]byte(twoBytes)), true
	}
	return ranges, known == "" && !encoding.IsStream()
}

const twoBytes = "<0000> <FFFF>"

// rangesOfCMap returns the ranges of a predefined CMap as a CMap writes them,
// or "" if its name is unknown.
func rangesOfCMap(name string) string {
	switch legacy, isLegacy := legacyEncoding(name); {
	case isLegacy:
		return legacy.ranges()
	case strings.HasPrefix(name, "Identity-"), strings.Contains(name, "-UCS2-"):
		return twoBytes
	case strings.Contains(name, "-UTF8-"):
		return "<00> <7F> <C080> <DFBF> <E08080> <EFBFBF> <F0808080> <F7BFBFBF>"
	case strings.Contains(name, "-UTF16-"):
		return "<D800DC00> <DBFFDFFF> " + twoBytes
	case strings.Contains(name, "-UTF32-"):
		return "<00000000> <0010FFFF>"
	}
	return ""
}

// rangesIn reads the ranges that a CMap's stream declares.
func rangesIn(cmap object.Value) []codeRange {
	data, _ := cmap.Decode(maxCMapBytes)
	var declared []byte
	for _, section := range bytes.Split(data, []byte("begincodespacerange"))[1:] {
		section, _, _ = bytes.Cut(section, []byte("endcodespacerange"))
		declared = append(declared, section...)
	}
	return parseRanges(declared)
}

func parseRanges(pairs []byte) (ranges []codeRange) {
	const longestCode, mostRanges = 4, 100
	for len(pairs) > 0 && len(ranges) < mostRanges {
		var first, last object.Token
		first, pairs = object.Cut(pairs)
		last, pairs = object.Cut(pairs)
		r := codeRange{codeOf(first.Bytes()), codeOf(last.Bytes())}
		if n := r.first.length; 0 < n && n <= longestCode && n == r.last.length {
			ranges = append(ranges, r)
		}
	}
	return ranges
}

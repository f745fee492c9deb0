package archive

import (
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/charset"
	"github.com/attache/attache/pkg/media/internal/member"
	"github.com/attache/attache/pkg/media/text"
)

// nameEntries gives each entry its path. Names that are not UTF-8 are taken to
// share one encoding, since a single name is too short to guess from.
func (x *index) nameEntries() {
	var legacy []byte
	for _, e := range x.entries {
		if !utf8.ValidString(e.name) {
			legacy = append(append(legacy, e.name...), '\n')
		}
	}
	var encoding charset.Encoding
	if legacy != nil {
		encoding = namesEncoding(legacy)
		x.warn(media.WarnEncodingGuessed, "The encoding of the files' names was guessed to be "+encoding.Name+".")
	}
	paths := member.Paths{}
	for _, e := range x.entries {
		if !utf8.ValidString(e.name) {
			e.name, _ = encoding.NewDecoder().String(e.name) // never fails
		}
		e.path = paths.Add(e.name)
	}
}

// namesEncoding weighs the detector's guess against the code pages in which
// Windows writes a ZIP's names. The detector does not know the DOS code pages, and
// needs more than a few words to recognise the East Asian ones.
func namesEncoding(names []byte) (best charset.Encoding) {
	_, guess := text.Decode(names, "")
	labels := []string{guess.Encoding, "cp850", "cp866", "cp852", "shift_jis", "gbk", "big5"}
	if guess.Encoding == "windows-1252" {
		labels[0], labels[1] = labels[1], labels[0]
	}
	fewest := math.MaxInt
	for _, label := range labels {
		if encoding, ok := charset.Lookup(label); ok {
			decoded, _ := encoding.NewDecoder().Bytes(names) // never fails
			if n := oddities(string(decoded)) + rarePairs(names, encoding.Name); n < fewest {
				best, fewest = encoding, n
			}
		}
	}
	return best
}

// oddities counts the signs of a wrong code page: symbols, capitals inside a
// word, and words of two alphabets or of nothing but accented letters.
func oddities(names string) (n int) {
	previous := ' '
	for _, r := range names {
		switch {
		case r == utf8.RuneError:
			n += 4
		case max(r, previous) < utf8.RuneSelf, max(r, previous) >= firstWide:
		case r >= utf8.RuneSelf && !unicode.IsLetter(r):
			n += 2
		case !unicode.IsLetter(r) || !unicode.IsLetter(previous):
		case unicode.IsLower(previous) && unicode.IsUpper(r),
			unicode.Is(unicode.Cyrillic, r) != unicode.Is(unicode.Cyrillic, previous),
			min(r, previous) >= utf8.RuneSelf && unicode.Is(unicode.Latin, r):
			n++
		}
		previous = r
	}
	return n
}

// firstWide is where the characters of East Asia start.
const firstWide = '\u3000'

// rarePairs counts the characters outside the first level of a two-byte encoding.
// That level holds the characters in daily use.
func rarePairs(names []byte, encoding string) (n int) {
	var common func(lead, trail byte) bool
	switch encoding {
	case "shift_jis":
		common = func(lead, _ byte) bool { return lead <= 0x83 || lead >= 0x88 && lead <= 0x98 }
	case "gbk", "gb18030", "euc-kr":
		common = func(lead, trail byte) bool {
			return min(lead, trail) >= 0xA1 && (lead <= 0xA3 || lead >= 0xB0 && lead <= 0xD7)
		}
	case "big5":
		common = func(lead, _ byte) bool { return lead >= 0xA1 && lead <= 0xC6 }
	default:
		return 0
	}
	for i := 0; i+1 < len(names); i++ {
		if names[i] >= utf8.RuneSelf {
			if i++; !common(names[i-1], names[i]) {
				n += 2
			}
		}
	}
	return n
}

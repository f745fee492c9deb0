package text

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

type namedEncoding struct {
	encoding.Encoding
	name string
	// wide says that ASCII takes more than a byte.
	wide bool
}

// decode also counts the characters that it could not read, and has replaced.
func (e namedEncoding) decode(data []byte) (text []byte, lost int) {
	text, _ = e.NewDecoder().Bytes(data) // never fails
	return text, bytes.Count(text, []byte(string(utf8.RuneError)))
}

// markedEncoding gives the encoding that a byte order mark declares.
func markedEncoding(data []byte) (namedEncoding, bool) {
	switch starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }; {
	case starts("\xFF\xFE\x00\x00"):
		return namedEncoding{utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), "utf-32le", true}, true
	case starts("\x00\x00\xFE\xFF"):
		return namedEncoding{utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), "utf-32be", true}, true
	case starts("\xFF\xFE"):
		return namedEncoding{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "utf-16le", true}, true
	case starts("\xFE\xFF"):
		return namedEncoding{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "utf-16be", true}, true
	case starts("\xEF\xBB\xBF"):
		return namedEncoding{unicode.UTF8, "utf-8", false}, true
	}
	return namedEncoding{}, false
}

// guessEncoding takes the detector's best guess that can decode the text.
func guessEncoding(data []byte) namedEncoding {
	words := sample(data)
	guesses, _ := chardet.NewTextDetector().DetectAll(words)
	// The detector gives 10 to any encoding that the bytes merely do not rule out.
	guesses = append(guesses, chardet.Result{Charset: "windows-1252", Confidence: 10})
	slices.SortFunc(guesses, byMerit)
	for _, guess := range guesses {
		enc, err := htmlindex.Get(webLabel(guess.Charset))
		if name, _ := htmlindex.Name(enc); err == nil && name != "replacement" {
			candidate := namedEncoding{Encoding: enc, name: name}
			if _, lost := candidate.decode(words); lost <= len(words)/50 || name == "utf-8" {
				return candidate
			}
		}
	}
	return namedEncoding{Encoding: charmap.Windows1252, name: "windows-1252"}
}

// byMerit also settles ties, which the detector lists in a random order.
func byMerit(a, b chardet.Result) int {
	merit := func(guess chardet.Result) int {
		// The detector names UTF-8 only for text that is nine tenths sound,
		// which no other encoding is by chance.
		if guess.Charset == "UTF-8" {
			return math.MaxInt32
		}
		tieBreak := slices.Index([]string{"Shift_JIS", "windows-1252", "ISO-8859-1"}, guess.Charset)
		return 10*guess.Confidence + tieBreak
	}
	return cmp.Or(merit(b)-merit(a), cmp.Compare(a.Charset, b.Charset))
}

// webLabel turns the detector's name for an encoding into the web's.
func webLabel(charset string) string {
	switch charset {
	case "GB-18030":
		return "gb18030"
	case "ISO-8859-2":
		// The detector has one model for both, and this is the one that Windows saves.
		return "windows-1250"
	}
	return charset
}

// sample gathers what tells encodings apart, wherever in the file it is: each
// word that is not ASCII, with the word after it.
func sample(data []byte) []byte {
	// The detector reads no more than most, and discounts much less than least.
	const most, least = 8192, 400
	var words []byte
	for wanted := false; len(data) > 0 && len(words) < most; {
		// No byte below '0' is ever part of a longer character.
		end := slices.IndexFunc(data, func(b byte) bool { return b < '0' })
		if end < 0 {
			end = len(data)
		}
		if word := data[:end]; end > 0 {
			first := slices.IndexFunc(word, func(b byte) bool { return b >= utf8.RuneSelf })
			if first >= 0 || wanted {
				word = word[max(first-32, 0):]
				words = append(append(words, word[:min(len(word), most)]...), ' ')
			}
			wanted = first >= 0
		}
		data = data[min(end+1, len(data)):]
	}
	return bytes.Repeat(words, 1+least/max(len(words), 1))
}

package media

import (
	"bytes"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media/internal/ascii"
)

// IsText reports whether data, which may stop in the middle of a character, is
// text in UTF-8 or in another encoding that extends ASCII.
func IsText(data []byte) bool {
	// These appear in prose and in what a terminal prints.
	const usual = 1<<'\a' | 1<<'\b' | 1<<'\t' | 1<<'\n' | 1<<'\v' | 1<<'\f' | 1<<'\r' | 1<<0x1B
	var zeros, controls int
	// DOS programs end a file with Ctrl-Z.
	for rest := bytes.TrimSuffix(data, []byte{0x1A}); len(rest) > 0; {
		b := rest[0]
		switch rest = rest[1:]; {
		case b >= ' ' && b <= '~':
			rest = rest[ascii.Printable(rest):]
		case b > '~' || uint32(usual)>>b&1 == 1:
		case b == 0:
			zeros++
		default:
			controls++
		}
	}
	if zeros == 0 && controls <= len(data)/100 {
		return true
	}
	// Binary data is almost never valid UTF-8, so valid UTF-8 is allowed more control
	// codes, such as those that separate fields, or the odd zero that an export
	// leaves.
	return zeros <= 8+len(data)/100 && zeros+controls <= len(data)/4 && utf8.Valid(withoutLastRune(data))
}

func withoutLastRune(data []byte) []byte {
	end := len(data) - 1
	for end > 0 && len(data)-end < utf8.UTFMax && !utf8.RuneStart(data[end]) {
		end--
	}
	return data[:max(end, 0)]
}

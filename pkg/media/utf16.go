package media

import (
	"bytes"
	"encoding/binary"
	"unicode"
	"unicode/utf16"
)

// UnmarkedUTF16 reports whether data starts as UTF-16 text with no byte order
// mark, and names its encoding.
func UnmarkedUTF16(data []byte) (label string, ok bool) {
	const enough = 4 << 10
	data = data[:min(len(data), enough)]
	if bytes.IndexByte(data, 0) < 0 {
		return "", false
	}
	// Text in any script has spaces, digits or line ends. Read in the wrong byte
	// order, it has almost none.
	little, big := asciiUnits(data, binary.LittleEndian), asciiUnits(data, binary.BigEndian)
	switch least := 1 + len(data)/200; {
	case len(data)%2 != 0 || max(little, big) <= least:
		return "", false
	case little > big:
		return "utf-16le", true
	}
	return "utf-16be", true
}

// asciiUnits counts the ASCII in UTF-16. It is zero if any of it is not text.
func asciiUnits(data []byte, order binary.ByteOrder) (n int) {
	for ; len(data) >= 2; data = data[2:] {
		switch r := rune(order.Uint16(data)); {
		case r == '\t', r == '\n', r == '\f', r == '\r', ' ' <= r && r <= '~':
			n++
		case !unicode.IsGraphic(r) && !utf16.IsSurrogate(r) && !unicode.Is(unicode.Cf, r):
			return 0
		}
	}
	return n
}

// Package charset finds text encodings by name. It is a separate package because it links the
// encodings' large tables.
package charset

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Encoding is a way to write text as bytes.
type Encoding struct {
	encoding.Encoding
	// Name is the same for every label of the encoding.
	Name string
}

// Lookup finds an encoding by its WHATWG or IANA label, such as "latin1", "Shift_JIS" or
// "cp850", and reports whether it can be read.
func Lookup(label string) (Encoding, bool) {
	switch label = strings.ToLower(strings.TrimSpace(label)); label {
	case "utf-32", "utf-32le":
		return Encoding{utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), "utf-32le"}, true
	case "utf-32be":
		return Encoding{utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), label}, true
	// Windows' own numbers, which neither list has.
	case "cp932":
		label = "shift_jis"
	case "cp949":
		label = "euc-kr"
	case "cp950":
		label = "big5"
	}
	if found, err := htmlindex.Get(label); err == nil {
		name, _ := htmlindex.Name(found)
		return Encoding{found, name}, found != encoding.Replacement
	}
	if found, _ := ianaindex.IANA.Encoding(label); found != nil {
		name, _ := ianaindex.IANA.Name(found)
		return Encoding{found, strings.ToLower(name)}, true
	}
	return Encoding{}, false
}

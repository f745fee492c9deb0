package pdf

import (
	"bytes"
	"compress/zlib"
	"io"
)

// packedObjects returns the objects that a file keeps in object streams, unless
// they are encrypted. Neither reader shows a font's or a colour space's dictionary.
func packedObjects(data []byte) []byte {
	const most = 16 << 20
	var packed bytes.Buffer
	for packed.Len() < most {
		_, data, _ = bytes.Cut(data, []byte("/ObjStm"))
		_, data, _ = bytes.Cut(data, []byte("stream"))
		var stream []byte
		if stream, data, _ = bytes.Cut(data, []byte("endstream")); len(stream) == 0 {
			break
		}
		if r, err := zlib.NewReader(bytes.NewReader(bytes.TrimLeft(stream, "\r\n"))); err == nil {
			_, _ = packed.ReadFrom(io.LimitReader(r, most)) // what was read before a fault will do
		}
	}
	return packed.Bytes()
}

// hasUnmappedFont looks for a font that is addressed by glyph number and has no
// map to characters. The first reader may drop its text without a word.
func hasUnmappedFont(objects []byte) bool {
	for {
		before, after, found := bytes.Cut(objects, []byte("/Identity-"))
		if !found {
			return false
		}
		toUnicode := []byte("/ToUnicode")
		if start, end := openDictionary(before), restOfDictionary(after); bytes.HasSuffix(bytes.TrimSpace(start), []byte("/Encoding")) &&
			!bytes.Contains(start, toUnicode) && !bytes.Contains(end, toUnicode) {
			return true
		}
		objects = after
	}
}

// dictionaryReach is how far the ends of a font's dictionary are looked for.
const dictionaryReach = 16 << 10

// openDictionary returns the start of the dictionary that data ends inside.
func openDictionary(data []byte) []byte {
	data = data[max(len(data)-dictionaryReach, 0):]
	for i, depth := len(data)-1, 0; i >= 0; i-- {
		if depth += nesting(data[i]); depth == 2 {
			return data[i:]
		}
	}
	return data
}

// restOfDictionary returns the end of the dictionary that data starts inside.
func restOfDictionary(data []byte) []byte {
	data = data[:min(len(data), dictionaryReach)]
	for i, depth := 0, 0; i < len(data); i++ {
		if depth += nesting(data[i]); depth == -2 {
			return data[:i]
		}
	}
	return data
}

func nesting(b byte) int {
	switch b {
	case '<':
		return 1
	case '>':
		return -1
	}
	return 0
}

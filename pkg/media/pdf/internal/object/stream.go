package object

import (
	"bytes"
	"cmp"
	"compress/lzw"
	"encoding/ascii85"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zlib"
	tifflzw "golang.org/x/image/tiff/lzw"
)

// Why a stream that may well be sound is not decoded.
var (
	ErrTooLarge = errors.New("the stream unpacks too far")
	ErrFilter   = errors.New("the stream has a filter that is not read")
)

// maxFilters is more than any program puts on one stream.
const maxFilters = 8

// Codec returns "DCTDecode" for a stream that holds a JPEG, "JPXDecode" for one
// that holds a JPEG 2000, and otherwise "".
func (v Value) Codec() string {
	for filter := range v.filters().Items() {
		switch filter.Name() {
		case "DCTDecode", "DCT":
			return "DCTDecode"
		case "JPXDecode":
			return "JPXDecode"
		}
	}
	return ""
}

func (v Value) filters() Value { return v.either("Filter", "F") }

// either reads a key that an inline image may shorten.
func (v Value) either(key, short string) Value {
	if value := v.Key(key); value.Exists() || v.Number != 0 {
		return value
	}
	return v.Key(short)
}

// Decode undoes a stream's filters, up to its Codec, and returns at most limit
// bytes. After an error it returns what came before the fault. The result
// may be the file's own memory.
func (v Value) Decode(limit int) ([]byte, error) { return v.DecodeIn(&bytes.Buffer{}, limit) }

// DecodeIn is Decode, with memory to use again.
func (v Value) DecodeIn(buffer *bytes.Buffer, limit int) (data []byte, err error) {
	data = v.stream
	parameters := slices.Collect(v.either("DecodeParms", "DP").Items())
	for i, filter := range slices.Collect(v.filters().Items()) {
		var with, predictor Value
		if i < len(parameters) {
			with = parameters[i]
		}
		if i > 0 {
			buffer = &bytes.Buffer{} // the old one may hold this filter's input
		}
		var failed error
		switch filter.Name() {
		case "DCTDecode", "DCT", "JPXDecode", "Crypt":
			continue
		case "FlateDecode", "Fl":
			data, failed = inflate(buffer, data, limit)
			predictor = with
		case "LZWDecode", "LZW":
			data, failed = readUpTo(buffer, lzwReader(data, with), limit)
			predictor = with
		case "ASCII85Decode", "A85":
			data, _, _ = bytes.Cut(bytes.TrimPrefix(data, []byte("<~")), []byte("~"))
			data, failed = readUpTo(buffer, ascii85.NewDecoder(bytes.NewReader(data)), limit)
		case "ASCIIHexDecode", "AHx":
			data = appendHex(nil, data)
		case "RunLengthDecode", "RL":
			data = expandRuns(data, limit)
		default:
			return nil, ErrFilter
		}
		if len(data) > limit {
			break
		}
		var known bool
		if data, known = undoPredictor(data, predictor); !known || i == maxFilters {
			return nil, ErrFilter
		}
		err = cmp.Or(err, failed)
	}
	if len(data) > limit {
		return data[:limit], ErrTooLarge
	}
	return data, err
}

// readUpTo reads one byte beyond the limit, so that the caller can tell if there was more.
func readUpTo(buffer *bytes.Buffer, r io.Reader, limit int) ([]byte, error) {
	buffer.Reset()
	_, err := buffer.ReadFrom(io.LimitReader(r, int64(limit)+1))
	return buffer.Bytes(), err
}

var inflaters sync.Pool

func inflate(buffer *bytes.Buffer, data []byte, limit int) (_ []byte, err error) {
	r, pooled := inflaters.Get().(io.ReadCloser)
	if pooled {
		err = r.(zlib.Resetter).Reset(bytes.NewReader(data), nil)
	} else {
		r, err = zlib.NewReader(bytes.NewReader(data))
	}
	if errors.Is(err, zlib.ErrHeader) { // some programs leave it out
		return readUpTo(buffer, flate.NewReader(bytes.NewReader(data)), limit)
	} else if err != nil {
		return nil, err
	}
	defer inflaters.Put(r)
	return readUpTo(buffer, r, limit)
}

// lzwReader widens its codes one early, as TIFF does, unless the stream says not to.
func lzwReader(data []byte, with Value) io.Reader {
	if string(with.Key("EarlyChange").Token) == "0" {
		return lzw.NewReader(bytes.NewReader(data), lzw.MSB, 8)
	}
	return tifflzw.NewReader(bytes.NewReader(data), tifflzw.MSB, 8)
}

func expandRuns(runs []byte, limit int) (data []byte) {
	const end = 128
	for len(runs) > 1 && runs[0] != end && len(data) <= limit {
		if n := int(runs[0]); n < end {
			n = min(n+2, len(runs))
			data, runs = append(data, runs[1:n]...), runs[n:]
		} else {
			data, runs = append(data, bytes.Repeat(runs[1:2], 257-n)...), runs[2:]
		}
	}
	return data
}

// CutInlineImage reads the image that follows a "BI" in a page's content, as a
// stream, and returns what comes after its "EI", or nil if it has none.
func (f *File) CutInlineImage(content []byte) (image Value, rest []byte) {
	token, data := Cut(content)
	for len(token) > 0 && string(token) != "ID" {
		token, data = Cut(data)
	}
	entries := content[:len(content)-len(data)-len(token)]
	image = Value{Token: slices.Concat([]byte("<<"), entries, []byte(">>")), file: f}
	data = data[min(1, len(data)):]
	for end := 0; ; end += len("EI") {
		i := bytes.Index(data[end:], []byte("EI"))
		if i < 0 {
			image.stream = data
			return image, nil
		}
		if end += i; endsImage(data, end) {
			image.stream = data[:end]
			return image, data[end+len("EI"):]
		}
	}
}

// endsImage tells the keyword "EI" from those letters in an image's data: it
// stands alone and text follows it, or the "Q" that usually comes next follows it.
func endsImage(data []byte, at int) bool {
	after := data[at+len("EI") : min(at+12, len(data))]
	if next, _ := Cut(after); string(next) == "Q" && classes[after[0]] == space {
		return true
	}
	return (at == 0 || classes[data[at-1]] != regular) && (len(after) == 0 || classes[after[0]] == space) &&
		!slices.ContainsFunc(after, func(c byte) bool { return c > '~' || c < '\t' })
}

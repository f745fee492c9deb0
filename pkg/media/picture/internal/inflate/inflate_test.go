package inflate

import (
	"bytes"
	"compress/zlib"
	"errors"
	"io"
	"testing"

	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
)

// eachDecoder runs a check with the kernel of this processor, and with its twin.
func eachDecoder(check func()) {
	check()
	kernel := decode
	defer func() { decode = kernel }()
	decode = decodeGo
	check()
}

// inflated reads size bytes, in rows.
func inflated(stream []byte, size, rowBytes int) (data []byte, err error) {
	r, err := NewReader(bytes.NewReader(stream))
	for err == nil && len(data) < size {
		var row []byte
		row, err = r.Next(min(rowBytes, size-len(data)))
		data = append(data, row...)
	}
	if err != nil {
		return nil, err
	}
	return data, r.Finish()
}

// deflated ends a block after each part.
func deflated(level int, parts ...[]byte) []byte {
	var stream bytes.Buffer
	w, _ := zlib.NewWriterLevel(&stream, level)
	for _, part := range parts {
		_, _ = w.Write(part)
		_ = w.Flush()
	}
	_ = w.Close()
	return stream.Bytes()
}

// agreesWithLibrary checks that a stream is refused if zlib refuses it, and else
// gives the same bytes.
func agreesWithLibrary(t *testing.T, stream []byte, rowBytes int) {
	t.Helper()
	var want []byte
	library, wantErr := zlib.NewReader(bytes.NewReader(stream))
	if wantErr == nil {
		want, wantErr = io.ReadAll(library)
	}
	const presetDictionary = 0x20
	if wantErr == nil && stream[1]&presetDictionary != 0 {
		wantErr = zlib.ErrDictionary // The library allows an empty one, and PNG none.
	}
	eachDecoder(func() {
		got, err := inflated(stream, len(want), rowBytes)
		if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want) {
			t.Fatalf("%d bytes (%v), where the library has %d others (%v)", len(got), err, len(want), wantErr)
		}
	})
}

func TestRepeatsOfEveryLengthAndDistanceComeBack(t *testing.T) {
	r := picturetest.Random()
	for i := range 150 {
		data := picturetest.Repeats(r, picturetest.UpToBits(r, 20))
		cut := r.IntN(len(data))
		agreesWithLibrary(t, deflated(i%12-2, data[:cut], data[cut:]), picturetest.UpToBits(r, 20))
	}
}

func TestTheLongestCodesComeBack(t *testing.T) {
	r, data := picturetest.Random(), make([]byte, 400_000)
	for i := range data {
		data[i] = byte(r.ExpFloat64() * float64(2+i>>16))
	}
	for _, level := range []int{zlib.HuffmanOnly, zlib.BestSpeed, zlib.DefaultCompression} {
		agreesWithLibrary(t, deflated(level, data), 1000)
	}
}

func TestDamageIsJudgedAsTheLibraryJudgesIt(t *testing.T) {
	r := picturetest.Random()
	for _, stream := range seeds() {
		for range 500 {
			damaged := bytes.Clone(stream)
			damaged[r.IntN(min(len(stream), picturetest.UpToBits(r, 12)))] ^= 1 << r.IntN(8)
			agreesWithLibrary(t, damaged, 100)
		}
	}
}

func TestAStreamThatIsCutShortSaysSo(t *testing.T) {
	data := picturetest.Repeats(picturetest.Random(), 600)
	for _, level := range []int{zlib.NoCompression, zlib.DefaultCompression} {
		stream := deflated(level, data)
		for n := range stream {
			eachDecoder(func() {
				if _, err := inflated(stream[:n], len(data), 100); !errors.Is(err, io.ErrUnexpectedEOF) {
					t.Fatalf("%d bytes of %d at level %d: %v", n, len(stream), level, err)
				}
			})
		}
	}
}

func seeds() [][]byte {
	data := picturetest.Repeats(picturetest.Random(), 5000)
	return [][]byte{
		deflated(zlib.DefaultCompression, data),
		deflated(zlib.DefaultCompression, []byte("fixed codes, fixed codes"), data[:900]),
		deflated(zlib.HuffmanOnly, data[:900]),
		deflated(zlib.NoCompression, data[:20], data[:30]),
	}
}

func FuzzReader(f *testing.F) {
	for _, stream := range seeds() {
		f.Add(stream, uint16(100))
	}
	f.Fuzz(func(t *testing.T, stream []byte, rowBytes uint16) { agreesWithLibrary(t, stream, 1+int(rowBytes)) })
}

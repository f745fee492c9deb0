package pngdec_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/attache/attache/pkg/media/picture/internal/chunk"
	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
	"github.com/attache/attache/pkg/media/picture/internal/pngdec"
)

var errRare = errors.New("a rare kind")

func decode(file []byte) (*image.NRGBA, error) {
	img, err := pngdec.Open(file)
	if err != nil {
		return nil, err
	}
	channels := img.Channels()
	if channels == 0 {
		return nil, errRare
	}
	decoded := &image.NRGBA{Stride: 4 * img.Bounds().Dx(), Rect: img.Bounds()}
	return decoded, img.Decode(func(row []byte) {
		for s := range slices.Chunk(row, channels) {
			pixel := [4]byte{s[0], s[0], s[0], 0xff}
			copy(pixel[:], s)
			decoded.Pix = append(decoded.Pix, pixel[:]...)
		}
	})
}

func samePixels(t *testing.T, got *image.NRGBA, want image.Image) {
	t.Helper()
	if got.Rect != want.Bounds() {
		t.Fatalf("got %v, want %v", got.Rect, want.Bounds())
	}
	for i := range got.Rect.Dx() * got.Rect.Dy() {
		if x, y := i%got.Rect.Dx(), i/got.Rect.Dx(); got.NRGBAAt(x, y) != color.NRGBAModel.Convert(want.At(x, y)) {
			t.Fatalf("the pixel at %d, %d is %v, want %v", x, y, got.At(x, y), want.At(x, y))
		}
	}
}

func matchesLibrary(t *testing.T, file []byte) {
	t.Helper()
	got, err := decode(file)
	if err != nil {
		t.Fatal(err)
	}
	samePixels(t, got, picturetest.Decode(t, file))
}

func part(name string, body []byte) []byte {
	return chunk.Append(nil, name, func(file []byte) []byte { return append(file, body...) })
}

func header(width, height int, colourType byte) []byte {
	body := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	return append([]byte(chunk.Signature), part("IHDR", append(body, 8, colourType, 0, 0, 0))...)
}

func deflated(rows []byte) []byte {
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	_, _ = w.Write(rows) // A buffer cannot fail.
	w.Close()
	return packed.Bytes()
}

// assemble spreads the compressed data over several chunks.
func assemble(head, packed []byte) []byte {
	for body := range slices.Chunk(packed, 777) {
		head = slices.Concat(head, part("IDAT", body))
	}
	return append(head, part("IEND", nil)...)
}

// randomRows is noise under every filter.
func randomRows(rowBytes, height int) (rows []byte) {
	r := picturetest.Random()
	for range height {
		rows = append(append(rows, byte(r.IntN(5))), picturetest.Noise(r, rowBytes)...)
	}
	return rows
}

func randomHead(width, height, kind int) (head []byte, rowBytes int) {
	colourType, pixelBytes := []byte{0, 2, 3, 6}[kind%4], []int{1, 3, 1, 4}[kind%4]
	head = header(width, height, colourType)
	if colourType == 3 {
		r := picturetest.Random()
		head = slices.Concat(head, part("PLTE", picturetest.Noise(r, 3*200)), part("tRNS", picturetest.Noise(r, 90)))
	}
	return head, width * pixelBytes
}

func TestEveryKindFilterAndSizeMatchesTheLibrary(t *testing.T) {
	r := picturetest.Random()
	for i := range 400 {
		width, height := 1+i/4, 1+r.IntN(100)
		head, rowBytes := randomHead(width, height, i)
		matchesLibrary(t, assemble(head, deflated(randomRows(rowBytes, height))))
	}
}

func TestCorpusMatchesTheLibrary(t *testing.T) {
	corpus := os.Getenv("ATTACHE_CORPUS")
	if corpus == "" {
		t.Skip("ATTACHE_CORPUS is not set")
	}
	for _, name := range []string{"bench_ipad_shot", "bench_retina_mac", "png_apng", "png_f04n2c08", "png_tbbn3p08"} {
		file, err := os.ReadFile(filepath.Join(corpus, "images", name+".png"))
		if err != nil {
			t.Fatal(err)
		}
		t.Run(name, func(t *testing.T) { matchesLibrary(t, file) })
	}
}

func TestDamageIsRefused(t *testing.T) {
	const side = 40
	head, rows := header(side, side, 0), randomRows(side, side)
	packed := deflated(rows)
	changed := func(data []byte, at int) []byte {
		data = bytes.Clone(data)
		data[at] ^= 0x20
		return data
	}
	for name, file := range map[string][]byte{
		"a wrong chunk checksum": changed(assemble(head, packed), 200),
		"a wrong zlib checksum":  assemble(head, changed(packed, len(packed)-1)),
		"a wrong zlib header":    assemble(head, changed(packed, 1)),
		"a stream cut short":     assemble(head, packed[:len(packed)/2]),
		"a row too few":          assemble(head, deflated(rows[side+1:])),
		"a row too many":         assemble(head, deflated(randomRows(side, side+1))),
		"an unknown filter":      assemble(head, deflated(changed(rows, 0))),
		"no pixels":              assemble(head, nil),
		"no palette":             assemble(header(side, side, 3), packed),
		"no end":                 slices.Concat(head, part("IDAT", packed)),
		"a second header":        assemble(slices.Concat(head, head[len(chunk.Signature):]), packed),
		"an unknown vital chunk": assemble(slices.Concat(head, part("WHAT", nil)), packed),
	} {
		if _, err := decode(file); err == nil || errors.Is(err, errRare) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// FuzzDecode frames its input as chunks, or the checksums would stop nearly all of it.
func FuzzDecode(f *testing.F) {
	for kind := range 4 {
		_, rowBytes := randomHead(5, 35, kind)
		f.Add(byte(5), byte(35), byte(kind), deflated(randomRows(rowBytes, 35)))
		f.Add(byte(5), byte(35), byte(kind+4), randomRows(rowBytes, 35))
	}
	f.Fuzz(func(t *testing.T, width, height, kind byte, data []byte) {
		head, _ := randomHead(int(width), int(height), int(kind))
		if kind&4 != 0 {
			data = deflated(data)
		}
		file := assemble(head, data)
		got, err := decode(file)
		want, libraryErr := png.Decode(bytes.NewReader(file))
		switch {
		case err != nil && libraryErr == nil:
			t.Fatalf("refused a file that the library reads: %v", err)
		case libraryErr == nil:
			samePixels(t, got, want)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	file := picturetest.PNG(b, picturetest.Scene(2880, 1800))
	for b.Loop() {
		if img, err := pngdec.Open(file); err != nil || img.Decode(func([]byte) {}) != nil {
			b.Fatal("the file was refused")
		}
	}
}

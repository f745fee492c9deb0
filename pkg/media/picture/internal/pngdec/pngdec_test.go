package pngdec_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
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

func decode(file []byte) (*image.NRGBA, error) {
	img, err := pngdec.Open(file)
	if err != nil {
		return nil, err
	}
	whole, err := img.Whole()
	return whole.(*image.NRGBA), err
}

// narrowed keeps the colour of a pixel that is nearly transparent.
func narrowed(c color.Color) color.Color {
	if deep, ok := c.(color.NRGBA64); ok {
		return color.NRGBA{byte(deep.R >> 8), byte(deep.G >> 8), byte(deep.B >> 8), byte(deep.A >> 8)}
	}
	return color.NRGBAModel.Convert(c)
}

func samePixels(t *testing.T, got *image.NRGBA, want image.Image) {
	t.Helper()
	if got.Rect != want.Bounds() {
		t.Fatalf("got %v, want %v", got.Rect, want.Bounds())
	}
	for i := range got.Rect.Dx() * got.Rect.Dy() {
		if x, y := i%got.Rect.Dx(), i/got.Rect.Dx(); got.NRGBAAt(x, y) != narrowed(want.At(x, y)) {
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

// kind is a way of storing pixels.
type kind struct {
	colourType, samples, depth int
	transparent, interlaced    bool
}

func allKinds() (kinds []kind) {
	for _, k := range []kind{{0, 1, 1, false, false}, {2, 3, 8, false, false}, {3, 1, 1, false, false}, {4, 2, 8, false, false}, {6, 4, 8, false, false}} {
		for ; k.depth <= 8 || k.depth == 16 && k.colourType != 3; k.depth *= 2 {
			for options := range 4 {
				k.transparent, k.interlaced = options&1 != 0 && k.colourType < 4, options&2 != 0
				kinds = append(kinds, k)
			}
		}
	}
	return kinds
}

func (k kind) header(width, height int) []byte {
	body := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	if body = append(body, byte(k.depth), byte(k.colourType), 0, 0, 0); k.interlaced {
		body[12] = 1
	}
	return append([]byte(chunk.Signature), part("IHDR", body)...)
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

// head is the header and the tables. A transparent colour is black.
func (k kind) head(width, height int) []byte {
	head, alphas := k.header(width, height), make([]byte, 2*k.samples)
	if r, colours := picturetest.Random(), min(1<<k.depth, 200); k.colourType == 3 {
		head, alphas = append(head, part("PLTE", picturetest.Noise(r, 3*colours))...), picturetest.Noise(r, colours/2)
	}
	if k.transparent {
		head = append(head, part("tRNS", alphas)...)
	}
	return head
}

// rows is noise, but for a black row at the top of each pass.
func (k kind) rows(width, height int) (rows []byte) {
	passes := [][4]int{{0, 0, 1, 1}}
	if k.interlaced {
		passes = [][4]int{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}
	}
	for _, p := range passes {
		if w, h := (width-p[0]+p[2]-1)/p[2], (height-p[1]+p[3]-1)/p[3]; w > 0 && h > 0 {
			rowBytes := (w*k.samples*k.depth + 7) / 8
			rows = slices.Concat(rows, make([]byte, 1+rowBytes), randomRows(rowBytes, h-1))
		}
	}
	return rows
}

func TestEveryKindFilterAndSizeMatchesTheLibrary(t *testing.T) {
	r := picturetest.Random()
	for _, k := range allKinds() {
		t.Run(fmt.Sprint(k), func(t *testing.T) {
			for width := 1; width < 100; width += 1 + width/10 {
				height := 1 + r.IntN(1+r.IntN(100))
				matchesLibrary(t, assemble(k.head(width, height), deflated(k.rows(width, height))))
			}
		})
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
	head, rows := kind{depth: 8}.header(side, side), randomRows(side, side)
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
		"no palette":             assemble(kind{colourType: 3, depth: 8}.header(side, side), packed),
		"an impossible depth":    assemble(kind{depth: 3}.header(side, side), packed),
		"no end":                 slices.Concat(head, part("IDAT", packed)),
		"a second header":        assemble(slices.Concat(head, head[len(chunk.Signature):]), packed),
		"an unknown vital chunk": assemble(slices.Concat(head, part("WHAT", nil)), packed),
	} {
		if _, err := decode(file); err == nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// FuzzDecode frames its input as chunks, or the checksums would stop nearly all of it.
func FuzzDecode(f *testing.F) {
	kinds := allKinds()
	for i, k := range kinds {
		f.Add(byte(5), byte(35), byte(i), false, deflated(k.rows(5, 35)))
		f.Add(byte(5), byte(35), byte(i), true, k.rows(5, 35))
	}
	f.Fuzz(func(t *testing.T, width, height, kind byte, deflate bool, data []byte) {
		head := kinds[int(kind)%len(kinds)].head(int(width), int(height))
		if deflate {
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

package codec_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/codec"
	"github.com/attache/attache/pkg/media/picture/internal/decoder"
)

func TestAFileCutAnywhereIsCorruptOrStillWhole(t *testing.T) {
	for _, f := range fixtures(t, "same/*") {
		want := shown(t, f)
		for size := 0; size < len(f.data); size += 1 + len(f.data)/150 {
			cut := fixture{f.name, f.mime, f.data[:size:size]}
			_, err := codec.Decode(cut.data, f.mime)
			switch {
			case err == nil && !bytes.Equal(shown(t, cut).Pix, want.Pix):
				t.Fatalf("%s: its first %d of %d bytes give another picture", f.name, size, len(f.data))
			case err != nil && code(err) != media.Corrupt:
				t.Fatalf("%s: its first %d bytes give %v", f.name, size, err)
			}
		}
	}
}

// A download that is given its full size and then interrupted ends in zeros.
func TestAFileThatEndsInZerosIsCorrupt(t *testing.T) {
	for _, name := range []string{
		"colour-rgb.jpeg", "colour-progressive.jpeg", "colour-p3.png", "colour-tiles.tiff",
		"colour-420.heic", "large-thumbnail.heic", "colour-turn0.avif", "large-grid.avif", "alpha-lossless.webp",
	} {
		f := load(t, "same/"+name)
		start := max(bytes.Index(f.data, []byte("mdat")), 0)
		clear(f.data[(start+len(f.data))/2:])
		if _, err := codec.Decode(f.data, f.mime); code(err) != media.Corrupt {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTheZerosOfAFlatPictureAreNoDamage(t *testing.T) {
	files := fixtures(t, "flat/*")
	padded := load(t, "same/alpha-lossless.webp")
	padded.data = append(padded.data, make([]byte, 300)...)
	for _, sizeAt := range []int{4, 16} {
		binary.LittleEndian.PutUint32(padded.data[sizeAt:], uint32(len(padded.data)-sizeAt-4))
	}
	for _, f := range append(files, padded) {
		if !bytes.Contains(f.data, make([]byte, 128)) {
			t.Errorf("%s has no run of zeros to try", f.name)
		}
		if _, err := codec.Decode(f.data, f.mime); err != nil {
			t.Errorf("%s: %v", f.name, err)
		}
	}
}

// A small WebP goes to the Go library, and a large one to libwebp.
func TestBothWebPDecodersRefuseTheSameFiles(t *testing.T) {
	photo := load(t, "../../decoder/testdata/fine.webp")
	files, refused := []fixture{photo, load(t, "flat/lossy.webp")}, 0
	for at := 256; at < len(photo.data); at += 256 {
		for _, size := range []int{256, len(photo.data)} {
			holed := fixture{fmt.Sprintf("up to %d zeros from byte %d", size, at), photo.mime, slices.Clone(photo.data)}
			clear(holed.data[at:min(at+size, len(photo.data))])
			files = append(files, holed)
		}
	}
	for _, f := range files {
		header, err := codec.Probe(f.data, f.mime)
		if err != nil {
			t.Fatal(err)
		}
		_, want := codec.Decode(f.data, f.mime)
		for _, got := range header.Bands(decoder.Request{Region: image.Rect(0, 0, header.Width, header.Height)}) {
			if (got == nil) != (want == nil) {
				t.Errorf("%s: libwebp gives %v, and the Go library %v", f.name, got, want)
			} else if got != nil {
				refused++
			}
		}
	}
	if refused < len(files)*3/4 {
		t.Errorf("only %d of %d files were refused", refused, len(files))
	}
}

func TestDeflatesChecksumIsChecked(t *testing.T) {
	f := load(t, "same/alpha-premultiplied.tiff")
	// The strip ends where the directory starts, or a byte of padding earlier.
	f.data[binary.LittleEndian.Uint32(f.data[4:])-2] ^= 1
	if _, err := codec.Decode(f.data, f.mime); code(err) != media.Corrupt {
		t.Errorf("got %v", err)
	}
}

func TestASmallCropDoesNotHideAHugeImage(t *testing.T) {
	f := load(t, "same/alpha-crop-turn-mirror.avif")
	copy(f.data[bytes.Index(f.data, []byte("ispe"))+8:], []byte{0, 0, 0x75, 0x30, 0, 0, 0x75, 0x30})
	if _, err := codec.Probe(f.data, f.mime); code(err) != media.TooManyPixels {
		t.Errorf("got %v", err)
	}
}

func TestTIFFPagesThatLoopAreCountedOnce(t *testing.T) {
	f := load(t, "same/colour-tiles.tiff")
	first := binary.LittleEndian.Uint32(f.data[4:])
	binary.LittleEndian.PutUint32(f.data[first+2+12*uint32(f.data[first]):], first)
	if header, err := codec.Probe(f.data, f.mime); err != nil || header.Warnings != nil {
		t.Errorf("got %v, %v", header.Warnings, err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range slices.Concat(fixtures(f, "same/*"), fixtures(f, "rare/*")) {
		f.Add(seed.data, seed.mime)
	}
	f.Fuzz(wantPictureOrRefusal)
}

func TestRandomDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, f := range fixtures(t, "same/*") {
		for range 60 {
			data := slices.Clone(f.data)
			// Headers are at one end or the other.
			at := random.IntN(min(len(data), 400))
			if random.IntN(3) == 0 {
				at = len(data) - 1 - at
			}
			data[at] = [...]byte{0, 1, 0x7f, 0xff, byte(random.Int())}[random.IntN(5)]
			wantPictureOrRefusal(t, data, f.mime)
		}
	}
}

func wantPictureOrRefusal(t *testing.T, data []byte, mime string) {
	header, err := codec.Probe(data, mime)
	if err == nil && (header.Width < 1 || header.Height < 1 || header.Orientation < 1 || header.Orientation > 8) {
		t.Fatalf("impossible header: %+v", header)
	}
	if err == nil && float64(header.Width)*float64(header.Height) <= 1<<17 {
		_, err = codec.Decode(data, mime)
	}
	if err != nil && code(err) == "" {
		t.Fatalf("not a refusal: %v", err)
	}
}

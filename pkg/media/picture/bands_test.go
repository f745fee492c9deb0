package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/decoder"
	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
)

func TestBandsOfTilesGiveThePixelsOfTheWhole(t *testing.T) {
	for name, path := range map[string]string{
		"AVIF":           "internal/codec/testdata/same/large-grid.avif",
		"a phone's HEIC": os.Getenv("ATTACHE_CORPUS") + "/images/bench_iphone13_12mp.heic",
	} {
		t.Run(name, func(t *testing.T) {
			file, err := os.ReadFile(path)
			if err != nil && name != "AVIF" {
				t.Skip("needs ATTACHE_CORPUS")
			}
			whole, err := open(file, "image/heif", media.DefaultLimits())
			if err != nil {
				t.Fatal(err)
			}
			banded := whole
			whole.draw, banded.draw = whole.drawBands(bandPixels, 0), whole.drawBands(int(whole.LeastBandPixels), 0)
			size := whole.uprightSize()
			corner := media.Rect{X: size.X * 3 / 5, Y: size.Y * 3 / 5, Width: size.X/4 | 1, Height: size.Y/4 | 1}
			for _, r := range []media.Rendition{{MaxDimension: 99}, {Crop: corner, MaxDimension: 2000}, {Crop: corner, Tiles: 2, MaxDimension: 15}} {
				r.MaxBytes = media.MaxModelBytes
				want, _, _ := whole.render(r)
				got, _, err := banded.render(r)
				if err != nil {
					t.Fatal(err)
				}
				for i := range want {
					if psnr := picturetest.PSNR(shown(t, got[i]), shown(t, want[i])); psnr < 55 {
						t.Errorf("%+v: %.1f dB", r, psnr)
					}
				}
			}
		})
	}
}

// openFile opens an image whose extension is its subtype.
func openFile(t *testing.T, path string) source {
	t.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	src, err := open(file, "image/"+filepath.Ext(path)[1:], media.DefaultLimits())
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return src
}

// likeness is the PSNR between two sources' first images of a rendition.
func likeness(t *testing.T, a, b source, r media.Rendition) float64 {
	t.Helper()
	r.MaxBytes = media.MaxModelBytes
	first := func(src source) image.Image {
		images, _, err := src.render(r)
		if err != nil {
			t.Fatal(err)
		}
		return shown(t, images[0])
	}
	return picturetest.PSNR(first(a), first(b))
}

// The fixtures are small, so open has decoded them whole.
func TestEveryVariantLooksTheSameInBands(t *testing.T) {
	paths, _ := filepath.Glob("internal/codec/testdata/same/*.[ahw][ve]*")
	compared := 0
	for _, path := range paths {
		whole := openFile(t, path)
		if whole.Bands == nil {
			continue
		}
		banded := whole
		banded.draw = whole.drawBands(int(whole.LeastBandPixels), 0)
		for _, crop := range []media.Rect{{}, {X: 19, Y: 15, Width: 11, Height: 9}} {
			if psnr := likeness(t, banded, whole, media.Rendition{Crop: crop, MaxDimension: 200}); psnr < 33 {
				t.Errorf("%s, %+v: %.1f dB", path, crop, psnr)
			}
		}
		compared++
	}
	if compared < 20 {
		t.Errorf("only %d files were compared", compared)
	}
}

func TestFiltersAreLeftOutOnlyOfASmallModelCopy(t *testing.T) {
	const modelEdge = 56
	src := openFile(t, "internal/codec/testdata/same/large-grid.avif") // 140 by 132
	for name, c := range map[string]struct {
		modelEdge  int
		rendition  media.Rendition
		unfiltered bool
	}{
		"a model copy":        {modelEdge, media.Rendition{MaxDimension: modelEdge}, true},
		"a larger model copy": {70, media.Rendition{MaxDimension: 70}, false},
		"high detail":         {20, media.Rendition{MaxDimension: modelEdge}, false},
		"a crop":              {modelEdge, media.Rendition{MaxDimension: 20, Crop: media.Rect{Width: 139, Height: 132}}, false},
		"tiles":               {modelEdge, media.Rendition{MaxDimension: 20, Tiles: 2}, false},
	} {
		watched := src
		watched.Bands = func(r decoder.Request) decoder.Bands {
			if r.Unfiltered != c.unfiltered {
				t.Errorf("%s: unfiltered is %v", name, r.Unfiltered)
			}
			return src.Bands(r)
		}
		watched.draw = watched.drawBands(bandPixels, c.modelEdge)
		c.rendition.MaxBytes = media.MaxModelBytes
		if _, _, err := watched.render(c.rendition); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCorpusModelCopiesDoNotShowTheFilters(t *testing.T) {
	dir := os.Getenv("ATTACHE_CORPUS")
	if dir == "" {
		t.Skip("ATTACHE_CORPUS is not set")
	}
	for _, name := range []string{"bench_iphone13_12mp.heic", "bench_hato_6mp.avif", "bench_lossy_17mp.webp"} {
		unfiltered := openFile(t, filepath.Join(dir, "images", name))
		edge := max(unfiltered.Width, unfiltered.Height) * 39 / 100
		filtered := unfiltered
		filtered.draw, unfiltered.draw = filtered.drawBands(bandPixels, 0), filtered.drawBands(bandPixels, edge)
		psnr := likeness(t, unfiltered, filtered, media.Rendition{MaxDimension: edge})
		if t.Logf("%s: %.1f dB", name, psnr); psnr < 45 || math.IsInf(psnr, 1) {
			t.Errorf("%s: want at least 45 dB, but not the same pixels", name)
		}
	}
}

// flatJPEG is a grey picture whose blocks all take the same two bits.
func flatJPEG(width, height int) []byte {
	file := append([]byte("\xff\xd8\xff\xdb\x00\x43\x00"), bytes.Repeat([]byte{1}, 64)...)
	file = binary.BigEndian.AppendUint32(append(file, "\xff\xc0\x00\x0b\x08"...), uint32(height<<16|width))
	file = append(file, "\x01\x01\x11\x00"...)
	// Each table has the one code 0, for no change and for the end of the block.
	for _, class := range []byte{0x00, 0x10} {
		file = append(append(file, 0xff, 0xc4, 0, 20, class, 1), make([]byte, 16)...)
	}
	file = append(file, "\xff\xda\x00\x08\x01\x01\x00\x00\x3f\x00"...)
	return append(append(file, make([]byte, width/8*height/8/4)...), "\xff\xd9"...)
}

func TestAPhotoOf200MegapixelsIsRead(t *testing.T) {
	const width, height = 16320, 12240
	limits := media.DefaultLimits()
	limits.MaxPixels = width * height
	p, err := Prepare(flatJPEG(width, height), jpegType, limits)
	if err != nil || p.Facts.Width != width || p.Model.Width != limits.MaxDimension {
		t.Errorf("got %+v, %v", p.Facts, err)
	}

	// A format that is decoded whole keeps a limit of its own.
	gif := binary.LittleEndian.AppendUint32([]byte("GIF89a"), height<<16|width)
	gif = append(gif, "\x80\x00\x00\x00\x00\x00\xff\xff\xff,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02\x44\x01\x00;"...)
	if _, err := Prepare(gif, "image/gif", limits); codeOf(err) != media.TooManyPixels {
		t.Errorf("a GIF of that size gives %v", err)
	}
}

package picture

import (
	"bytes"
	"encoding/binary"
	"os"
	"testing"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/heif"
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
			f, _ := heif.Open(file)
			banded := source{Header: whole.Header, bare: neverBare}
			if err := banded.streamHEIF(file, int(f.TileRowPixels())); err != nil || banded.draw == nil {
				t.Fatalf("it is not cut into bands: %v", err)
			}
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

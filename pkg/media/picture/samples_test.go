package picture

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/jfif"
	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
)

// samples passes through every kernel.
func samples(tb testing.TB) (files [][]byte) {
	paths, _ := filepath.Glob("internal/jpegdec/testdata/*.jp*g")
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		files = append(files, withOrientation(file, jpegType, 6))
	}
	glass := picturetest.Grainy(picturetest.Scene(90, 70), 3)
	for i := range 90 * 30 {
		glass.Pix[4*i+3] = byte(i)
	}
	wide := withSegment(encoded(tb, glass, jpegType), jfif.ICC, jfif.ICCPrefix+"\x01\x01"+string(colour.Profile(12, 13)))
	return append(files, wide, encoded(tb, glass, pngType))
}

func typeOf(file []byte) string {
	if bytes.HasPrefix(file, []byte("\x89")) {
		return pngType
	}
	return jpegType
}

func TestPlainGoGivesTheSameBytes(t *testing.T) {
	const plain = "cpu.avx2=off"
	hash := sha256.New()
	for _, file := range samples(t) {
		for _, r := range []media.Rendition{{}, {MaxDimension: 60}, {MaxDimension: 30}, {MaxDimension: 9}, {MaxBytes: 1500}} {
			hash.Write(rendered(t, file, typeOf(file), r)[0].Data)
		}
	}
	sum := fmt.Sprintf("%x", hash.Sum(nil))
	if os.Getenv("GODEBUG") == plain {
		fmt.Println(sum)
		return
	}
	picturetest.NeedKernels(t)
	again := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	again.Env = append(os.Environ(), "GODEBUG="+plain)
	if out, err := again.CombinedOutput(); err != nil || !bytes.Contains(out, []byte(sum)) {
		t.Errorf("with the assembly %s, and without it %s (%v)", sum, out, err)
	}
}

func FuzzRender(f *testing.F) {
	for i, file := range samples(f) {
		f.Add(file, int8(i), int8(2*i), uint8(3*i), uint8(4*i), uint8(i%3), uint8(5*i))
	}
	limits := media.DefaultLimits()
	limits.MaxPixels = 1 << 16
	f.Fuzz(func(t *testing.T, file []byte, x, y int8, width, height, tiles, maxDimension uint8) {
		crop := media.Rect{X: int(x), Y: int(y), Width: int(width), Height: int(height)}
		r := media.Rendition{Crop: crop, Tiles: int(tiles), MaxDimension: 1 + int(maxDimension), MaxBytes: 3000}
		images, err := Render(file, typeOf(file), r, limits)
		if err != nil && codeOf(err) == "" {
			t.Fatalf("not a refusal: %v", err)
		}
		for _, m := range images {
			if size := shown(t, m).Bounds().Max; max(size.X, size.Y) > r.MaxDimension || int64(len(m.Data)) > r.MaxBytes {
				t.Fatalf("%v in %d bytes is over the caps", size, len(m.Data))
			}
		}
	})
}

func BenchmarkPrepare(b *testing.B) {
	for name, file := range map[string][]byte{
		"photo":      picturetest.JPEG(b, picturetest.Grainy(picturetest.Scene(4032, 3024), 8), 92),
		"screenshot": picturetest.PNG(b, picturetest.Scene(2880, 1800)),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				prepared(b, file, typeOf(file), 1568)
			}
		})
	}
}

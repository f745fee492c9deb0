package jpegdec_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/jfif"
	"github.com/attache/attache/pkg/media/picture/internal/jpegdec"
	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
)

// planes holds the rows of each component.
type planes [][][]byte

var full = image.Pt(8, 8)

func decode(file []byte, block image.Point) (*jpegdec.Image, planes, error) {
	img, err := jpegdec.Open(file)
	if err != nil {
		return nil, nil, err
	}
	p, outputs := make(planes, img.Components()), make([]jpegdec.Output, img.Components())
	for i := range outputs {
		outputs[i] = jpegdec.Output{Block: block, WriteRow: func(row []byte) { p[i] = append(p[i], bytes.Clone(row)) }}
	}
	return img, p, img.Decode(outputs)
}

func mustDecode(t *testing.T, file []byte, block image.Point) (*jpegdec.Image, planes) {
	t.Helper()
	img, p, err := decode(file, block)
	if err != nil {
		t.Fatal(err)
	}
	return img, p
}

func read(tb testing.TB, path string) []byte {
	tb.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

func fixture(tb testing.TB, name string) []byte { return read(tb, filepath.Join("testdata", name)) }

func eachFile(t *testing.T, pattern string, test func(t *testing.T, name string, file []byte)) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, filepath.Base(path), read(t, path)) })
	}
}

// matchesLibrary allows for the rounding of two different transforms.
func matchesLibrary(t *testing.T, file []byte) {
	t.Helper()
	img, got := mustDecode(t, file, full)
	var pix [][]byte
	var strides []int
	switch want := picturetest.Decode(t, file).(type) {
	case *image.Gray:
		pix, strides = [][]byte{want.Pix}, []int{want.Stride}
	case *image.YCbCr:
		pix, strides = [][]byte{want.Y, want.Cb, want.Cr}, []int{want.YStride, want.CStride, want.CStride}
	}
	if len(got) != len(pix) || image.Pt(len(got[0][0]), len(got[0])) != img.Bounds().Max {
		t.Fatalf("%d planes of %d rows, for an image of %v", len(got), len(got[0]), img.Bounds().Max)
	}
	for i, rows := range got {
		for y, row := range rows {
			if d := picturetest.Furthest(row, pix[i][y*strides[i]:]); d > 1 {
				t.Fatalf("at %v, row %d of plane %d is off by %d", img.Bounds().Max, y, i, d)
			}
		}
	}
}

func TestFullSizeMatchesTheLibrary(t *testing.T) {
	for _, name := range []string{"444", "422", "440", "420", "411", "grey", "finest", "coarsest"} {
		t.Run(name, func(t *testing.T) { matchesLibrary(t, fixture(t, name+".jpg")) })
	}
	t.Run("every size", func(t *testing.T) {
		for i := range 34 * 34 {
			matchesLibrary(t, picturetest.JPEG(t, picturetest.Grainy(picturetest.Scene(1+i%34, 1+i/34), 30), 30+i%71))
		}
	})
}

func TestCorpusMatchesTheLibrary(t *testing.T) {
	corpus := os.Getenv("ATTACHE_CORPUS")
	if corpus == "" {
		t.Skip("ATTACHE_CORPUS is not set")
	}
	for _, pattern := range []string{"bench_*.jpg", "orient_1.jpg", "jpeg_*prog*.jpg", "jpeg_fox410.jpg"} {
		eachFile(t, filepath.Join(corpus, "images", pattern), func(t *testing.T, _ string, file []byte) { matchesLibrary(t, file) })
	}
}

func TestEveryCodingOfThePictureGivesTheSameBytes(t *testing.T) {
	eachFile(t, "testdata/*.*.jpg", func(t *testing.T, name string, file []byte) {
		plain, _, _ := strings.Cut(name, ".")
		for i := range 64 {
			block := image.Pt(1+i%8, 1+i/8)
			_, got := mustDecode(t, file, block)
			if _, want := mustDecode(t, fixture(t, plain+".jpg"), block); !reflect.DeepEqual(got, want) {
				t.Fatalf("they differ in blocks of %v", block)
			}
		}
	})
}

func TestEverySamplingAndCodingAtAwkwardSizes(t *testing.T) {
	cjpeg, err := exec.LookPath("cjpeg")
	if err != nil {
		t.Skip("cjpeg is not installed")
	}
	r := picturetest.Random()
	for i := range 120 {
		width, height := 1+r.IntN(70), 1+r.IntN(70)
		ppm := append(fmt.Appendf(nil, "P6 %d %d 255\n", width, height), picturetest.Noise(r, 3*width*height)...)
		encode := func(options ...string) []byte {
			sampling := []string{"1x1", "2x1", "1x2", "2x2", "4x1", "4x2"}[i%6]
			cmd := exec.Command(cjpeg, append(options, "-sample", sampling, "-quality", fmt.Sprint(100-i/2))...)
			cmd.Stdin = bytes.NewReader(ppm)
			file, err := cmd.Output()
			if err != nil {
				t.Fatal(err)
			}
			return file
		}
		plain, block := encode(), image.Pt(1+r.IntN(8), 1+r.IntN(8))
		matchesLibrary(t, plain)
		_, want := mustDecode(t, plain, block)
		restart := fmt.Sprintf("%dB", r.IntN(6))
		for _, coding := range []string{"-optimize", "-progressive"} {
			if _, got := mustDecode(t, encode(coding, "-restart", restart), block); !reflect.DeepEqual(got, want) {
				t.Fatalf("case %d differs with %s -restart %s", i, coding, restart)
			}
		}
	}
}

func TestSmallerBlocksShowTheSamePicture(t *testing.T) {
	file := picturetest.JPEG(t, picturetest.Scene(480, 320), 95)
	luma := func(block image.Point) *image.Gray {
		_, p := mustDecode(t, file, block)
		width := len(p[0][0])
		return &image.Gray{Pix: slices.Concat(p[0]...), Stride: width, Rect: image.Rect(0, 0, width, len(p[0]))}
	}
	whole := luma(full)
	for n := 1; n < 8; n++ {
		for _, block := range []image.Point{{n, n}, {n, 8 - n}} {
			want := picturetest.Scaled(whole, whole.Rect, 60*block.X, 40*block.Y)
			if psnr := picturetest.PSNR(luma(block), want); psnr < 45 {
				t.Errorf("blocks of %v: %.1f dB", block, psnr)
			}
		}
	}
}

func TestRareVariantsAreRefusedAsSuch(t *testing.T) {
	frame := "\xff\xc0\x00\x11\x08"
	for name, file := range map[string][]byte{
		"12 bits":    bytes.Replace(fixture(t, "420.jpg"), []byte(frame), []byte("\xff\xc1\x00\x11\x0c"), 1),
		"arithmetic": bytes.Replace(fixture(t, "420.jpg"), []byte(frame), []byte("\xff\xc9\x00\x11\x08"), 1),
	} {
		_, err := jpegdec.Open(file)
		if r, ok := errors.AsType[*media.Refusal](err); !ok || r.Code != media.UnsupportedEncoding {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAFileCutAnywhereIsRefused(t *testing.T) {
	eachFile(t, "testdata/42*.jpg", func(t *testing.T, _ string, file []byte) {
		for n := range len(file) - 2 {
			if _, _, err := decode(file[:n], image.Pt(1, 1)); err == nil {
				t.Fatalf("%d bytes of %d were accepted", n, len(file))
			}
		}
	})
}

func TestDamageIsRefused(t *testing.T) {
	file, restarts, progressive := fixture(t, "finest.jpg"), fixture(t, "420.restarts.jpg"), fixture(t, "420.progressive.jpg")
	middle, end := len(file)/2, file[len(file)-2:]
	lastScan := progressive[bytes.LastIndex(progressive, []byte{0xff, byte(jfif.Scan)}) : len(progressive)-2]
	for name, damaged := range map[string][]byte{
		"cut and closed":          slices.Concat(file[:middle], end),
		"a piece missing":         slices.Concat(file[:middle], file[middle+500:]),
		"a piece repeated":        slices.Concat(file[:middle+500], file[middle:]),
		"an unfinished download":  slices.Concat(file[:middle], make([]byte, 4*middle)),
		"zeros up to the end":     slices.Concat(file[:middle], make([]byte, 4*middle), end),
		"a restart out of turn":   bytes.Replace(restarts, []byte{0xff, 0xd1}, []byte{0xff, 0xd2}, 1),
		"no quantisation table":   bytes.ReplaceAll(file, []byte{0xff, byte(jfif.QuantTables)}, []byte{0xff, 0xfe}),
		"two pictures run on":     slices.Concat(file[:len(file)-2], file),
		"a scan repeated forever": slices.Concat(progressive[:len(progressive)-2], bytes.Repeat(lastScan, 1000), end),
	} {
		if _, _, err := decode(damaged, full); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestHarmlessFlawsAreForgivenButNotPassedOn(t *testing.T) {
	file := fixture(t, "420.jpg")
	body, end := file[:len(file)-2], file[len(file)-2:]
	_, want := mustDecode(t, file, full)
	for name, flawed := range map[string][]byte{
		"no end marker":     body,
		"a few stray bytes": slices.Concat(body, []byte("stray"), end),
		"padding":           slices.Concat(body, make([]byte, 4000), end),
		"no Huffman tables": bytes.ReplaceAll(file, []byte{0xff, byte(jfif.HuffmanTables)}, []byte{0xff, 0xfe}),
	} {
		img, got, err := decode(flawed, full)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: another picture, or %v", name, err)
		} else if img.Bare(true) != nil {
			t.Errorf("%s would be passed on", name)
		}
	}
}

func FuzzDecode(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.jpg")
	for i, path := range paths {
		f.Add(read(f, path), byte(9*i))
	}
	f.Fuzz(func(t *testing.T, file []byte, size byte) {
		if img, err := jpegdec.Open(file); err != nil || img.Bounds().Dx()*img.Bounds().Dy() > 1<<18 {
			return
		}
		block := image.Pt(1+int(size%8), 1+int(size/8%8))
		img, got, err := decode(file, block)
		if err != nil {
			return
		}
		for i, rows := range got {
			if want := img.Size(i, block); image.Pt(len(rows[0]), len(rows)) != want {
				t.Fatalf("plane %d is not %v", i, want)
			}
		}
		if bare := img.Bare(false); bare != nil {
			if _, again := mustDecode(t, bare, block); !reflect.DeepEqual(got, again) {
				t.Fatal("the bare file shows another picture")
			}
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	file := picturetest.JPEG(b, picturetest.Grainy(picturetest.Scene(4032, 3024), 8), 92)
	for _, n := range []int{2, 4, 8} {
		b.Run(fmt.Sprintf("%d eighths", n), func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			outputs := slices.Repeat([]jpegdec.Output{{Block: image.Pt(n, n), WriteRow: func([]byte) {}}}, 3)
			for b.Loop() {
				if img, err := jpegdec.Open(file); err != nil || img.Decode(outputs) != nil {
					b.Fatal("the file was refused")
				}
			}
		})
	}
}

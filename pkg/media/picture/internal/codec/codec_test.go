package codec_test

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/codec"
	"github.com/attache/attache/pkg/media/picture/internal/colour"
)

// fixture is a file that testdata/make.sh made, whose extension is its subtype.
type fixture struct {
	name, mime string
	data       []byte
}

func fixtures(t testing.TB, pattern string) []fixture {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", pattern))
	if len(paths) == 0 {
		t.Fatalf("no fixture matches %s", pattern)
	}
	var list []fixture
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		list = append(list, fixture{filepath.Base(path), "image/" + filepath.Ext(path)[1:], data})
	}
	return list
}

func load(t testing.TB, path string) fixture { return fixtures(t, path)[0] }

// shown does what a caller does: it decodes, converts colour and turns upright.
func shown(t *testing.T, f fixture) *image.NRGBA {
	t.Helper()
	header, err := codec.Probe(f.data, f.mime)
	if err != nil {
		t.Fatalf("%s: %v", f.name, err)
	}
	img, err := codec.Decode(f.data, f.mime)
	if err != nil {
		t.Fatalf("%s: %v", f.name, err)
	}
	stored := image.NewNRGBA(img.Bounds())
	draw.Draw(stored, stored.Rect, img, image.Point{}, draw.Src)
	toSRGB, err := colour.ToSRGB(header.ICC)
	if err != nil {
		t.Fatalf("%s: %v", f.name, err)
	}
	toSRGB.Apply(stored.Pix, 4)
	return upright(stored, header.Orientation)
}

func upright(stored *image.NRGBA, orientation int) *image.NRGBA {
	w, h := stored.Rect.Dx()-1, stored.Rect.Dy()-1
	place := func(x, y int) image.Point {
		return [...]image.Point{1: {x, y}, {w - x, y}, {w - x, h - y}, {x, h - y}, {y, x}, {h - y, x}, {h - y, w - x}, {y, w - x}}[orientation]
	}
	img := image.NewNRGBA(stored.Rect)
	if orientation >= 5 {
		img = image.NewNRGBA(image.Rect(0, 0, h+1, w+1))
	}
	for y := range h + 1 {
		for x := range w + 1 {
			img.SetNRGBA(place(x, y).X, place(x, y).Y, stored.NRGBAAt(x, y))
		}
	}
	return img
}

// distance is the largest difference in any premultiplied channel.
func distance(a, b color.Color) float64 {
	p, q := color.RGBAModel.Convert(a).(color.RGBA), color.RGBAModel.Convert(b).(color.RGBA)
	apart := func(a, b uint8) float64 { return math.Abs(float64(a) - float64(b)) }
	return max(apart(p.R, q.R), apart(p.G, q.G), apart(p.B, q.B), apart(p.A, q.A))
}

// wantAlike allows for lossy coding, but not for one wrong pixel or a colour cast.
func wantAlike(t *testing.T, name string, got, want image.Image) {
	t.Helper()
	size := want.Bounds().Size()
	if got.Bounds() != want.Bounds() {
		t.Fatalf("%s: is %v, want %v", name, got.Bounds(), want.Bounds())
	}
	var worst, mean float64
	for y := range size.Y {
		for x := range size.X {
			d := distance(got.At(x, y), want.At(x, y))
			worst, mean = max(worst, d), mean+d/float64(size.X*size.Y)
		}
	}
	if worst > 16 || mean > 4.5 {
		t.Errorf("%s: pixels differ by %.1f on average, and by up to %.0f", name, mean, worst)
	}
}

func code(err error) media.Code {
	if r, ok := errors.AsType[*media.Refusal](err); ok {
		return r.Code
	}
	return ""
}

func TestEveryVariantLooksLikeItsCard(t *testing.T) {
	for _, f := range fixtures(t, "same/*") {
		card, _, _ := strings.Cut(f.name, "-")
		wantAlike(t, f.name, shown(t, f), shown(t, load(t, "cards/"+card+".png")))
	}
}

func TestInksAreTheSameInEveryLayout(t *testing.T) {
	for _, f := range fixtures(t, "inks/*") {
		wantAlike(t, f.name, shown(t, f), shown(t, load(t, "cards/inks.tiff")))
	}
}

func TestWhatIsLeftOutIsWarnedOf(t *testing.T) {
	for _, f := range fixtures(t, "same/*") {
		var want, got string
		if strings.Contains(f.name, "2frames") || strings.Contains(f.name, "2images") {
			want = media.WarnFramesLeftOut
		} else if strings.Contains(f.name, "2pages") {
			want = media.WarnPagesLeftOut
		}
		header, _ := codec.Probe(f.data, f.mime)
		for _, w := range header.Warnings {
			if got += w.Code; !strings.Contains(w.Message, " 2 ") {
				t.Errorf("%s: %q has the wrong count", f.name, w.Message)
			}
		}
		if got != want {
			t.Errorf("%s: warns of %q, want %q", f.name, got, want)
		}
	}
}

func TestLosslessFollowsTheCoding(t *testing.T) {
	for name, want := range map[string]bool{
		"colour-p3.png": true, "palette-2frames.gif": true, "colour-24.bmp": true, "alpha-lossless.webp": true, "colour-tiles.tiff": true,
		"colour-p3.jpeg": false, "alpha-2frames.webp": false, "colour-jpeg-rgb.tiff": false, "colour-420.heic": false,
	} {
		f := load(t, "same/"+name)
		if header, err := codec.Probe(f.data, f.mime); err != nil || header.Lossless != want {
			t.Errorf("%s: lossless is %v, %v", name, header.Lossless, err)
		}
	}
}

func TestRareVariantsAreRefusedAsSuch(t *testing.T) {
	for _, f := range fixtures(t, "rare/*") {
		if _, err := codec.Decode(f.data, f.mime); code(err) != media.UnsupportedEncoding {
			t.Errorf("%s: got %v", f.name, err)
		}
	}
}

package picture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color/palette"
	"image/draw"
	"runtime"
	"slices"
	"testing"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/jfif"
	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
)

var bothTypes = []string{jpegType, pngType}

func TestCopyFitsTheLongEdgeAndIsNeverEnlarged(t *testing.T) {
	for _, c := range []struct{ from, to image.Point }{
		{image.Pt(900, 601), image.Pt(300, 200)},
		{image.Pt(601, 1900), image.Pt(95, 300)},
		{image.Pt(301, 299), image.Pt(300, 298)},
		{image.Pt(300, 120), image.Pt(300, 120)},
		{image.Pt(5000, 16), image.Pt(300, 1)},
		{image.Pt(1, 1), image.Pt(1, 1)},
	} {
		for _, mime := range bothTypes {
			file := encoded(t, picturetest.Scene(c.from.X, c.from.Y), mime)
			p := prepared(t, file, mime, 300)
			if f := p.Facts; image.Pt(f.Width, f.Height) != c.from || f.Resized != (c.from != c.to) {
				t.Errorf("%v as %s: %+v", c.from, mime, f)
			}
			if got := image.Pt(p.Model.Width, p.Model.Height); got != c.to || p.Model.MIME != mime {
				t.Errorf("%v as %s became %v as %s", c.from, mime, got, p.Model.MIME)
			}
			mustShow(t, *p.Model, picturetest.Decode(t, file), image.Rectangle{Max: c.from})
		}
	}
}

func TestAFileThatQualifiesLosesOnlyItsMetadata(t *testing.T) {
	scene := picturetest.Scene(120, 80)
	photo, shot := encoded(t, scene, jpegType), encoded(t, scene, pngType)
	deep := picturetest.PNG(t, converted(image.NewRGBA64(scene.Rect), scene))
	for name, c := range map[string]struct {
		mime       string
		file, want []byte
	}{
		"a clean JPEG":      {jpegType, photo, photo},
		"EXIF":              {jpegType, withOrientation(photo, jpegType, 1), photo},
		"XMP":               {jpegType, withSegment(photo, jfif.EXIF, "http://ns.adobe.com/xap/1.0/\x00<x/>"), photo},
		"a comment":         {jpegType, withSegment(photo, 0xfe, "home"), photo},
		"a thumbnail":       {jpegType, withSegment(photo, jfif.JFIF, "JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x01\x01abc"), photo},
		"a broken profile":  {jpegType, withSegment(photo, jfif.ICC, jfif.ICCPrefix+"\x01\x01nonsense"), photo},
		"a trailing JPEG":   {jpegType, slices.Concat(photo, photo), photo},
		"a clean PNG":       {pngType, shot, shot},
		"a 16-bit PNG":      {pngType, withChunk(deep, "tEXt", "Author\x00me"), deep},
		"a text chunk":      {pngType, withChunk(shot, "iTXt", "XML:com.adobe.xmp\x00\x00\x00\x00\x00<x/>"), shot},
		"an EXIF chunk":     {pngType, withOrientation(shot, pngType, 1), shot},
		"a PNG's leftovers": {pngType, slices.Concat(shot, []byte("what was cropped off")), shot},
	} {
		if got := prepared(t, c.file, c.mime, 120).Model; !bytes.Equal(got.Data, c.want) || got.MIME != c.mime {
			t.Errorf("%s: got %d bytes of %s, want %d", name, len(got.Data), got.MIME, len(c.want))
		}
	}
}

func TestAnAnimatedPNGBecomesStillWithAWarning(t *testing.T) {
	still := encoded(t, picturetest.Scene(20, 20), pngType)
	p := prepared(t, withChunk(still, "acTL", "\x00\x00\x00\x03\x00\x00\x00\x00"), pngType, 100)
	if w := p.Facts.Warnings; len(w) != 1 || w[0].Code != media.WarnFramesLeftOut || !bytes.Equal(p.Model.Data, still) {
		t.Errorf("got %d bytes with %v", len(p.Model.Data), w)
	}
}

func TestAProfileIsApplied(t *testing.T) {
	const sRGB, displayP3, linear, sRGBCurve = 1, 12, 8, 13
	for _, code := range [][2]byte{{displayP3, sRGBCurve}, {sRGB, linear}} {
		profile := colour.Profile(int(code[0]), int(code[1]))
		transform, err := colour.ToSRGB(profile)
		if err != nil {
			t.Fatal(err)
		}
		scene, want := picturetest.Scene(301, 201), picturetest.Scene(301, 201)
		if transform.Apply(want.Pix, 4); picturetest.PSNR(scene, want) > 34 {
			t.Fatal("the profile changes too little to tell")
		}
		for mime, file := range map[string][]byte{
			jpegType: withSegment(encoded(t, scene, jpegType), jfif.ICC, jfif.ICCPrefix+"\x01\x01"+string(profile)),
			pngType:  withChunk(encoded(t, scene, pngType), "cICP", string(code[:])+"\x00\x01"),
		} {
			mustShow(t, *prepared(t, file, mime, 301).Model, want, want.Rect)
		}
	}
}

func TestExactnessGoesFirstThenQualityThenPixels(t *testing.T) {
	img := picturetest.Grainy(picturetest.Scene(600, 200), 25)
	var steps []string
	for maxBytes := int64(media.MaxModelBytes); len(steps) < 6; {
		m, err := Encode(img, media.Rendition{MaxDimension: 600, MaxBytes: maxBytes})
		if err != nil || int64(len(m.Data)) > maxBytes {
			t.Fatalf("within %d bytes: %d, %v", maxBytes, len(m.Data), err)
		}
		step := fmt.Sprint(m.MIME, " ", shown(t, m).Bounds().Dx() == 600)
		if _, table, ok := bytes.Cut(m.Data, []byte("\xff\xdb\x00\x84\x00")); ok && m.Width == 600 {
			step = fmt.Sprint("first quantiser ", table[0])
		}
		steps, maxBytes = append(steps, step), int64(len(m.Data)-1)
	}
	want := []string{"image/png true", "first quantiser 5", "first quantiser 10", "first quantiser 16", "image/jpeg false", "image/jpeg false"}
	if !slices.Equal(steps, want) {
		t.Errorf("got %q", steps)
	}
}

func TestASmallPictureKeepsItsLinesOfColour(t *testing.T) {
	img := image.NewNRGBA(image.Rect(0, 0, 99, 61))
	for i := range 99 * 61 {
		copy(img.Pix[4*i:], [2]string{"\xe0\x20\x20\xff", "\x20\x80\x80\xff"}[i%99/3%2])
	}
	src := fromPixels(img)
	src.Lossless = false
	images, _, err := src.render(media.Rendition{MaxDimension: 99, MaxBytes: media.MaxModelBytes})
	if err != nil {
		t.Fatal(err)
	}
	if psnr := picturetest.PSNR(shown(t, images[0]), img); images[0].MIME != jpegType || psnr < 30 {
		t.Errorf("got %s at %.1f dB", images[0].MIME, psnr)
	}
}

func TestNoCopyIsOversized(t *testing.T) {
	for _, mime := range bothTypes {
		file := encoded(t, picturetest.Grainy(picturetest.Scene(500, 333), 200), mime)
		for maxBytes := int64(len(file) - 1); maxBytes > 700; maxBytes /= 3 {
			if m := rendered(t, file, mime, media.Rendition{MaxBytes: maxBytes})[0]; int64(len(m.Data)) > maxBytes || shown(t, m) == nil {
				t.Errorf("%s within %d bytes: got %d", mime, maxBytes, len(m.Data))
			}
		}
		if _, err := Render(file, mime, media.Rendition{MaxBytes: 50}, media.DefaultLimits()); codeOf(err) != media.TooLarge {
			t.Errorf("%s within 50 bytes: %v", mime, err)
		}
	}
}

func converted(dst draw.Image, src image.Image) image.Image {
	draw.Draw(dst, dst.Bounds(), src, image.Point{}, draw.Src)
	return dst
}

func TestEncodeTakesAnyImage(t *testing.T) {
	scene, part := picturetest.Scene(200, 150), image.Rect(15, 10, 176, 141)
	for _, whole := range []image.Image{
		scene,
		converted(image.NewRGBA(scene.Rect), scene),
		converted(image.NewGray(scene.Rect), scene),
		converted(image.NewNRGBA64(scene.Rect), scene),
		converted(image.NewPaletted(scene.Rect, palette.WebSafe), scene),
		picturetest.Decode(t, encoded(t, scene, jpegType)),
	} {
		img := whole.(interface {
			SubImage(image.Rectangle) image.Image
		}).SubImage(part)
		m, err := Encode(img, media.Rendition{MaxDimension: 100, MaxBytes: media.MaxModelBytes})
		if err != nil || m.MIME != pngType {
			t.Fatalf("%T became %s: %v", img, m.MIME, err)
		}
		mustShow(t, m, img, part)
	}
}

func TestBadFilesAreRefusedWithTheirCode(t *testing.T) {
	photo, shot := encoded(t, picturetest.Scene(64, 64), jpegType), encoded(t, picturetest.Scene(64, 64), pngType)
	claiming := func(marker byte, side uint16) []byte {
		frame := binary.BigEndian.AppendUint32([]byte{0xff, marker, 0, 17, 8}, uint32(side)<<16|uint32(side))
		return bytes.Replace(photo, []byte("\xff\xc0\x00\x11\x08\x00\x40\x00\x40"), frame, 1)
	}
	for name, c := range map[string]struct {
		mime string
		file []byte
		want media.Code
	}{
		"half a JPEG":          {jpegType, photo[:len(photo)-200], media.Corrupt},
		"half a PNG":           {pngType, shot[:len(shot)/2], media.Corrupt},
		"a claim at the limit": {jpegType, claiming(0xc0, 10_000), media.Corrupt},
		"a claim past it":      {jpegType, claiming(0xc0, 10_001), media.TooManyPixels},
		"an endless side":      {pngType, picturetest.PNG(t, image.NewGray(image.Rect(0, 0, maxSide+1, 1))), media.TooManyPixels},
		"arithmetic coding":    {jpegType, claiming(0xc9, 64), media.UnsupportedEncoding},
	} {
		if _, err := Prepare(c.file, c.mime, media.Limits{MaxPixels: 10_000 * 10_000, MaxDimension: 1568}); codeOf(err) != c.want {
			t.Errorf("%s: got %q (%v), want %q", name, codeOf(err), err, c.want)
		}
	}
}

func TestALargeImageIsNeverHeldWhole(t *testing.T) {
	const side = 3000
	img := image.NewGray(image.Rect(0, 0, side, side))
	for _, mime := range bothTypes {
		file := encoded(t, img, mime)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		prepared(t, file, mime, 300)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > side*side/3 {
			t.Errorf("%s took %d bytes", mime, used)
		}
	}
}

func TestTheThumbnailShowsTheUprightPicture(t *testing.T) {
	for _, mime := range []string{jpegType, pngType} {
		// These are sent as they are, turned, and scaled.
		for _, c := range []struct{ orientation, maxDimension int }{{1, 2000}, {6, 2000}, {6, 701}} {
			p := prepared(t, withOrientation(encoded(t, picturetest.Scene(1200, 900), mime), mime, c.orientation), mime, c.maxDimension)
			model := shown(t, *p.Model)
			if got := p.Thumbnail; max(got.Width, got.Height) != 256 || min(got.Width, got.Height) != 192 || len(got.Data) > thumbnailBytes {
				t.Errorf("%s, %+v: the thumbnail is %d by %d, in %d bytes", mime, c, got.Width, got.Height, len(got.Data))
			}
			mustShow(t, *p.Thumbnail, model, model.Bounds())
		}
		if p := prepared(t, encoded(t, picturetest.Scene(256, 90), mime), mime, 2000); !bytes.Equal(p.Thumbnail.Data, p.Model.Data) {
			t.Errorf("a small %s is not its own thumbnail", mime)
		}
	}
}

func TestACopyDoesNotDependOnEarlierImages(t *testing.T) {
	copies := func(file []byte) string {
		return string(prepared(t, file, typeOf(file), 61).Model.Data) + string(prepared(t, file, typeOf(file), 1568).Model.Data)
	}
	for i, file := range samples(t) {
		want := copies(file)
		size := prepared(t, file, typeOf(file), 1568).Facts
		copies(encoded(t, picturetest.Grainy(picturetest.Scene(size.Width, size.Height), 100), typeOf(file)))
		if copies(file) != want {
			t.Errorf("sample %d comes out differently after another image", i)
		}
	}
}

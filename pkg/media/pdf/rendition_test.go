package pdf

import (
	"bytes"
	"image"
	"image/color"
	_ "image/jpeg"
	_ "image/png"
	"slices"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/media"
)

// asked draws a letter page at one pixel a point.
func asked(first, last int) media.Rendition {
	return media.Rendition{Pages: media.Range{First: first, Last: last}, MaxDimension: 792, MaxBytes: 1 << 20}
}

func drawPages(t *testing.T, data []byte, r media.Rendition) []image.Image {
	t.Helper()
	encoded, err := PageImages(data, r)
	if err != nil {
		t.Fatalf("PageImages: %v", err)
	}
	images := make([]image.Image, len(encoded))
	for i, e := range encoded {
		if images[i], _, err = image.Decode(bytes.NewReader(e.Data)); err != nil {
			t.Fatal(err)
		}
		if size := images[i].Bounds().Size(); size != image.Pt(e.Width, e.Height) || max(size.X, size.Y) > r.MaxDimension {
			t.Errorf("an image of %v is described as %dx%d, and the limit is %d", size, e.Width, e.Height, r.MaxDimension)
		}
	}
	return images
}

func hasInk(img image.Image, area image.Rectangle) bool {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if color.GrayModel.Convert(img.At(x, y)).(color.Gray).Y < 128 {
				return true
			}
		}
	}
	return false
}

func hasBanner(img image.Image) bool {
	r, _, b, _ := img.At(1, 1).RGBA()
	return r > b+0x4000
}

func TestPageImagesAreThePagesAskedFor(t *testing.T) {
	var contents []string
	for n := range 5 {
		contents = append(contents, show(100*n+10, 700, "MMM"))
	}
	images := drawPages(t, pagesOf(contents...).bytes(), asked(2, 9))
	if len(images) != 4 {
		t.Fatalf("got %d images, want pages 2-5", len(images))
	}
	for i, img := range images {
		for n := range 5 {
			if got := hasInk(img, image.Rect(100*n, 70, 100*n+100, 100)); got != (n == i+1) {
				t.Errorf("image %d has page %d's mark: %v", i, n+1, got)
			}
		}
	}
}

func TestPageImagesShowFormValues(t *testing.T) {
	img := drawPages(t, filledForm().bytes(), asked(1, 1))[0]
	if !hasInk(img, image.Rect(123, 82, 170, 94)) || !hasInk(img, image.Rect(175, 115, 181, 121)) {
		t.Error("the name or the tick was not drawn")
	}
}

func TestPageImagesSayWhatTheyLack(t *testing.T) {
	rotated := pagesOf(say("Tokyo") + tokyo)
	rotated.page = "/Rotate 90"
	for name, c := range map[string]struct {
		fixture
		banner bool
	}{
		"text":                      {pagesOf(say("One")), false},
		"a scan":                    {pagesOf(scanned), false},
		"a scan with hidden text":   {pagesOf(scanned + "72 607 72 2 re f 3 Tr " + tokyo), false},
		"nothing":                   {pagesOf(""), true},
		"a missing font":            {pagesOf(say("Tokyo") + tokyo), true},
		"a missing font, turned 90": {rotated, true},
	} {
		if got := hasBanner(drawPages(t, c.bytes(), asked(1, 1))[0]); got != c.banner {
			t.Errorf("%s: banner is %v", name, got)
		}
	}
}

func TestSubset(t *testing.T) {
	three := pagesOf(say("One"), say("Two"), say("Three")).bytes()
	for name, c := range map[string]struct {
		data []byte
		r    media.Rendition
		want string
	}{
		"some pages":             {three, asked(2, 7), "--- Page 1 ---\nTwo\n\n--- Page 2 ---\nThree\n"},
		"junk before the header": {append([]byte("junk\n"), three...), asked(1, 1), "--- Page 1 ---\nOne\n"},
		"an owner's password":    {encrypted(""), asked(1, 1), "--- Page 1 ---\nRestricted\n"},
		"a filled form":          {filledForm().bytes(), asked(1, 1), "--- Page 1 ---\nName:\tWolfram\n"},
	} {
		t.Run(name, func(t *testing.T) {
			subset, err := Subset(c.data, c.r)
			if err != nil {
				t.Fatal(err)
			}
			got := mustPrepare(t, subset)
			if !strings.HasPrefix(string(got.Text), c.want) || got.Facts.Pages != strings.Count(c.want, "--- Page") || got.Facts.Encrypted || got.Facts.Malformed {
				t.Errorf("got %+v with text %q, want a sound PDF that starts %q", got.Facts, got.Text, c.want)
			}
		})
	}
}

func TestRenditionRefusals(t *testing.T) {
	data := pagesOf(slices.Repeat([]string{say("Page")}, 21)...).bytes()
	_, err := PageImages(data, asked(1, 21))
	wantRefusal(t, err, media.TooLarge, "at most 20 pages")
	_, err = PageImages(data, asked(22, 23))
	wantRefusal(t, err, media.OutOfRange, "pages 1-21")
	_, err = PageImages(encrypted("secret"), asked(1, 1))
	wantRefusal(t, err, media.PasswordProtected, "password")
	_, err = Subset(data, media.Rendition{Pages: media.Range{First: 1, Last: 2}, MaxBytes: 100})
	wantRefusal(t, err, media.TooLarge, "limit is 100 bytes")
}

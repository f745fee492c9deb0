package colour

import (
	"image"
	"image/color"
	"testing"

	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
)

func TestRecodingKeepsEveryColour(t *testing.T) {
	random := picturetest.Random()
	for _, matrix := range []int{1, BT601, 7, 8, 9, MatrixFor(12)} {
		for _, c := range []Coding{{matrix, true}, {matrix, false}} {
			toRGB, _ := c.ToRGB(8)
			for compared := 0; compared < 200; {
				img := image.NewYCbCr(image.Rect(0, 0, 1, 1), image.YCbCrSubsampleRatio420)
				img.Y[0], img.Cb[0], img.Cr[0] = byte(random.Int()), byte(random.Int()), byte(random.Int())
				want := make([]byte, 4)
				if toRGB(want, img.Y, img.Cb, img.Cr); min(want[0], want[1], want[2]) == 0 || max(want[0], want[1], want[2]) == 255 {
					continue // These samples may stand for no colour.
				}
				c.Recode(img)
				r, g, b := color.YCbCrToRGB(img.Y[0], img.Cb[0], img.Cr[0])
				if got := []byte{r, g, b, 0xff}; picturetest.Furthest(got, want) > 2 {
					t.Fatalf("%+v: got %v, want %v", c, got, want)
				}
				compared++
			}
		}
	}
}

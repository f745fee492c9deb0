package picture

import (
	"image"
	"image/color"
	"image/draw"
	"testing"
)

func TestTheGroundIsWhiteUnlessThatHidesThePicture(t *testing.T) {
	type patch struct {
		image.Rectangle
		color.NRGBA
	}
	lettering := func(from, to, top int, ink color.NRGBA) (strokes []patch) {
		for x := from; x < to; x += 6 {
			strokes = append(strokes, patch{image.Rect(x, top, x+2, top+9), ink})
		}
		return strokes
	}
	snow, black, red := color.NRGBA{255, 255, 255, 255}, color.NRGBA{0, 0, 0, 255}, color.NRGBA{220, 0, 0, 255}
	window := []patch{{image.Rect(20, 20, 280, 980), color.NRGBA{0, 0, 0, 70}}, {image.Rect(30, 30, 270, 970), snow}}
	for name, c := range map[string]struct {
		patches []patch
		ground  uint8
	}{
		"nothing":                    {nil, white},
		"black lettering":            {lettering(10, 290, 500, black), white},
		"white lettering":            {lettering(10, 290, 500, snow), dark},
		"pale, translucent":          {lettering(10, 290, 500, color.NRGBA{230, 230, 230, 128}), dark},
		"a hairline between samples": {[]patch{{image.Rect(10, 501, 290, 502), snow}}, dark},
		"a red mark and a white name": {
			append(lettering(80, 290, 500, snow), patch{image.Rect(10, 480, 60, 530), red}), dark},
		"more charcoal than white": {append(lettering(10, 200, 500, color.NRGBA{51, 51, 51, 255}), lettering(210, 290, 500, snow)...), white},
		"a window with a shadow":   {append(window, lettering(40, 260, 500, black)...), white},
		"a page with a thin rim":   {append([]patch{{image.Rect(1, 1, 299, 999), snow}}, lettering(40, 260, 500, black)...), white},
	} {
		img := image.NewNRGBA(image.Rect(0, 0, 300, 1000))
		for _, p := range c.patches {
			draw.Draw(img, p.Rectangle, image.NewUniform(p.NRGBA), image.Point{}, draw.Src)
		}
		want := image.NewRGBA(img.Rect)
		draw.Draw(want, want.Rect, image.NewUniform(color.Gray{c.ground}), image.Point{}, draw.Src)
		draw.Draw(want, want.Rect, img, image.Point{}, draw.Over)
		t.Run(name, func(t *testing.T) {
			mustShow(t, *prepared(t, encoded(t, img, pngType), pngType, 1000).Model, want, want.Rect)
		})
	}
}

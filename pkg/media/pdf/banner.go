package pdf

import (
	"image"
	"image/color"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// flagGaps adds a banner to a page whose picture would mislead. PDFium draws
// nothing, and reports nothing, for an image that it cannot decode or a letter
// that neither the file's fonts nor its own have. Letters holds the places of
// some letters that its own fonts lack.
func flagGaps(page *image.RGBA, letters []image.Rectangle) *image.RGBA {
	missing := 0
	for _, letter := range letters {
		if isPlain(page, letter) {
			missing++
		}
	}
	switch {
	case missing > 0 && 4*missing >= len(letters):
		return withBanner(page, "Some text is missing from this picture: the PDF lacks its font. Read the page as text.")
	case isPlain(page, page.Rect):
		return withBanner(page, "This page is blank, or what is on it could not be drawn.")
	}
	return page
}

// isPlain reports whether an area is all one colour.
func isPlain(img *image.RGBA, area image.Rectangle) bool {
	area = area.Intersect(img.Rect)
	first := img.RGBAAt(area.Min.X, area.Min.Y)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if img.RGBAAt(x, y) != first {
				return false
			}
		}
	}
	return !area.Empty()
}

// withBanner writes a line above a page, across its whole width.
func withBanner(page *image.RGBA, message string) *image.RGBA {
	face := basicfont.Face7x13
	strip := image.NewRGBA(image.Rect(0, 0, face.Advance*(len(message)+2), 2*face.Height))
	draw.Draw(strip, strip.Rect, image.NewUniform(color.RGBA{R: 255, G: 235, B: 130, A: 255}), image.Point{}, draw.Src)
	pen := font.Drawer{Dst: strip, Src: image.Black, Face: face, Dot: fixed.P(face.Advance, face.Height/2+face.Ascent)}
	pen.DrawString(message)

	width := page.Rect.Dx()
	height := max(strip.Rect.Dy()*width/strip.Rect.Dx(), 1)
	flagged := image.NewRGBA(image.Rect(0, 0, width, height+page.Rect.Dy()))
	draw.BiLinear.Scale(flagged, image.Rect(0, 0, width, height), strip, strip.Rect, draw.Src, nil)
	draw.Draw(flagged, page.Rect.Add(image.Pt(0, height)), page, image.Point{}, draw.Src)
	return flagged
}

package pdf

import (
	"image"
	"slices"
	"strings"
	"unicode"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/pdf/internal/layout"
)

// Grey draws a page for OCR, so that its long edge has so many pixels.
func Grey(data []byte, number, edge int) (*image.Gray, error) {
	doc, _, err := openPages(data, media.Range{First: number, Last: number})
	if err != nil {
		return nil, err
	}
	defer doc.Close()
	page, err := drawPage(doc, number, edge)
	if err != nil {
		return nil, err
	}
	grey := image.NewGray(page.Rect)
	for i := range grey.Pix {
		rgb := page.Pix[4*i:][:3]
		grey.Pix[i] = uint8((77*int(rgb[0]) + 150*int(rgb[1]) + 29*int(rgb[2])) >> 8)
	}
	return grey, nil
}

// Word is a word that OCR found, placed in the pixels of its picture.
type Word struct {
	Text                        string
	Left, Right, Baseline, Size float64
}

// Arrange puts recognised words in reading order, as a page's own glyphs are:
// columns one after another, and tables row by row. Each line's words come from
// left to right.
func Arrange(words []Word, picture image.Point) string {
	var page layout.Page
	for _, w := range words {
		letters := []rune(w.Text)
		if slices.ContainsFunc(letters, func(r rune) bool { return unicode.In(r, unicode.Arabic, unicode.Hebrew) && unicode.IsLetter(r) }) {
			slices.Reverse(letters) // as they stand on the page
		}
		width := (w.Right - w.Left) / float64(len(letters))
		for i, letter := range letters {
			page.Add(layout.Glyph{Text: string(letter), X: w.Left + float64(i)*width, Y: float64(picture.Y) - w.Baseline, DX: 1, Width: width, Size: w.Size})
		}
		if !unicode.In(letters[len(letters)-1], unicode.Han, unicode.Hiragana, unicode.Katakana) {
			page.Add(layout.Glyph{Text: " "})
		}
	}
	reading := page.Read(layout.Drawing{Paper: layout.Box{MaxX: float64(picture.X), MaxY: float64(picture.Y)}})
	return string(appendContent(nil, strings.TrimSpace(reading.Text)))
}

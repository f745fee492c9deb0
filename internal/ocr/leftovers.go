package ocr

import (
	"context"
	"image"
	"image/draw"

	"github.com/attache/attache/pkg/media/lettering"
)

// readLeftovers erases the given lines from the picture, in place, and reads what is left.
// When Tesseract looks for a page's layout, it skips buttons and lone table cells.
func (t *Tesseract) readLeftovers(ctx context.Context, sheet *image.Gray, lines []line) ([]line, error) {
	const fringe, margin = 3, 12
	for _, l := range lines {
		for _, w := range l.words {
			draw.Draw(sheet, w.box.Inset(-fringe), image.White, image.Point{}, draw.Src)
		}
	}
	// Tesseract's time grows with the area, so it gets only the rows that have letters.
	wanted := make([]bool, sheet.Rect.Dy())
	for _, letter := range lettering.Letters(sheet) {
		for y := max(letter.Min.Y-margin, 0); y < min(letter.Max.Y+margin, len(wanted)); y++ {
			wanted[y] = true
		}
	}
	var rows []int
	kept := &image.Gray{Stride: sheet.Stride}
	for y := range wanted {
		if wanted[y] {
			rows, kept.Pix = append(rows, y), append(kept.Pix, sheet.Pix[y*sheet.Stride:][:sheet.Stride]...)
		}
	}
	if len(rows) == 0 {
		return nil, nil
	}
	kept.Rect = image.Rect(0, 0, sheet.Stride, len(rows))
	labels, err := t.run(ctx, kept, asLabels)
	for i, l := range labels {
		labels[i].baseline = float64(rows[min(max(int(l.baseline), 0), len(rows)-1)])
	}
	return labels, err
}

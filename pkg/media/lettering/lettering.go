// Package lettering gets a picture ready for OCR, which expects level black
// letters of a usual size on white. It is what copes with dark mode, shadows,
// small interface text and a camera that was not held straight.
package lettering

import (
	"image"
	"math"
)

const (
	// firstSide is the short side of a page at about 200 dpi.
	firstSide = 1700
	// wantedSize is the usual letter's height in the result, in pixels. Smaller
	// ones are misread, and larger ones only cost time.
	wantedSize = 14
	// If the letters are smaller than sharpSize, the picture is rendered again at a higher
	// resolution. If it has no more detail, its letters read best when scaled to coarseSize.
	sharpSize, coarseSize = 10, 18
	// MaxPixels bounds the pictures that this package takes and makes.
	MaxPixels = 48_000_000
	// maxWidth is well within what Tesseract takes.
	maxWidth = 16_000
)

// Source draws a picture so that its short side has about side pixels, or fewer. It reports
// whether it could be drawn sharper.
type Source func(side int) (img *image.Gray, hasMore bool, err error)

// Clean returns a picture's lettering, or nil if nothing in it could be a letter.
// Its lines run across, but may be upside down.
func Clean(draw Source) (*image.Gray, error) {
	img, hasMore, err := draw(firstSide)
	if err != nil {
		return nil, err
	}
	sheet, letters := separate(img)
	if size := usualSize(letters); size > 0 && size < sharpSize && hasMore {
		if img, _, err = draw(firstSide * wantedSize / max(size, wantedSize/3)); err != nil {
			return nil, err
		}
		sheet, letters = separate(img)
	}
	if len(letters) > 0 && runsDown(letters) {
		sheet, letters = separate(Turn(img))
	}
	if len(letters) == 0 {
		return nil, nil
	}
	angle := slant(letters)
	bounds := turnedSize(sheet.Rect.Size(), angle)
	scale := min(scaleFor(usualHeight(letters)), math.Sqrt(MaxPixels/(bounds.x*bounds.y)), maxWidth/bounds.x)
	return straighten(sheet, angle, scale), nil
}

// scaleFor is the scale for letters of some height.
func scaleFor(height int) float64 {
	scale := wantedSize / float64(height)
	switch {
	case height < sharpSize:
		return min(coarseSize/float64(height), 4)
	case scale > 0.8 && scale < 1.2:
		return 1
	}
	return max(scale, 0.5)
}

// separate takes the ink off its ground, and finds the letters in it.
func separate(img *image.Gray) (*image.Gray, []image.Rectangle) {
	const usualStroke, strokeInLetters = 56, 2
	sheet := ink(img, usualStroke)
	letters := findLetters(sheet)
	if longest := strokeInLetters * largeSize(letters); longest > usualStroke*3/2 {
		sheet = ink(img, longest)
		letters = findLetters(sheet)
	}
	return sheet, letters
}

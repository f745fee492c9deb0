package ocr

import (
	"bytes"
	"context"
	"image"
	"slices"
	"strings"

	"github.com/attache/attache/pkg/media/lettering"
)

// Read returns the text of a picture, or "" if it has no legible words. The picture is one
// that lettering.Clean made. Read calls picture only when a slot is free, and may overwrite
// its pixels.
func (t *Tesseract) Read(ctx context.Context, picture func() (*image.Gray, error)) (string, error) {
	select {
	case t.slots <- struct{}{}:
		defer func() { <-t.slots }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	sheet, err := picture()
	if sheet == nil {
		return "", err
	}
	var text strings.Builder
	for _, band := range bands(sheet) {
		part, err := t.readBand(ctx, band)
		if err != nil {
			return "", err
		}
		text.WriteString(part)
	}
	return text.String(), nil
}

// bands cuts a very tall picture, such as a screenshot of a whole web page, into bands that
// Tesseract can take. It cuts at the whitest rows.
func bands(sheet *image.Gray) (all []*image.Gray) {
	const tallest, leeway = 8000, 1000
	cut := func(from, to int) *image.Gray {
		return &image.Gray{Pix: sheet.Pix[from*sheet.Stride:], Stride: sheet.Stride, Rect: image.Rect(0, 0, sheet.Stride, to-from)}
	}
	whiteness := func(y int) int { return bytes.Count(sheet.Pix[y*sheet.Stride:][:sheet.Stride], []byte{255}) }
	top := 0
	for sheet.Rect.Dy()-top > tallest+leeway {
		bottom := top + tallest
		for y := bottom - leeway; y < top+tallest; y++ {
			if whiteness(y) > whiteness(bottom) {
				bottom = y
			}
		}
		all, top = append(all, cut(top, bottom)), bottom
	}
	return append(all, cut(top, sheet.Rect.Dy()))
}

// illegible follows a text of which much was left out as noise.
const illegible = "[OCR could not make out some other marks, which may be text.]\n"

func (t *Tesseract) readBand(ctx context.Context, sheet *image.Gray) (string, error) {
	sheet, found, err := t.readUpright(ctx, sheet)
	if err != nil {
		return "", err
	}
	lines := withoutNoise(found)
	labels, err := t.readLeftovers(ctx, sheet, lines)
	if err != nil {
		return "", err
	}
	if readsWell(found) && len(lines) > 0 {
		lines = append(lines, slices.DeleteFunc(labels, func(l line) bool { return !l.isLabel() })...)
	} else {
		lines = append(lines, withoutNoise(labels)...)
	}
	text := write(lines, sheet.Rect.Size())
	_, kept := tally(sure, lines...)
	if _, all := tally(sure, found...); kept > 0 && 10*kept < 9*all {
		text += illegible
	}
	return text, nil
}

// readUpright turns a picture until it reads well, or else finds how it reads best.
func (t *Tesseract) readUpright(ctx context.Context, sheet *image.Gray) (best *image.Gray, bestLines []line, _ error) {
	most, hasVertical := -1, false
	for _, quarters := range []int{0, 2, 1, 2} {
		if quarters == 1 && !hasVertical {
			break
		}
		for range quarters {
			sheet = lettering.Turn(sheet)
		}
		lines, err := t.run(ctx, sheet, asPage)
		if err != nil {
			return nil, nil, err
		}
		confident, all := score(lines)
		if confident > most {
			best, bestLines, most = sheet, lines, confident
		}
		if all == 0 || readsWell(lines) {
			break
		}
		hasVertical = hasVertical || slices.ContainsFunc(lines, func(l line) bool { return l.vertical && l.isPlainlyText() })
	}
	return best, bestLines, nil
}

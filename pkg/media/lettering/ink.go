package lettering

import (
	"image"
	"slices"
)

// grid holds one value for each square cell of a picture.
type grid struct {
	*image.Gray
	cell int
}

func newGrid(size image.Point, cell int) grid {
	return grid{image.NewGray(image.Rect(0, 0, (size.X+cell-1)/cell, (size.Y+cell-1)/cell)), cell}
}

// row returns the row that is nearest to y.
func row(img *image.Gray, y int) []uint8 {
	y = min(max(y, 0), img.Rect.Dy()-1)
	return img.Pix[y*img.Stride:][:img.Rect.Dx()]
}

// ink draws in black on white whatever differs from its ground, whether darker or lighter. A
// horizontal stroke of longest pixels or more is taken for ground.
func ink(img *image.Gray, longest int) *image.Gray {
	// Most pixels are ground, so the median step between two is noise.
	var values, steps histogram
	for y := 0; y < img.Rect.Dy(); y += 3 {
		pixels := row(img, y)
		for x, v := range pixels {
			values[v]++
			steps[distance(int(v), int(pixels[max(x-3, 0)]))]++
		}
	}
	const leastNoise, leastContrast = 4, 48
	noise := min(leastNoise+2*steps.quantile(0.5), 80)

	sheet := groundOf(img, longest, noise*3/2+2, uint8(values.quantile(0.5)))
	var contrasts histogram
	for y := range sheet.Rect.Dy() {
		pixels := row(sheet, y)
		for x, v := range row(img, y) {
			pixels[x] = uint8(distance(int(v), int(pixels[x])))
			contrasts[pixels[x]]++
		}
	}
	// Faint text is made as black as the rest, but not what shows through the paper.
	faintest := max(leastContrast, 3*noise, contrasts.quantile(0.999)/3)
	peaks := peaksOf(sheet, longest/4)
	for y := range sheet.Rect.Dy() {
		pixels := row(sheet, y)
		for i, peak := range row(peaks.Gray, y/peaks.cell) {
			gain := 255 << 8 / (max(int(peak), faintest) - noise)
			part := pixels[i*peaks.cell : min((i+1)*peaks.cell, len(pixels))]
			for x, d := range part {
				part[x] = uint8(255 - min(max(int(d)-noise, 0)*gain>>8, 255))
			}
		}
	}
	return sheet
}

type histogram [256]int

func (h *histogram) quantile(share float64) int {
	total := 0
	for _, n := range h {
		total += n
	}
	left := int(share * float64(total))
	for value, n := range h {
		if left -= n; left < 0 {
			return value
		}
	}
	return 0
}

// peaksOf is the largest value in each cell and those next to it.
func peaksOf(img *image.Gray, cell int) grid {
	own, peaks := newGrid(img.Rect.Size(), cell), newGrid(img.Rect.Size(), cell)
	for y := range img.Rect.Dy() {
		pixels, cells := row(img, y), row(own.Gray, y/cell)
		for i := range cells {
			cells[i] = max(cells[i], slices.Max(pixels[i*cell:min((i+1)*cell, len(pixels))]))
		}
	}
	for y := range own.Rect.Dy() {
		cells := row(peaks.Gray, y)
		for x := range cells {
			for near := y - 1; near <= y+1; near++ {
				cells[x] = max(cells[x], slices.Max(row(own.Gray, near)[max(x-1, 0):min(x+2, len(cells))]))
			}
		}
	}
	return peaks
}

package object

import (
	"cmp"
	"slices"
)

// undoPredictor restores, in place, bytes that were stored as differences from
// their neighbours. It reports false for parameters that it does not know.
func undoPredictor(data []byte, parameters Value) (_ []byte, known bool) {
	const none, tiff, firstPNG, mostColours = 1, 2, 10, 32
	number := func(key string, usual int) int { return cmp.Or(parameters.Key(key).Int(), usual) }
	predictor, colours, bits, columns := number("Predictor", none), number("Colors", 1), number("BitsPerComponent", 8), number("Columns", 1)
	if predictor == none {
		return data, true
	}
	if colours < 1 || colours > mostColours || bits < 1 || bits > 16 || columns < 1 {
		return nil, false
	}
	pixelBytes, rowBytes := (colours*bits+7)/8, (colours*bits*columns+7)/8
	switch {
	case predictor >= firstPNG:
		return undoPNG(data, pixelBytes, rowBytes), true
	case predictor != tiff || bits != 8:
		return nil, false
	}
	for row := range slices.Chunk(data, rowBytes) {
		for i := pixelBytes; i < len(row); i++ {
			row[i] += row[i-pixelBytes]
		}
	}
	return data, true
}

// undoPNG reads rows that each start with the number of their filter.
func undoPNG(data []byte, pixelBytes, rowBytes int) []byte {
	const sub, up, average, paeth = 1, 2, 3, 4
	at := func(row []byte, i int) int {
		if i < 0 || i >= len(row) {
			return 0
		}
		return int(row[i])
	}
	var rowAbove []byte
	plain := data[:0]
	for stored := range slices.Chunk(data, 1+rowBytes) {
		filter, start := stored[0], len(plain)
		plain = append(plain, stored[1:]...)
		row := plain[start:]
		for i := range row {
			switch left, above := at(row, i-pixelBytes), at(rowAbove, i); filter {
			case sub:
				row[i] += byte(left)
			case up:
				row[i] += byte(above)
			case average:
				row[i] += byte((left + above) / 2)
			case paeth:
				row[i] += byte(paethGuess(left, above, at(rowAbove, i-pixelBytes)))
			}
		}
		rowAbove = row
	}
	return plain
}

// paethGuess returns the neighbour that is nearest to left + above - corner.
func paethGuess(left, above, corner int) int {
	distance := func(n int) int { return max(left+above-corner-n, n+corner-left-above) }
	return slices.MinFunc([]int{left, above, corner}, func(a, b int) int { return distance(a) - distance(b) })
}

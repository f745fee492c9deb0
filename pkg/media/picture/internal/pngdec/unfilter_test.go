package pngdec

import (
	"bytes"
	"testing"

	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
	"github.com/attache/attache/pkg/media/picture/internal/plane"
)

func TestUnfilterMatchesItsTwin(t *testing.T) {
	picturetest.NeedKernels(t)
	r := picturetest.Random()
	for i := range 200 {
		width, pixelBytes := 1+r.IntN(150), 1+i%4
		got, want := newStrip(width, pixelBytes), newStrip(width, pixelBytes)
		for range 2 { // The second time, the strip holds what the first left behind.
			for y := range plane.Tile {
				row := picturetest.Noise(r, got.rowBytes)
				for x := range row {
					row[x] >>= i / 4 % 2 * 6 // Small differences make ties.
				}
				filter := byte(min(y, 1) * r.IntN(filterPaeth+1))
				got.filters[y], want.filters[y] = filter, filter
				copy(got.row(y), row)
				copy(want.row(y), row)
			}
			unfilter(got, plane.Tile-1)
			unfilterGo(want, plane.Tile-1)
			for y := range plane.Tile {
				if !bytes.Equal(got.row(y), want.row(y)) {
					t.Fatalf("%d pixels of %d bytes: row %d, with filter %d, differs", width, pixelBytes, y, got.filters[y])
				}
			}
		}
	}
}

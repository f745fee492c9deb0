package pngdec

import (
	"bytes"
	"compress/zlib"
	"testing"

	"github.com/attache/attache/pkg/media/picture/internal/inflate"
	"github.com/attache/attache/pkg/media/picture/internal/picturetest"
)

func TestBothKernelsMatchTheirTwin(t *testing.T) {
	picturetest.NeedKernels(t)
	kernel := unfilterRow
	defer func() { unfilterRow = kernel }()
	r := picturetest.Random()
	for i := range 400 {
		const height = 70
		pixelBytes := []int{1, 2, 3, 4, 6, 8}[i%6]
		rowBytes := pixelBytes * (1 + r.IntN(150))
		// Sparse residuals make rows repeat, and small ones make ties.
		sparse, shift := 1<<r.IntN(10), r.IntN(2)*6
		var packed bytes.Buffer
		w, _ := zlib.NewWriterLevel(&packed, zlib.NoCompression)
		for range height {
			row := picturetest.Noise(r, 1+rowBytes)
			for x := range row {
				if row[x] = byte(int8(row[x]) >> shift); r.IntN(sparse) > 0 {
					row[x] = 0
				}
			}
			row[0] = byte(r.IntN(filterPaeth + 1))
			_, _ = w.Write(row)
		}
		_ = w.Close()

		decoded := func(unfilter func(filteredRows, int, func([]byte)) error) (rows []byte) {
			z, err := inflate.NewReader(bytes.NewReader(packed.Bytes()))
			if err == nil {
				err = unfilter(filteredRows{z, rowBytes, pixelBytes}, height, func(row []byte) { rows = append(rows, row...) })
			}
			if err != nil {
				t.Fatal(err)
			}
			return rows
		}
		unfilterRow = unfilterRowGo
		want := decoded(filteredRows.unfilterEach)
		unfilterRow = kernel
		if byRows, byStrips := bytes.Equal(decoded(filteredRows.unfilterEach), want), bytes.Equal(decoded(filteredRows.unfilterStrips), want); !byRows || !byStrips {
			t.Fatalf("rows of %d bytes, %d to a pixel: right by rows: %t, by strips: %t", rowBytes, pixelBytes, byRows, byStrips)
		}
	}
}

package object

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"
)

// The pixels of a PNG are a stream with a predictor. Its encoder picks a filter
// for each row, and for this picture it uses all five.
func TestPredictorGivesThePixelsOfAPNG(t *testing.T) {
	const side = 64
	picture, random := image.NewNRGBA(image.Rect(0, 0, side, side)), rand.New(rand.NewPCG(1, 2))
	for i := range picture.Pix {
		x, y := i/4%side, i/4/side
		picture.Pix[i] = byte([]int{random.IntN(2), 9*x + random.IntN(2)*y, x * x * x, x + y + random.IntN(30), (x / 4) * (y / 2) * 37}[y/8%5])
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	_, packed, _ := bytes.Cut(file.Bytes(), []byte("IDAT"))
	entries := fmt.Sprintf("<< /Filter /FlateDecode /DecodeParms << /Predictor 15 /Colors 4 /Columns %d >> >>", side)
	if got, err := (Value{Token: Token(entries), stream: packed}).Decode(1 << 20); err != nil || !bytes.Equal(got, picture.Pix) {
		t.Errorf("got %d bytes that differ, and error %v", len(got), err)
	}
	rows, _ := inflate(&bytes.Buffer{}, packed, 1<<20)
	filters := map[byte]bool{}
	for i := 0; i < len(rows); i += 1 + 4*side {
		filters[rows[i]] = true
	}
	if len(filters) != 5 {
		t.Errorf("the picture tests only the filters %v", filters)
	}
}

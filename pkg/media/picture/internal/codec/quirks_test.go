package codec_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"slices"
	"testing"

	"github.com/attache/attache/pkg/media/picture/internal/codec"
	"github.com/attache/attache/pkg/media/picture/internal/colour"
)

// The files here are ones that no ordinary tool writes on request.

const turnedRight = "MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"

func jpegSegment(marker byte, body string) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(body)+2)), body...)
}

func pngChunk(name, body string) []byte {
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), name+body...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}

// with inserts bytes at an offset, which counts from the end if it is negative.
func (f fixture) with(at int, parts ...[]byte) fixture {
	if at < 0 {
		at += len(f.data)
	}
	f.data = slices.Concat(f.data[:at], slices.Concat(parts...), f.data[at:])
	return f
}

func TestOrientationIsFoundInEveryFormat(t *testing.T) {
	webp := load(t, "same/alpha-lossy.webp")
	webp = webp.with(len(webp.data), []byte("EXIF\x1a\x00\x00\x00"+turnedRight))
	binary.LittleEndian.PutUint32(webp.data[4:], uint32(len(webp.data)-8))
	for _, f := range []fixture{
		load(t, "same/colour-rgb.jpeg").with(2, jpegSegment(0xe1, "XMP first"), []byte("stray"), jpegSegment(0xe1, "Exif\x00\x00"+turnedRight)),
		load(t, "cards/colour.png").with(-12, pngChunk("eXIf", turnedRight)),
		webp,
	} {
		if header, err := codec.Probe(f.data, f.mime); err != nil || header.Orientation != 6 {
			t.Errorf("%s: got orientation %d, %v", f.name, header.Orientation, err)
		}
	}
}

func TestProfilesAreFoundAndMatched(t *testing.T) {
	p3 := string(colour.Profile(12, 13))
	grey := p3[:16] + "GRAY" + p3[20:]
	part := func(numbers, data string) []byte { return jpegSegment(0xe2, "ICC_PROFILE\x00"+numbers+data) }
	photo := load(t, "same/colour-rgb.jpeg")
	for name, c := range map[string]struct {
		file fixture
		want string
	}{
		"parts out of order":       {photo.with(2, part("\x02\x02", p3[100:]), part("\x01\x02", p3[:100])), p3},
		"grey on a colour picture": {photo.with(2, part("\x01\x01", grey)), ""},
		"code points in a PNG":     {load(t, "cards/colour.png").with(33, pngChunk("cICP", "\x0c\x0d\x00\x01")), p3},
		"a damaged one in a PNG":   {load(t, "cards/colour.png").with(33, pngChunk("iCCP", "P3\x00\x00rubbish")), ""},
	} {
		if header, err := codec.Probe(c.file.data, c.file.mime); err != nil || string(header.ICC) != c.want {
			t.Errorf("%s: got %d bytes, %v; want %d", name, len(header.ICC), err, len(c.want))
		}
	}
}

func TestJPEGWithoutItsTablesOrItsEnd(t *testing.T) {
	card := shown(t, load(t, "cards/colour.png"))
	var whole bytes.Buffer
	if err := jpeg.Encode(&whole, card, &jpeg.Options{Quality: 95}); err != nil {
		t.Fatal(err)
	}
	data := whole.Bytes()
	tables, scan := bytes.Index(data, []byte{0xff, 0xc4}), bytes.Index(data, []byte{0xff, 0xda})
	for name, data := range map[string][]byte{"no tables": slices.Concat(data[:tables], data[scan:]), "no end": data[:len(data)-2]} {
		wantAlike(t, name, shown(t, fixture{name, "image/jpeg", data}), card)
	}
}

func TestAFirstFrameKeepsItsPlaceOnTheCanvas(t *testing.T) {
	red := color.NRGBA{R: 0xff, A: 0xff}
	var out bytes.Buffer
	frame := image.NewPaletted(image.Rect(4, 2, 6, 4), color.Palette{red})
	if err := gif.EncodeAll(&out, &gif.GIF{Image: []*image.Paletted{frame}, Delay: []int{0}, Config: image.Config{Width: 9, Height: 7}}); err != nil {
		t.Fatal(err)
	}
	small := slices.Concat(out.Bytes()[:6], []byte{1, 0, 1, 0}, out.Bytes()[10:])
	webp := load(t, "same/alpha-2frames.webp")
	webp.data[24], webp.data[27] = 59, 39                                          // the canvas
	copy(webp.data[bytes.Index(webp.data, []byte("ANMF"))+8:], "\x02\x00\x00\x01") // the frame, in pairs of pixels

	for _, c := range []struct {
		fixture
		size image.Point
	}{
		{fixture{"GIF", "image/gif", out.Bytes()}, image.Pt(9, 7)},
		{fixture{"GIF with too small a canvas", "image/gif", small}, image.Pt(6, 4)},
		{webp, image.Pt(60, 40)},
	} {
		got := shown(t, c.fixture)
		if got.Rect.Max != c.size || got.NRGBAAt(3, 2).A+got.NRGBAAt(4, 1).A != 0 || distance(got.At(4, 2), red) > 64 {
			t.Errorf("%s: is %v, with %v beside %v", c.name, got.Rect, got.At(4, 2), got.At(3, 2))
		}
	}
}

func TestWhatPhonesAppendToAPhotoIsIgnored(t *testing.T) {
	photo := load(t, "same/colour-420.heic")
	motion := photo.with(len(photo.data), load(t, "same/colour-gbr-2frames.heic").data, []byte("\x7f\x00\x00\x00 a trailer"))
	if header, err := codec.Probe(motion.data, motion.mime); err != nil || header.Warnings != nil {
		t.Errorf("got %v, %v", header.Warnings, err)
	}
	wantAlike(t, "a motion photo", shown(t, motion), shown(t, photo))
}

// bitmap is three pixels wide. Its tables are a palette or masks.
func bitmap(height int32, depth, compression byte, tables, pixels string) fixture {
	header := make([]byte, 54)
	copy(header, "BM")
	header[10], header[14], header[18], header[26], header[28], header[30] = byte(54+len(tables)), 40, 3, 1, depth, compression
	binary.LittleEndian.PutUint32(header[22:], uint32(height))
	return fixture{mime: "image/bmp", data: append(header, tables+pixels...)}
}

// strip is a TIFF of one strip, whose fields are pairs of a tag and a value.
func strip(pixels string, fields ...uint16) fixture {
	le := binary.LittleEndian
	fields = append(fields, 256, 3, 273, 8, 279, uint16(len(pixels)))
	data := append(le.AppendUint32([]byte("II*\x00"), uint32(8+len(pixels))), pixels...)
	data = le.AppendUint16(data, uint16(len(fields)/2))
	for field := range slices.Chunk(fields, 2) {
		data = le.AppendUint32(append(le.AppendUint16(data, field[0]), 3, 0, 1, 0, 0, 0), uint32(field[1]))
	}
	return fixture{mime: "image/tiff", data: le.AppendUint32(data, 0)}
}

func TestSmallFilesPixelByPixel(t *testing.T) {
	const krgb = "\x00\x00\x00\x00\x00\x00\xff\x00\x00\xff\x00\x00\xff\x00\x00\x00"
	const height, depth, compression, photometric, samples, extra = 257, 258, 259, 262, 277, 338
	colours := map[rune]color.NRGBA{
		'k': {0, 0, 0, 255}, 'r': {255, 0, 0, 255}, 'g': {0, 255, 0, 255}, 'b': {0, 0, 255, 255}, 'w': {255, 255, 255, 255}, '.': {},
		'C': {0, 174, 239, 255}, 'K': {35, 31, 32, 255}, // as design programs show these inks
	}
	for name, c := range map[string]struct {
		file fixture
		want string
	}{
		"BMP, 2 bits, top down":         {bitmap(-2, 2, 0, krgb, "\x6c\x00\x00\x00\x04"), "rgbkkr"},
		"BMP, 4-bit runs":               {bitmap(2, 4, 2, krgb, "\x03\x12\x00\x00\x00\x03\x32\x10\x00\x01"), "bgrrgr"},
		"BMP, runs that skip":           {bitmap(2, 8, 1, krgb, "\x01\x01\x00\x02\x01\x01\x01\x03\x00\x01"), "kkbrkk"},
		"BMP, 16 bits":                  {bitmap(1, 16, 0, "", "\x00\x7c\xe0\x03\x1f\x00"), "rgb"},
		"BMP, masks of 5, 6 and 5 bits": {bitmap(1, 16, 3, "\x00\xf8\x00\x00\xe0\x07\x00\x00\x1f\x00\x00\x00", "\x00\xf8\xe0\x07\x1f\x00"), "rgb"},
		"BMP, a spare fourth byte":      {bitmap(1, 32, 0, "", "\x00\x00\xff\x00\x00\xff\x00\x01\xff\x00\x00\x00"), "rgb"},
		"BMP, masks of 10 bits":         {bitmap(1, 32, 3, "\xff\x03\x00\x00\x00\xfc\x0f\x00\x00\x00\xf0\x3f", "\xff\x03\x00\x00\x00\xfc\x0f\x00\x00\x00\xf0\x3f"), "rgb"},
		"BMP, an alpha mask":            {bitmap(1, 16, 6, "\x00\x0f\x00\x00\xf0\x00\x00\x00\x0f\x00\x00\x00\x00\xf0\x00\x00", "\x00\xff\x00\x00\x0f\xf0"), "r.b"},
		"TIFF, white is zero":           {strip("\x00\xff\x00", height, 1, depth, 8, photometric, 0), "wkw"},
		"TIFF, grey with alpha":         {strip("\xff\xff\x00\x00\x00\xff", height, 1, depth, 8, photometric, 1, samples, 2, extra, 2), "w.k"},
		"TIFF, a channel that is spare": {strip("\xff\x00\x00\x00\x00\xff", height, 1, depth, 8, photometric, 1, samples, 2, extra, 0), "wkk"},
		"TIFF, inks":                    {strip("\xff\x00\x00\x00\x00\x00\x00\xff\x00\x00\x00\x00", height, 1, depth, 8, photometric, 5, samples, 4), "CKw"},
		"TIFF, fax runs":                {strip("\x1f\x80", height, 2, compression, 2), "wkkwww"},
	} {
		c.file.name = name
		got := shown(t, c.file)
		for i, letter := range c.want {
			if pixel := got.At(i%3, i/3); distance(pixel, colours[letter]) > 5 {
				t.Errorf("%s: pixel %d is %v, want %v", name, i, pixel, colours[letter])
			}
		}
	}
}

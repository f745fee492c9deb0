package office

import (
	"bytes"
	"compress/zlib"
	"slices"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/media"
)

// stretch is text with its own formatting, and that of the paragraphs it ends.
type stretch struct{ text, run, paragraph string }

// wordStreams lays out the parts of a document's text, with a piece and a page
// for each stretch. Its structures are by their places in the FIB.
func wordStreams(parts [8][]stretch, structures map[int]string) binaryFile {
	const fibSize, pageSize = 1024, 512
	var text, positions, pieces, offsets, runPages, paragraphPages, lengths, places, table string
	var pages strings.Builder
	page := func(start, end int, entry, changes string) string {
		pages.WriteString((u32(start, end) + entry + zeros(pageSize))[:64] + (changes + zeros(pageSize))[:pageSize-65] + "\x01")
		return u32((fibSize + pages.Len() - pageSize) / pageSize)
	}
	at, textAt := 0, fibSize+2*pageSize*len(slices.Concat(parts[:]...))
	for _, part := range parts {
		partStart := at
		for _, s := range part {
			start, stored, place := textAt+len(text), wide(s.text), textAt+len(text)
			positions, at = positions+u32(at), at+len(stored)/2
			if len(stored) == 2*len(s.text) {
				stored, place = strings.ReplaceAll(s.text, "'", "\x92"), 1<<30|2*start
			}
			text, pieces, offsets = text+stored, pieces+u16(0)+u32(place)+u16(0), offsets+u32(start)
			runPages += page(start, start+len(stored), "\x20", u16(len(s.run))[:1]+s.run)
			paragraphPages += page(start, start+len(stored), "\x20", u16((len(s.paragraph) + 2) / 2)[:1]+s.paragraph)
		}
		lengths += u32(at - partStart)
	}
	offsets += u32(textAt + len(text))
	structures[12], structures[13] = offsets+runPages, offsets+paragraphPages
	structures[33] = "\x02" + u32(len(positions)+4+len(pieces)) + positions + u32(at) + pieces
	for i := range 93 {
		places, table = places+u32(len(table), len(structures[i])), table+structures[i]
	}
	fib := u16(0xA5EC, 0xC1, 0, 0, 0, 0x0200) + zeros(64) + lengths + zeros(46) + places + zeros(fibSize)
	return binaryFile{media.DOC, map[string]string{"WordDocument": fib[:fibSize] + pages.String() + text, "1Table": table}}
}

// inData is an entry of the data stream.
func inData(header, content string) string {
	return u32(68+len(content)) + (u16(68) + header + zeros(64))[:64] + content
}

func binaryWord(repeats int) binaryFile {
	counted := func(text string) string { return u16(len(wide(text))/2) + wide(text) }
	on := func(code int) string { return u16(code) + "\x01" }
	level := func(format, pattern string) string { return u32(1) + format + zeros(23) + counted(pattern) }
	item := func(list int, depth string) string { return u16(0, 0x460B, list, 0x260A) + depth }
	pointing := func(offset int) string { return on(0x0855) + u16(0x6A03) + u32(offset) }
	cell := u16(0) + on(0x2416)
	rowEnd := func(count, cells string) stretch {
		return stretch{"\a", "", cell + on(0x2417) + u16(0xD608, len(cells)+2) + count + cells}
	}
	inner := cell + u16(0x6649) + u32(2) + on(0x244B)
	ticked := inData("", u32(-1)+u16(1<<2|1, 0, 0)+zeros(6))
	body := []stretch{
		{"Notes\x02\x05\b\r", "", u16(1)},
		{"It's ", "", ""}, {"not ", on(0x0800), ""}, {"old", on(0x0837), ""}, {" 10", "", ""}, {"2", on(0x2A48), ""},
		{"\r", on(0x0800), ""}, {" and 東京 \x13 HYPERLINK \"https://example.com/a\" \x14here\x15 \x13 FORMCHECKBOX ", "", ""},
		{"\x01", pointing(0), ""}, {"\x15 ", "", ""}, {"\x01", pointing(len(ticked)), ""}, {"\r", "", ""},
		{"One\r", "", item(1, "\x00")}, {"Inner\r", "", item(1, "\x01")}, {"Two\r", "", item(1, "\x00")}, {"Dot\r", "", item(2, "\x00")},
		{"Wide\a", "", cell}, rowEnd("\x01", u16(0, 200)),
		{"a\a", "", cell}, {"b\rc\r", "", inner}, {"\r", "", inner + on(0x244C)}, {"\a", "", cell}, rowEnd("\x02", u16(0, 100, 200)),
		{"\ad\a", "", cell}, rowEnd("\x02", u16(0, 100, 200, 0x20)),
	}
	sized := func(content string) string { return u16(len(content)) + content }
	return wordStreams([8][]stretch{
		0: slices.Repeat(body, repeats), 1: {{text: "\x02 Below\r"}}, 2: {{text: "Top\rEnd\r"}}, 4: {{text: "\x05Why?\r"}}, 6: {{text: "Boxed\r"}},
	}, map[int]string{
		1: sized(u16(2, 10)) + sized("") + sized(u16(2, 1, 0, 0, 0)+counted("Überschrift 2")+zeros(6)),
		2: u32(5, 6) + u16(1), 3: u32(0, 8),
		4: u32(6, 7) + zeros(30), 5: u32(0, 6), 36: counted("Ada"),
		11: u32(0, 0, 0, 0, 0, 0, 0, 0, 4, 4, 8),
		40: u32(7, 8, 1025, 0, 0, 900, 900) + zeros(6), 50: node(0xF000, 0) + "\x00" + drawingOf(drawnShape(1025)),
		56: u32(0, 6) + zeros(14) + u32(1025, 0),
		73: u16(2) + u32(7) + zeros(24) + u32(8) + zeros(22) + u16(1) +
			level("\x00", "\x00.") + strings.Repeat(level("\x04", "\x00.\x01)"), 8) + level("\x17", "•"),
		74: u32(2, 7, 0, 0, 0, 8, 0, 0, 0, 0, 0),
	}).with("Data", ticked+inData(u16(0x64)+zeros(20)+u16(1440, 1440, 1000, 1000), drawnShape(1, showing("A map"))+storedPNG(picture(100))))
}

func TestBinaryWord(t *testing.T) {
	binaryWord(1).check(t, `
Header: Top

## Notes[^1][^comment1]

[^1]: Below
[^comment1]: Ada: Why?

Boxed

It’s ~~old~~ 10² and 東京 [here](https://example.com/a) ☒ [Picture 1: A map]

1. One
   1.a) Inner
2. Two
- Dot

Wide	
a	b; c
↑	d

[← and ↑ mark a cell merged with the cell to its left or above.]

Footer: End`, picture(100))
}

func TestBinaryWordObjectsAndFields(t *testing.T) {
	emf := u32(1, 44) + zeros(32) + " EMF" + u32(84, 84) + zeros(36) + u32(4, 76) + zeros(24) + wide("Cost")
	var deflated bytes.Buffer
	w := zlib.NewWriter(&deflated)
	if _, err := w.Write([]byte(emf)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	preview := node(0xF007, 2, zeros(36), node(0xF01A, 0x3D4, zeros(16), u32(len(emf)), zeros(30), deflated.String()))
	wordStreams([8][]stretch{{
		{text: "\x13 EMBED Excel.Sheet.8 \x14"}, {"\x01", u16(0x0855) + "\x01", ""}, {text: "\x15\r"},
		{text: "\x13EQ \\o\\ad(\\s\\up 9(とうきょう),東京)\x15 \x13 MACROBUTTON NoMacro Your name\x15\r"},
		{text: "\x13 IF \x13 PAGE \x142\x15 = 2 \x14Even\x15\r"},
		{text: "\x13 never closed\r"}, {text: "Still read 𐌲\r"},
	}}, map[int]string{}).with("Data", inData(u16(0x64), drawnShape(1)+preview)).check(t,
		"[Embedded object not shown: Excel.Sheet.8; the words in it are: Cost]\n\n東京 Your name\n\nEven\n\nStill read 𐌲")
}

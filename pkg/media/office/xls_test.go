package office

import (
	"math"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/media"
)

func biff(typ int, content ...string) string {
	joined := strings.Join(content, "")
	return u16(typ, len(joined)) + joined
}

func substream(kind int, records ...string) string {
	return biff(0x0809, u16(0x0600, kind)) + strings.Join(records, "") + biff(0x0A)
}

func f64(value float64) string {
	bits := math.Float64bits(value)
	return u32(int(uint32(bits)), int(bits>>32))
}

// workbookOf gives each sheet the same records, and a tab from its flags on.
func workbookOf(globals, tab, sheet string, sheets int) string {
	var tabs string
	for i := range sheets {
		tabs += biff(0x85, u32(len(substream(5, globals))+sheets*(8+len(tab))+i*len(sheet)), tab)
	}
	return substream(5, globals, tabs) + strings.Repeat(sheet, sheets)
}

func binaryBook(sheets int) binaryFile {
	narrow := func(text string) string { return u16(len(text)) + "\x00" + text }
	anchored := func(row int, more string) string {
		return drawnShape(row, more, node(0xF010, 0, u16(0, 1, 0, row)), node(0xF011, 0))
	}
	object := func(kind, id int) string { return biff(0x5D, u16(0x15, 4, kind, id)) }
	boxText := func(text string) string {
		return biff(0x01B6, zeros(10), u16(len(text), 16)) + biff(0x3C, "\x00", text) + biff(0x3C, zeros(16))
	}
	cells := func(part string, column int) string {
		return biff(0x1051, part, zeros(5), u16(11), "\x3B", u16(0, 0, 1, column, column))
	}
	shapes := drawingOf(anchored(5, showing("A map")), anchored(6, ""), anchored(7, ""), anchored(8, ""))
	globals := biff(0x31, zeros(14)) + biff(0x31, u16(0, 8)) + biff(0x041E, u16(164), narrow(`"$"#,##0.00`)) +
		biff(0xE0, u16(0, 0)) + biff(0xE0, u16(0, 164)) + biff(0xE0, u16(0, 14)) + biff(0xE0, u16(1, 0)) +
		biff(0x01AE, u16(1, 0x0401)) + biff(0x17, u16(1, 0, 0, 0)) + biff(0xEB, pictureStore(picture(100))) +
		// The second string goes on in another record, in wider characters.
		biff(0xFC, u32(2, 2), u16(7), "\x08", u16(1), "New old", u16(4, 1), u16(5), "\x00To ") + biff(0x3C, "\x01", wide("東京"))
	sheet := substream(0x10,
		biff(0x14, narrow("&CDraft")), biff(0x7D, u16(2, 2, 0, 0, 1)), biff(0x0208, u16(1), zeros(10), u16(0x20)),
		biff(0xFD, u16(0, 0, 0), u32(0)), biff(0xBD, u16(0, 1, 1), u32(159999<<2|3), u16(2), u32(45000<<2|2), u16(2)),
		biff(0xFD, u16(1, 0, 0), u32(1)), biff(0x0203, u16(1, 1, 3), f64(-2.5)), biff(0x0205, u16(1, 2, 0), "\x07\x01"),
		biff(0x06, u16(2, 0, 0, 0, 0, 0, -1)), biff(0x0207, narrow("Sum")), biff(0x06, u16(2, 1, 0), f64(3)), biff(0x06, u16(2, 2, 0, 1, 1, 0, -1)),
		biff(0xEC, shapes[:40]), object(8, 1), biff(0x3C, shapes[40:]), object(6, 2), boxText("Boxed"), object(0x19, 3), boxText("Why?"), object(5, 4),
		substream(0x20, biff(0x1003), biff(0x100D, u16(0, 4), "Cost"), cells("\x01", 1), cells("\x02", 0), biff(0x1018, u16(1)),
			biff(0x1025), biff(0x100D, u16(0, 5), "Trips"), biff(0x1027, u16(1))),
		biff(0x1C, u16(1, 1, 0, 3)), biff(0xE5, u16(1, 3, 3, 0, 1)),
		biff(0x01B8, zeros(28), u32(3, 0x79EAC9E0), zeros(12), u32(38), wide("https://example.com")))
	return binaryFile{media.XLS, map[string]string{"Workbook": workbookOf(globals, u16(1, 4)+"Data", sheet, sheets)}}
}

func oldBook() binaryFile {
	sheet := substream(0x10, biff(0x0204, u16(0, 0, 0, 3), "\xCC\xE8\xF0"), biff(0x027E, u16(0, 1, 0), u32(0x3FE00000)), biff(0x1C, u16(0, 1, 4), "Why?"))
	book := workbookOf(biff(0x42, u16(1251))+biff(0x041E, u16(164), "\x040.0%")+biff(0xE0, u16(0, 164)), u16(0)+"\x03Old", sheet, 1)
	return binaryFile{media.XLS, map[string]string{"Book": book[:4] + u16(0x0500) + book[6:]}}
}

func TestBinaryExcel(t *testing.T) {
	binaryBook(1).check(t, `
## Sheet: Data

[This sheet is hidden.]

	A	B	C
1	New ~~old~~	$1,599.99	2023-03-15
2	To 東京	~~-2.5~~	#DIV/0!
3	Sum	3	TRUE

- Merged cells: A4:B4
- Hidden rows: 2
- Hidden columns: C
- Header: Draft
- Link in A1: https://example.com
- Comment on B2: Why?

At B6: [Picture 1: A map]

At B7: Boxed

At B9: [Data of a stacked line chart: Trips]

Chart data	Cost
New ~~old~~	$1,599.99
To 東京	~~-2.5~~`, picture(100))
}

func TestExcel95(t *testing.T) {
	oldBook().check(t, "## Sheet: Old\n\n\tA\tB\n1\tМир\t50.0%\n\n- Comment on B1: Why?")
}

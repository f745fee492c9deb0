package office

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/media"
)

const stylesPart = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="#,##0.00\ &quot;€&quot;"/></numFmts>
<fonts><font/><font><strike/></font></fonts><cellStyleXfs><xf numFmtId="9"/></cellStyleXfs>
<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf fontId="1"/>
<mc:AlternateContent><mc:Fallback><xf numFmtId="14"/></mc:Fallback></mc:AlternateContent></cellXfs></styleSheet>`

func excelReadings() []reading {
	return []reading{{
		name: "values as displayed, with no header row assumed",
		file: excelFile(`<dimension ref="A1:XFD1048576"/><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c><c r="D1" s="1"/></row>
			<row r="3"><c s="1"><v>43363</v></c><c s="2"><v>1234.5</v></c><c r="XFD3"><v>0.30000000000000004</v></c></row>
			<row><c t="b"><v>1</v></c><c t="e"><f>1/0</f><v>#DIV/0!</v></c></row>
			<row><c t="d"><v>2020-02-29T10:30:00Z</v></c><c t="inlineStr" s="3"><is><t>old</t></is></c></row>
			<row><c r="A9" s="4"><v>43363</v></c><c t="s"><v>1</v></c></row><row r="1048576"><c s="2"/></row></sheetData>`).with(
			"xl/styles.xml", stylesPart,
			"xl/strings.xml", `<sst><si><t>東京</t><rPh><t>トウキョウ</t></rPh></si>
			<si><r><t>a|b_x000D_&#10;_x005F_x0041_ m</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r></si></sst>`),
		text: `
## Sheet: Data

	A	B	XFD
1	東京
3	2018-09-20	1,234.50 €	0.3
4	TRUE	#DIV/0!
5	2020-02-29 10:30:00	~~old~~
9	2018-09-20	a|b<br>_x0041_ m²`,
	}, {
		name: "dates from 1904, and a hidden sheet",
		file: excelFile(`<sheetData><row><c s="1"><v>41901</v></c></row></sheetData>`).with(
			"xl/styles.xml", stylesPart, "xl/sheet2.xml", "<worksheet/>",
			"xl/workbook.xml", `<workbook><workbookPr date1904="true"/><sheets><sheet name="Old" state="veryHidden" r:id="two"/>
			<sheet name="Module1" state="veryHidden" r:id=""/><sheet name="P&amp;L" r:id="one"/></sheets><extLst><x15:workbookPr/></extLst></workbook>`),
		text: `
## Sheet: Old

[This sheet is hidden.]

[No cell has a value.]

## Sheet: P&L

	A
1	2018-09-20`,
	}, {
		name: "formulas without a value",
		file: excelFile(`<sheetData><row><c><f>SUM(B1:B9)</f><v/></c><c><f t="shared" si="0"/></c><c t="str"><f>""</f><v/></c></row></sheetData>`),
		text: `
## Sheet: Data

	A	B
1	=SUM(B1:B9) [not calculated]	[formula, not calculated]`,
		warnings: incomplete,
	}, {
		name: "what lies around the cells",
		file: excelFile(`<cols><col min="2" max="16384" hidden="1"/></cols>
			<sheetData><row hidden="1"><c><v>1</v></c></row><row hidden="1"><c><v>2</v></c><c><v>3</v></c></row></sheetData>
			<mergeCells><mergeCell ref="A1:B1"/></mergeCells><hyperlinks><hyperlink ref="A2" r:id="url"/></hyperlinks>
			<headerFooter><oddHeader>&amp;C&amp;"Arial,Bold"&amp;12R&amp;&amp;D</oddHeader><oddFooter>&amp;CPage &amp;P</oddFooter></headerFooter>`).with(
			"xl/_rels/sheet1.xml.rels", rels("url", "hyperlink", "https://example.com", "c", "comments", "notes.xml",
				"t", "threadedComment", "threads.xml", "d", "drawing", "drawing.xml"),
			"xl/people.xml", `<personList><person id="{1}" displayName="Auditor"/></personList>`,
			"xl/threads.xml", `<ThreadedComments><threadedComment ref="A1" personId="{1}"><text>Why?</text></threadedComment></ThreadedComments>`,
			"xl/notes.xml", `<comments><commentList><comment ref="A1"><text><t>[Threaded comment] Why?</t></text></comment>
			<comment ref="B2"><text><r><t>Estimate</t></r></text></comment></commentList></comments>`,
			"xl/drawing.xml", `<wsDr><twoCellAnchor><from><col>3</col><row>4</row></from><pic><blipFill><a:blip/></blipFill></pic></twoCellAnchor>
			<absoluteAnchor><graphicFrame><cNvPr descr="Trend"/><c:chart/></graphicFrame><clientData/></absoluteAnchor></wsDr>`),
		text: `
## Sheet: Data

	A	B
1	1
2	2	3

- Merged cells: A1:B1
- Hidden rows: 1-2
- Hidden columns: B
- Link in A2: https://example.com
- Header: R&D
- Comment on A1: Auditor: Why?
- Comment on B2: Estimate

At D5: [Picture not shown]

On this sheet: [Chart not shown: Trend]`,
		warnings: figuresLeftOut,
	}}
}

func TestExcel(t *testing.T) { check(t, excelReadings()) }

func TestEverySheetIsCountedAndCanBeNamed(t *testing.T) {
	var sheets strings.Builder
	for i := range 365 {
		fmt.Fprintf(&sheets, `<sheet name="%s%d" r:id="one"/>`, strings.Repeat("😀", 500), i)
	}
	got := excelFile("").with("xl/workbook.xml", "<workbook>"+sheets.String()+"</workbook>").prepare(t)
	if n := got.Facts.SheetCount(); n != 365 {
		t.Errorf("the facts count %d sheets", n)
	}
	// DynamoDB's items hold 400 kB.
	if stored, _ := json.Marshal(got.Facts); len(stored) > 100_000 {
		t.Errorf("the facts take %d bytes", len(stored))
	}
	headed := map[string]bool{}
	for line := range bytes.Lines(got.Text) {
		if heading, ok := media.ParseHeading(line); ok {
			headed[heading.Sheet] = true
		}
	}
	if len(headed) != 365 || slices.ContainsFunc(got.Facts.Sheets, func(name string) bool { return !headed[name] }) {
		t.Errorf("the text has %d different sheets, or not under their listed names", len(headed))
	}
}

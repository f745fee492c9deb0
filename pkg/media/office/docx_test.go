package office

import (
	"fmt"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func run(text string) string { return "<w:r><w:t>" + text + "</w:t></w:r>" }

func styledRun(properties, text string) string {
	return "<w:r><w:rPr>" + properties + "</w:rPr><w:t>" + text + "</w:t></w:r>"
}

func para(text string) string { return "<w:p>" + run(text) + "</w:p>" }

func styledPara(style, text string) string {
	return `<w:p><w:pPr><w:pStyle w:val="` + style + `"/></w:pPr>` + run(text) + "</w:p>"
}

func listItem(list, level int, text string) string {
	return fmt.Sprintf(`<w:p><w:pPr><w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr></w:pPr>%s</w:p>`, level, list, run(text))
}

func field(instruction, result string) string {
	return `<w:r><w:fldChar w:fldCharType="begin"/><w:instrText>` + instruction + `</w:instrText><w:fldChar w:fldCharType="separate"/></w:r>` +
		run(result) + `<w:r><w:fldChar w:fldCharType="end"/></w:r>`
}

const numberingPart = `<w:numbering>
<w:abstractNum w:abstractNumId="0">
 <w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="upperRoman"/><w:lvlText w:val="%1."/></w:lvl>
 <w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%2)"/></w:lvl>
 <w:lvl w:ilvl="2"><w:start w:val="5"/><w:isLgl/><w:lvlText w:val="%1.%2.%3"/></w:lvl>
 <w:lvl w:ilvl="3"><w:numFmt w:val="bullet"/><w:lvlText w:val="o"/></w:lvl>
</w:abstractNum>
<w:abstractNum w:abstractNumId="1">
 <w:lvl w:ilvl="0"><w:start w:val="21"/><w:numFmt w:val="chineseCounting"/><w:lvlText w:val="第%1条"/></w:lvl>
</w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>
<w:num w:numId="3"><w:abstractNumId w:val="1"/></w:num>
</w:numbering>`

const chartPart = `<c:chartSpace><c:chart><c:title><a:p><a:r><a:t>Sales</a:t></a:r></a:p></c:title><c:ser>
<c:tx><c:pt idx="0"><c:v>North</c:v></c:pt></c:tx>
<c:cat><c:formatCode>d/m/yy</c:formatCode><c:pt idx="0"><c:v>43363</c:v></c:pt><c:pt idx="1"><c:v>43364</c:v></c:pt></c:cat>
<c:val><c:formatCode>0%</c:formatCode><c:pt idx="1"><c:v>0.25</c:v></c:pt></c:val></c:ser></c:chart></c:chartSpace>`

func wordReadings() []reading {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("<document><body>" + para("Zoë") + "</body></document>")
	return []reading{{
		name: "headings by name, by ancestor and by outline level",
		file: wordFile(styledPara("Titre1", "One")+styledPara("Mine", "Two")+styledPara("Outlined", "Three")+styledPara("Loop", "Body")).
			with("word/styles.xml", `<w:styles>
			<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>
			<w:style w:styleId="Mine"><w:basedOn w:val="Heading2"/></w:style>
			<w:style w:styleId="Outlined"><w:pPr><w:outlineLvl w:val="2"/><w:numPr><w:numId w:val="3"/></w:numPr></w:pPr></w:style>
			<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style></w:styles>`, "word/numbering.xml", numberingPart),
		text: "# One\n\n## Two\n\n### 第二十一条 Three\n\nBody",
	}, {
		name: "lists are numbered as Word shows them",
		file: wordFile(listItem(1, 0, "a")+listItem(1, 1, "b")+listItem(1, 1, "c")+listItem(1, 2, "d")+listItem(1, 3, "e")+
			para("Pause")+listItem(1, 0, "f")+listItem(1, 1, "g")+listItem(2, 0, "h")+listItem(2, 0, "i")+listItem(0, 0, "None")).
			with("word/numbering.xml", numberingPart),
		text: "I. a\n   (a) b\n   (b) c\n      1.2.5 d\n         - e\n\nPause\n\nII. f\n   (a) g\nIX. h\nX. i\n\nNone",
	}, {
		name: "tracked changes are accepted",
		file: wordFile(`<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>` + run("Pay ") + `<w:del><w:r><w:delText>10</w:delText></w:r></w:del></w:p>` +
			`<w:p><w:ins>` + run("20") + `</w:ins><w:moveFrom>` + run(" old") + `</w:moveFrom><w:moveTo>` + run(" now") + `</w:moveTo></w:p>` +
			`<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>` + para("gone") + `</w:tc></w:tr></w:tbl>`),
		text: "Pay 20 now",
	}, {
		name: "formatting that changes the meaning",
		file: wordFile("<w:p>" + run("10") + styledRun(`<w:vertAlign w:val="superscript"/>`, "-2") + run(" x") +
			styledRun(`<w:vertAlign w:val="subscript"/>`, "max") + run(" 1") + styledRun(`<w:vertAlign w:val="superscript"/>`, "st") +
			styledRun("<w:strike/>", " not") + styledRun("<w:strike/><w:b/>", " so ") + styledRun(`<w:strike w:val="0"/>`, "R&amp;D ") +
			styledRun("<w:vanish/>", "secret") + `<w:r><w:sym w:font="Symbol" w:char="F0B3"/><w:sym w:font="Wingdings" w:char="F0FE"/></w:r></w:p>`),
		text: "10⁻² x_{max} 1st ~~not so~~ R&D [Hidden text: secret]≥☑",
	}, {
		name: "links and fields",
		file: wordFile(`<w:p><w:hyperlink r:id="url">` + run("one ") + run("link") + `</w:hyperlink>` +
			field(`HYPERLINK "https://example.com" \l "top"`, " another") + field(`HYPERLINK \l "_Toc1"`, " inner") + field("PAGEREF x", " 7 ") +
			`<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r></w:p>` +
			para("after a field that never ends")),
		text: "[one link](https://example.com/a%20b) [another](https://example.com#top) inner 7 ☒\n\nafter a field that never ends",
	}, {
		name: "notes follow their paragraph, and a header comes once",
		file: wordFile(`<w:p>`+run("Claim")+`<w:r><w:footnoteReference w:id="7"/><w:commentReference w:id="7"/></w:r></w:p>`+para("Next")).with(
			"word/footnotes.xml", `<w:footnotes><w:footnote w:id="7">`+para("Source")+para("Page 3")+`</w:footnote></w:footnotes>`,
			"word/comments.xml", `<w:comments><w:comment w:id="7" w:author="Editor">`+para("Sure?")+`</w:comment></w:comments>`,
			"word/header1.xml", "<w:hdr>"+para("Draft")+"</w:hdr>", "word/header2.xml", "<w:hdr>"+para("Draft")+"</w:hdr>",
			"word/footer1.xml", "<w:ftr>"+para("Acme")+"</w:ftr>"),
		text: "Header: Draft\n\nClaim[^1][^comment1]\n\n[^1]: Source<br>Page 3\n[^comment1]: Editor: Sure?\n\nNext\n\nFooter: Acme",
	}, {
		name: "merged and nested tables",
		file: wordFile(`<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>` + para("a|b") + para("c") + `</w:tc>` +
			`<w:tc><w:tcPr><w:vMerge w:val="restart"/></w:tcPr>` + para("tall") + `</w:tc></w:tr>` +
			`<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr><w:tc><w:tbl><w:tr><w:tc>` + para("x") + `</w:tc><w:tc>` + para("y") + `</w:tc></w:tr></w:tbl></w:tc>` +
			`<w:sdt><w:sdtContent><w:tc><w:tcPr><w:vMerge/></w:tcPr><w:p/></w:tc></w:sdtContent></w:sdt></w:tr></w:tbl>`),
		text: `
a|b<br>c	←	tall
	x; y	↑

[← and ↑ mark a cell merged with the cell to its left or above.]`,
	}, {
		name: "a text box comes once, after its paragraph",
		file: wordFile(`<w:p>` + run("An") + `<w:r><mc:AlternateContent>` +
			`<mc:Choice><w:drawing><w:txbxContent>` + para("Boxed") + `</w:txbxContent></w:drawing></mc:Choice>` +
			`<mc:Fallback><w:pict><w:txbxContent>` + para("Boxed") + `</w:txbxContent></w:pict></mc:Fallback>` +
			`</mc:AlternateContent></w:r>` + run("chor") + `</w:p>`),
		text: "Anchor\n\nBoxed",
	}, {
		name: "figures are marked in their place",
		file: wordFile(`<w:p>`+run("See ")+`<w:r><w:drawing><wp:docPr descr="A cat"/><pic:nvPicPr><pic:cNvPr/></pic:nvPicPr><a:blip/></w:drawing>`+
			`<w:object><v:shape><v:imagedata r:id="x"/></v:shape><o:OLEObject ProgID="Visio"/></w:object>`+
			`<w:drawing><c:chart r:id="chart"/></w:drawing><w:drawing><dgm:relIds r:dm="art"/></w:drawing></w:r></w:p>`).
			with("word/charts/chart 1.xml", chartPart, "word/data.xml", `<dgm:dataModel><dgm:t><a:p><a:r><a:t>Plan</a:t></a:r></a:p></dgm:t></dgm:dataModel>`),
		text: `
See [Picture not shown: A cat][Embedded object not shown: Visio]

[Data of a chart: Sales]

Chart data	North
2018-09-21	25%

[Diagram not shown]

- Plan`,
		warnings: figuresLeftOut,
	}, {
		name: "equations",
		file: wordFile(`<w:p><m:oMath><m:f><m:num><m:rad><m:deg/><m:e><m:sSup><m:e><m:r><m:t>b</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup></m:e></m:rad></m:num>` +
			`<m:den><m:d><m:dPr><m:begChr m:val="["/></m:dPr><m:e><m:r><m:t>2a</m:t></m:r></m:e></m:d></m:den></m:f>` +
			`<m:nary><m:sub><m:r><m:t>0</m:t></m:r></m:sub><m:e><m:acc><m:e><m:r><m:t>x</m:t></m:r></m:e></m:acc></m:e></m:nary></m:oMath></w:p>`),
		text: `$\frac{\sqrt{b^{2}}}{[2a)}∫_{0} \hat{x}$`,
	}, {
		name: "imported HTML",
		file: importing("page.html", `<title>No</title><style>p {}</style><h2>Menu</h2><p>Tea &amp;
			<s>jam</s> 5 m<sup>2</sup><img alt=Pot><ol start=3><li><p>a</p><ul><li>b</ul><li>c</ol>
			<table><tr><td colspan=2>wide<td>x<tr><td rowspan=2>tall<td><td>y<tr><td>z</table>`),
		text: `
## Menu

Tea & ~~jam~~ 5 m²[Picture not shown: Pot]

3. a
   - b
4. c

wide	←	x
tall		y
↑	z

[← and ↑ mark a cell merged with the cell to its left or above.]`,
		warnings: figuresLeftOut,
	}, {
		name: "imported MHTML",
		file: importing("page.mht", "MIME-Version: 1.0\nContent-Type: multipart/related;\n    type=\"text/html\";\n    boundary=\"=b\"\n\n\n"+
			"--=b\nContent-Type: text/html;\n    charset=\"utf-8\"\nContent-Transfer-Encoding: quoted-printable\n\n<p class=3D\"a\">Zo=C3=AB and Chloë</p>\n\n--=b--\n"),
		text: "Zoë and Chloë",
	}, {
		name: "imported Rich Text",
		file: importing("page.rtf", `{\rtf1 Text}`),
		text: "Text",
	}, {
		name:     "other imported content is not lost in silence",
		file:     importing("page.docx", "PK"),
		text:     "[Imported content not shown]",
		warnings: incomplete,
	}, {
		name: "parts that no relationship leads to",
		file: wordFile(listItem(1, 0, "a")).with("word/_rels/document.xml.rels", "", "word/numbering.xml", numberingPart),
		text: "I. a",
	}, {
		name: "a main part with another name, in UTF-16",
		file: wordFile(para("decoy")).with("_rels/.rels", rels("m", "officeDocument", "/word/document2.xml"), `Word\Document2.xml`, utf16),
		text: "Zoë",
	}}
}

func TestWord(t *testing.T) { check(t, wordReadings()) }

func TestAnEmptyDocumentHasNoText(t *testing.T) {
	if got := wordFile(para(" ")).prepare(t); got.Text != nil {
		t.Errorf("got %q", got.Text)
	}
}

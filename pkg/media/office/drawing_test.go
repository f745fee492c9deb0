package office

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/media"
)

// picture is a PNG, which its width tells from others.
func picture(width int) string {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 100)))
	return file.String()
}

// at places a shape, in pixels.
func at(x, y, width, height int) string {
	return fmt.Sprintf(`<a:xfrm><a:off x="%d" y="%d"/><a:ext cx="%d" cy="%d"/></a:xfrm>`, x*9525, y*9525, width*9525, height*9525)
}

func pic(id, place string) string {
	return `<p:pic><p:blipFill><a:blip r:embed="` + id + `"/></p:blipFill><p:spPr>` + place + `</p:spPr></p:pic>`
}

func box(place, text string) string {
	return "<p:sp><p:spPr>" + place + "</p:spPr><p:txBody>" + shapeText("", text) + "</p:txBody></p:sp>"
}

func chartOf(plot string) string {
	return "<c:chartSpace><c:plotArea>" + plot + "</c:plotArea></c:chartSpace>"
}

func seriesOf(name string, points int) string {
	return `<c:ser><c:tx><c:v>` + name + `</c:v></c:tx><c:cat><c:f>Data!$A$2:$A$99</c:f><c:pt idx="0"><c:v>May</c:v></c:pt></c:cat>` +
		`<c:val><c:f>Data!$B$2:$B$99</c:f>` + strings.Repeat(`<c:pt><c:v>7</c:v></c:pt>`, points) + `</c:val></c:ser>`
}

func sheetWithChart(chart string) fixture {
	return excelFile("").with("xl/_rels/sheet1.xml.rels", rels("d", "drawing", "drawing.xml"),
		"xl/drawing.xml", `<wsDr><oneCellAnchor><from><col>1</col><row>1</row></from><graphicFrame><c:chart r:id="c"/></graphicFrame></oneCellAnchor></wsDr>`,
		"xl/_rels/drawing.xml.rels", rels("c", "chart", "chart.xml"), "xl/chart.xml", chart)
}

const emptySheet = "## Sheet: Data\n\n[No cell has a value.]\n\n"

func pictureReadings() []reading {
	pictures := rels("a", "image", "/a.png", "b", "image", "/b.png", "copy", "image", "/copy.png", "emf", "image", "/c.emf")
	files := []string{"a.png", picture(101), "b.png", picture(102), "copy.png", picture(101), "c.emf", "\x01\x00\x00\x00"}
	inline := func(id string, width, height int) string {
		return fmt.Sprintf(`<w:r><w:drawing><wp:inline><wp:extent cx="%d" cy="%d"/>%s</wp:inline></w:drawing></w:r>`, width*9525, height*9525, pic(id, ""))
	}
	return []reading{{
		name: "pictures are numbered as the text has them, without ornaments",
		file: wordFile("<w:p>"+inline("a", 300, 200)+inline("b", 600, 2)+inline("b", 12, 12)+inline("copy", 90, 90)+"</w:p>").with(files...).with(
			"word/_rels/document.xml.rels", strings.Replace(pictures, "</Relationships>", rels("f", "footer", "f.xml", "n", "footnotes", "n.xml")[len("<Relationships>"):], 1),
			"word/f.xml", `<w:ftr><w:p><w:r><w:pict><v:shape alt="Logo" style="width:2in;height:1in"><v:imagedata r:id="b"/></v:shape></w:pict></w:r></w:p></w:ftr>`,
			"word/_rels/f.xml.rels", pictures,
			"word/n.xml", `<w:footnotes><w:footnote w:id="1"><w:p>`+inline("unused", 90, 90)+`</w:p></w:footnote></w:footnotes>`,
			"word/_rels/n.xml.rels", rels("unused", "image", "/unused.png"), "unused.png", picture(103)),
		text:    "[Picture 1][Icon][Picture 1]\n\nFooter: [Picture 2: Logo]",
		figures: []string{picture(101), picture(102)},
	}, {
		name: "pictures on a slide, cropped, in a scaled group, and for an object",
		file: powerPointFile(slide("", strings.Replace(pic("b", at(0, 0, 90, 90)), "</p:blipFill>", `<a:srcRect l="50000"/></p:blipFill>`, 1)+
			`<p:grpSp><p:grpSpPr>`+strings.Replace(at(0, 100, 200, 200), "</a:xfrm>", `<a:chExt cx="2" cy="2"/></a:xfrm>`, 1)+`</p:grpSpPr>`+
			pic("a", `<a:xfrm><a:ext cx="1" cy="1"/></a:xfrm>`)+`</p:grpSp>`+
			`<p:graphicFrame><p:oleObj progId="Visio">`+pic("a", "")+`</p:oleObj></p:graphicFrame>`+pic("emf", ""))).
			with(files...).with("ppt/_rels/slide1.xml.rels", pictures),
		text: "--- Slide 1 ---\n\n[Picture 1: the document shows only a part of it]\n\n[Picture 2]\n\n" +
			"[Embedded object not shown: Visio][Picture 2]\n\n[Picture not shown]",
		figures:  []string{picture(102), picture(101)},
		warnings: figuresLeftOut,
	}, {
		name: "pictures in and over cells",
		file: excelFile(`<sheetData><row><c t="e" vm="1"><v>#VALUE!</v></c></row></sheetData>`).with(files...).with(
			"xl/_rels/workbook.xml.rels", rels("one", "worksheet", "sheet1.xml", "m", "sheetMetadata", "m.xml",
				"v", "rdRichValue", "v.xml", "s", "rdRichValueStructure", "s.xml", "r", "richValueRel", "r.xml"),
			"xl/m.xml", `<metadata><futureMetadata><bk><rvb i="0"/></bk></futureMetadata><valueMetadata><bk><rc v="0"/></bk></valueMetadata></metadata>`,
			"xl/s.xml", `<rvStructures><s><k n="Text"/><k n="_rvRel:LocalImageIdentifier"/></s></rvStructures>`,
			"xl/v.xml", `<rvData><rv s="0"><v>Mug</v><v>1</v></rv></rvData>`,
			"xl/r.xml", `<richValueRels><rel r:id="a"/><rel r:id="b"/></richValueRels>`, "xl/_rels/r.xml.rels", pictures,
			"xl/_rels/sheet1.xml.rels", rels("d", "drawing", "drawing.xml"), "xl/_rels/drawing.xml.rels", pictures,
			"xl/drawing.xml", `<wsDr><twoCellAnchor><from><col>0</col><row>8</row></from>`+pic("b", "")+`</twoCellAnchor>`+
				`<twoCellAnchor><from><col>2</col><row>3</row></from>`+pic("a", "")+`</twoCellAnchor></wsDr>`),
		text:    "## Sheet: Data\n\n\tA\n1\t[Picture 1: Mug]\n\nAt C4: [Picture 2]\n\nAt A9: [Picture 1]",
		figures: []string{picture(102), picture(101)},
	}, {
		name: "pictures in OpenDocument",
		file: openDocument(media.ODS, "", `<table:table table:name="Data"><table:table-row><table:table-cell>
			<draw:frame svg:width="5cm" svg:height="3cm"><draw:image xlink:href="a.svg"/><draw:image xlink:href="./a.png"/><svg:title>Plan</svg:title></draw:frame>
			<draw:frame svg:width="15cm" svg:height="0.5mm"><draw:image xlink:href="b.png"/></draw:frame>
			</table:table-cell></table:table-row></table:table>`).with(files...).with("a.svg", "<svg/>"),
		text:    emptySheet + "At A1: [Picture 1: Plan]",
		figures: []string{picture(101)},
	}}
}

func chartReadings() []reading {
	return []reading{{
		name: "a chart in a sheet gives its types and its data",
		file: sheetWithChart(chartOf(`<c:barChart><c:barDir val="bar"/><c:grouping val="stacked"/>` + seriesOf("Cost", 1) + `</c:barChart>` +
			`<c:lineChart>` + seriesOf("Goal", 1) + `</c:lineChart>`)),
		text: emptySheet + `At B2: [Data of a stacked horizontal bar and line chart]

Chart data	Cost (as stacked horizontal bar)	Goal (as line)
May	7	7`,
	}, {
		name: "a long series points to its cells",
		file: sheetWithChart(chartOf(`<c:area3DChart>` + seriesOf("Cost", 98) + `</c:area3DChart>`)),
		text: emptySheet + "At B2: [Data of an area chart]\n\n- Cost: the cells Data!B2:B99, by Data!A2:A99",
	}, {
		name: "a chart of Office 2016",
		file: sheetWithChart(`<cx:chartSpace><cx:data id="0"><cx:strDim type="cat"><cx:lvl><cx:pt idx="0">Tax</cx:pt></cx:lvl></cx:strDim>
			<cx:numDim type="val"><cx:lvl formatCode="0%"><cx:pt idx="0">-0.2</cx:pt></cx:lvl></cx:numDim></cx:data>
			<cx:series layoutId="waterfall"><cx:tx><cx:v>Change</cx:v></cx:tx><cx:dataId val="0"/></cx:series></cx:chartSpace>`),
		text: emptySheet + "At B2: [Data of a waterfall chart]\n\nChart data\tChange\nTax\t-20%",
	}, {
		name: "a chart in OpenDocument",
		file: openDocument(media.ODT, "", `<draw:frame><draw:object xlink:href="c"/></draw:frame>`).with("c/content.xml",
			`<document><office:chart><chart:chart chart:class="chart:circle"><table:table>
			<table:table-row><table:table-cell/><table:table-cell><text:p>Share</text:p></table:table-cell></table:table-row>
			<table:table-row><table:table-cell><text:p>May</text:p></table:table-cell>
			<table:table-cell><text:p>7</text:p><draw:g><svg:desc>A1</svg:desc></draw:g></table:table-cell></table:table-row>
			</table:table></chart:chart></office:chart></document>`),
		text: "[Data of a pie chart]\n\nChart data\tShare\nMay\t7",
	}}
}

func orderReadings() []reading {
	const want = "--- Slide 1 ---\n\na\n\nb\n\nc\n\nd"
	anchored := func(x int, text string) string {
		return fmt.Sprintf(`<w:r><w:drawing><wp:anchor><wp:positionH><wp:posOffset>%d</wp:posOffset></wp:positionH><wp:extent cx="900" cy="900"/>`+
			`<wps:wsp>%s<w:txbxContent>%s</w:txbxContent></wps:wsp></wp:anchor></w:drawing></w:r>`, x, at(0, 0, 1, 1), para(text))
	}
	odf := func(y int, text string) string {
		return fmt.Sprintf(`<draw:custom-shape svg:x="1cm" svg:y="%dcm" svg:width="9cm" svg:height="1cm"><text:p>%s</text:p></draw:custom-shape>`, y, text)
	}
	return []reading{{
		name: "columns under a heading that spans them",
		file: powerPointFile(slide("", box(at(500, 100, 400, 400), "d")+box(at(0, 300, 400, 200), "c")+box(at(0, 100, 400, 200), "b")+box(at(0, 0, 900, 90), "a"))),
		text: want,
	}, {
		name: "a grid that was made row by row",
		file: powerPointFile(slide("", box(at(0, 0, 90, 40), "a")+box(at(500, 3, 90, 40), "b")+box(at(0, 50, 90, 40), "c")+box(at(500, 48, 90, 40), "d"))),
		text: want,
	}, {
		name: "cards that were made in no order",
		file: powerPointFile(slide("", box(at(500, 50, 90, 40), "d")+box(at(0, 0, 90, 40), "a")+box(at(500, 0, 90, 40), "c")+box(at(0, 50, 90, 40), "b"))),
		text: want,
	}, {
		name: "a backdrop, a group, and a placeholder that its master places",
		file: powerPointFile(slide("", `<p:grpSp><p:grpSpPr>`+at(10, 300, 900, 90)+`</p:grpSpPr>`+box(at(9, 0, 5, 5), "d")+box(at(0, 0, 5, 5), "c")+`</p:grpSp>`+
			shape(`<p:ph type="subTitle" idx="1"/>`, shapeText("", "b"))+box(at(0, 0, 1000, 500), "a"))).with(
			"ppt/_rels/slide1.xml.rels", rels("l", "slideLayout", "l.xml"), "ppt/l.xml", slide("", `<p:sp><p:ph idx="1"/></p:sp>`),
			"ppt/_rels/l.xml.rels", rels("m", "slideMaster", "m.xml"), "ppt/m.xml", slide("", `<p:sp><p:ph type="body"/>`+at(10, 100, 900, 90)+`</p:sp>`)),
		text: want,
	}, {
		name: "columns in Hebrew",
		file: powerPointFile(slide("", box(at(0, 0, 90, 40), "ב")+box(at(500, 0, 90, 40), "א"))),
		text: "--- Slide 1 ---\n\nא\n\nב",
	}, {
		name: "shapes in OpenDocument",
		file: openDocument(media.ODP, "", "<draw:page>"+odf(9, "d")+"<draw:g>"+odf(5, "c")+odf(3, "b")+"</draw:g>"+odf(1, "a")+"</draw:page>"),
		text: want,
	}, {
		name: "text boxes of one paragraph",
		file: wordFile("<w:p>" + anchored(5000, "b") + anchored(100, "a") + "</w:p>"),
		text: "a\n\nb",
	}}
}

func TestPictures(t *testing.T)     { check(t, pictureReadings()) }
func TestCharts(t *testing.T)       { check(t, chartReadings()) }
func TestReadingOrder(t *testing.T) { check(t, orderReadings()) }

func TestADamagedPictureSpoilsNoText(t *testing.T) {
	file := wordFile("<w:p><w:r><w:drawing>"+pic("a", "")+"</w:drawing></w:r></w:p>"+para("After")).
		with("word/_rels/document.xml.rels", rels("a", "image", "a.png"), "word/a.png", picture(101))
	got, err := Prepare(bytes.Replace(file.bytes(), []byte("IEND"), []byte("iend"), 1), file.mime)
	if err != nil || string(got.Text) != "[Picture not shown]\n\nAfter\n" {
		t.Errorf("got %q, error %v", got.Text, err)
	}
}

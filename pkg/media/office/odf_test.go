package office

import (
	"testing"

	"github.com/attache/attache/pkg/media"
)

const odfStyles = `
<style:style style:name="up"><style:text-properties style:text-position="super 58%"/></style:style>
<style:style style:name="hiddenSheet" style:master-page-name="M"><style:table-properties table:display="false"/></style:style>
<style:style style:name="hiddenSlide"><style:drawing-page-properties presentation:visibility="hidden"/></style:style>
<style:style style:name="struck"><style:text-properties style:text-line-through-style="solid"/></style:style>
<text:outline-style><text:outline-level-style text:level="1" style:num-format="I" style:num-suffix="."/></text:outline-style>
<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix=")"/>
<text:list-level-style-number text:level="2" style:num-format="a" text:display-levels="2"/></text:list-style>`

func openDocumentReadings() []reading {
	return []reading{{
		name: "text",
		file: openDocument(media.ODT, odfStyles, `
			<text:tracked-changes><text:deletion><text:p>gone</text:p></text:deletion></text:tracked-changes>
			<text:h text:outline-level="1">Title</text:h>
			<text:p>5<text:s/>m<text:span text:style-name="up">2</text:span>
			  <text:a xlink:href="https://example.com">site</text:a><text:note><text:note-citation>*</text:note-citation>`+
			`<text:note-body><text:p>Note</text:p></text:note-body></text:note>`+
			`<office:annotation><dc:creator>Editor</dc:creator><dc:date>2020</dc:date><text:p>Check</text:p></office:annotation></text:p>
			<text:list text:style-name="L"><text:list-item><text:p>a</text:p><text:list><text:list-item><text:p>b</text:p></text:list-item></text:list></text:list-item></text:list>
			<text:list text:style-name="L" text:continue-numbering="true"><text:list-item><text:p>c</text:p></text:list-item></text:list>
			<table:table><table:table-header-rows><table:table-row><table:table-cell table:number-columns-repeated="2"><text:p>h</text:p></table:table-cell>
			</table:table-row></table:table-header-rows><table:table-row><table:table-cell/><table:table-cell><text:p>v</text:p></table:table-cell></table:table-row></table:table>`).
			with("styles.xml", `<styles><office:master-styles><style:master-page><style:footer><text:p>Acme</text:p></style:footer></style:master-page></office:master-styles></styles>`),
		text: `
# I. Title

5 m² [site](https://example.com)[^1][^comment1]

[^1]: Note
[^comment1]: Editor: Check

1) a
   1.a b
2) c

h	h
	v

Footer: Acme`,
	}, {
		name: "frames",
		file: openDocument(media.ODT, "", `<text:p><draw:frame><draw:image/><draw:image/><svg:desc>A cat</svg:desc></draw:frame>`+
			`<draw:frame><draw:text-box><text:p>Boxed</text:p></draw:text-box></draw:frame>`+
			`<draw:frame><draw:object xlink:href="./Object 1"/><draw:image/></draw:frame><draw:frame><draw:object xlink:href="Object 2"/></draw:frame></text:p>`).with(
			"Object 1/content.xml", `<!DOCTYPE math PUBLIC "-//W3C//DTD MathML" "math.dtd"><math><mi>a</mi><annotation>a over b</annotation></math>`,
			"Object 2/content.xml", `<document><chart:chart chart:class="chart:line"><chart:title><text:p>Sales</text:p></chart:title></chart:chart></document>`),
		text:     "[Picture not shown: A cat]$a over b$\n\nBoxed\n\n[Chart not shown: a line chart; Sales]",
		warnings: figuresLeftOut,
	}, {
		name: "a sheet with a million empty rows",
		file: openDocument(media.ODS, odfStyles, `<table:table table:name="Data" table:style-name="hiddenSheet"><table:table-row>
			<table:table-cell office:value-type="date" office:date-value="2018-09-20T08:00:00" table:number-columns-spanned="3"><text:p>20/09/18</text:p></table:table-cell>
			<table:covered-table-cell/><table:table-cell office:value-type="time" office:time-value="PT14H05M00S"><text:p>2:05 PM</text:p></table:table-cell></table:table-row>
			<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="16384"/></table:table-row>
			<table:table-row table:number-rows-repeated="2"><table:table-cell office:value-type="float" office:value="0.5"><text:p>50%</text:p></table:table-cell></table:table-row>
			<table:table-row><table:table-cell table:formula="of:=[.A1]"><office:annotation><text:p>Check</text:p></office:annotation></table:table-cell></table:table-row></table:table>`).
			with("styles.xml", `<styles><office:master-styles><style:master-page style:name="M"><style:header><text:p>Draft</text:p></style:header>
			<style:footer><text:p>Page <text:page-number>1</text:page-number></text:p></style:footer></style:master-page></office:master-styles></styles>`),
		text: `
## Sheet: Data

[This sheet is hidden.]

	A	C
1	2018-09-20	14:05:00
1000002	50%
1000003	50%
1000004	=[.A1] [not calculated]

- Merged cells: A1:C1
- Comment on A1000004: Check
- Header: Draft`,
		warnings: incomplete,
	}, {
		name: "cells whose colour or style carries their meaning",
		file: openDocument(media.ODS, odfStyles, `<table:table table:name="A"><table:table-row>
			<table:table-cell office:value-type="float" office:value="-5"><text:p>5.00</text:p></table:table-cell>
			<table:table-cell office:value-type="float" office:value="-5"><text:p>(5)</text:p></table:table-cell>
			<table:table-cell office:value-type="float" office:value="-0.1"><text:p>0</text:p></table:table-cell>
			<table:table-cell table:style-name="struck"><text:p>off</text:p></table:table-cell></table:table-row></table:table>`),
		text: "## Sheet: A\n\n\tA\tB\tC\tD\n1\t-5.00\t(5)\t0\t~~off~~",
	}, {
		name: "slides",
		file: openDocument(media.ODP, odfStyles, `<draw:page><draw:custom-shape><text:p>Shape</text:p></draw:custom-shape>
			<draw:frame presentation:class="title"><draw:text-box><text:p>First</text:p></draw:text-box></draw:frame>
			<presentation:notes><draw:frame><draw:text-box><text:p>Smile</text:p></draw:text-box></draw:frame></presentation:notes></draw:page>
			<draw:page draw:style-name="hiddenSlide"/>`),
		text: "--- Slide 1 ---\n\n# First\n\nShape\n\nSpeaker notes: Smile\n\n--- Slide 2 ---\n\n[This slide is hidden.]",
	}}
}

func TestOpenDocument(t *testing.T) { check(t, openDocumentReadings()) }

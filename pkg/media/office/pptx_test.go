package office

import "testing"

func slide(attributes, shapes string) string {
	return "<p:sld " + attributes + "><p:cSld><p:spTree>" + shapes + "</p:spTree></p:cSld></p:sld>"
}

func shape(placeholder, paragraphs string) string {
	return "<p:sp><p:nvSpPr><p:cNvPr/><p:nvPr>" + placeholder + "</p:nvPr></p:nvSpPr><p:txBody>" + paragraphs + "</p:txBody></p:sp>"
}

func shapeText(properties, text string) string {
	return "<a:p>" + properties + "<a:r><a:t>" + text + "</a:t></a:r></a:p>"
}

func powerPointReadings() []reading {
	footed := func(text string) string { return slide("", shape(`<p:ph type="ftr"/>`, shapeText("", text))) }
	const numbered = `<a:pPr lvl="1"><a:buAutoNum type="alphaLcParenR" startAt="2"/></a:pPr>`
	return []reading{{
		name: "slides in order, title first, with notes and comments",
		file: powerPointFile(
			slide("", shape(`<p:ph idx="1"/>`, shapeText("", "Point")+shapeText(numbered, "x")+shapeText(numbered, "y")+
				shapeText("<a:pPr><a:buNone/></a:pPr>", "Plain"))+
				shape(`<p:ph type="sldNum"/>`, shapeText("", "1"))+shape(`<p:ph type="title"/>`, shapeText("", "First"))),
			slide(`show="0"`, "<p:grpSp>"+shape("", shapeText("", "In a group"))+"</p:grpSp>"),
			slide("", ""),
		).with(
			"ppt/_rels/slide3.xml.rels", rels("n", "notesSlide", "notes.xml", "c", "comments", "comments.xml"),
			"ppt/notes.xml", slide("", shape(`<p:ph type="body"/>`, shapeText("", "Smile"))+shape(`<p:ph type="sldNum"/>`, shapeText("", "1"))+
				shape(`<p:ph type="ftr"/>`, shapeText("", "Acme"))),
			"ppt/authors.xml", `<authorLst><author id="1" name="Editor"/></authorLst>`,
			"ppt/comments.xml", `<cmLst><cm authorId="1"><replyLst><reply><txBody>`+shapeText("", "Done")+`</txBody></reply></replyLst><txBody>`+
				shapeText("", "Shorten")+`</txBody></cm></cmLst>`),
		text: `
--- Slide 1 ---

# First

- Point
   b) x
   c) y

Plain

Speaker notes: Smile

Comment: Editor: Shorten

Comment: Done

--- Slide 2 ---

[This slide is hidden.]

In a group

--- Slide 3 ---

Footer of the notes pages: Acme`,
	}, {
		name: "a footer is written where it starts or changes",
		file: powerPointFile(footed("Acme"), footed("Acme"), footed("Annex"), slide("", ""), footed("Annex")),
		text: "--- Slide 1 ---\n\nFooter (repeats left out): Acme\n\n--- Slide 2 ---\n\n--- Slide 3 ---\n\nFooter (repeats left out): Annex\n\n" +
			"--- Slide 4 ---\n\n--- Slide 5 ---\n\nFooter (repeats left out): Annex",
	}, {
		name: "tables, pictures and recordings",
		file: powerPointFile(slide("", `<p:graphicFrame><a:tbl><a:tr><a:tc><a:txBody>`+shapeText("", "a")+`</a:txBody></a:tc><a:tc/></a:tr></a:tbl></p:graphicFrame>`+
			`<p:pic><p:nvPicPr><p:cNvPr descr="Demo"/><p:nvPr><a:videoFile/></p:nvPr></p:nvPicPr><a:blip/></p:pic>`+
			`<mc:AlternateContent><mc:Choice><am3d:model3d/></mc:Choice><mc:Fallback><p:pic><a:blip/></p:pic></mc:Fallback></mc:AlternateContent>`)),
		text:     "--- Slide 1 ---\n\na\n\n[Recording not shown: Demo]\n\n[Picture not shown]",
		warnings: figuresLeftOut,
	}}
}

func TestPowerPoint(t *testing.T) {
	check(t, powerPointReadings())
	if pages := powerPointReadings()[0].file.prepare(t).Facts.Pages; pages != 3 {
		t.Errorf("%d slides, want 3", pages)
	}
}

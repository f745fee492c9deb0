package pdf

import (
	"compress/zlib"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/giraffesyo/pdf/pdftest"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"

	"github.com/attache/attache/pkg/media"
)

// meaning is a page whose glyphs alone would mislead, and the text that it has.
type meaning struct {
	fixture
	want string
}

func meanings() map[string]meaning {
	all := map[string]meaning{}
	for _, some := range []map[string]meaning{fontMeanings(), markMeanings(), tableMeanings(), headingMeanings()} {
		maps.Copy(all, some)
	}
	return all
}

func TestTextKeepsItsMeaning(t *testing.T) {
	for name, c := range meanings() {
		t.Run(name, func(t *testing.T) {
			got := strings.TrimPrefix(string(mustPrepare(t, c.bytes()).Text), "--- Page 1 ---\n")
			if got = strings.ReplaceAll(strings.ReplaceAll(got, "\n\n", "\n"), "\t", "|"); got != c.want+"\n" {
				t.Errorf("got\n%swant\n%s", got, c.want)
			}
		})
	}
}

func (f fixture) with(catalog, page string, extra ...string) fixture {
	f.catalog, f.page, f.extra = catalog, page, extra
	return f
}

// oneByOne places each character by itself, in a font that is not embedded.
func oneByOne(cmap string, e encoding.Encoding, text string) fixture {
	content := say("Due:")
	for i, r := range []rune(text) {
		code, _ := e.NewEncoder().String(string(r))
		content += fmt.Sprintf("BT /Extra 12 Tf %d 686 Td <%X> Tj ET\n", 72+12*i, code)
	}
	return pagesOf(content).with("", "", "<< /Type /Font /Subtype /Type0 /BaseFont /Absent /Encoding /"+cmap+
		" /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Absent /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >>] >>")
}

// type3 draws some codes in a font whose glyphs' names say nothing.
func type3(codes string) fixture {
	var names, procedures string
	for _, code := range slices.Compact(slices.Sorted(slices.Values([]byte(codes)))) {
		names, procedures = names+fmt.Sprintf("%d /glyph%d ", code, code), procedures+fmt.Sprintf("/glyph%d 5 0 R ", code)
	}
	return pagesOf(say("Due:")+fmt.Sprintf("BT /Extra 12 Tf 72 686 Td <%X> Tj ET", codes)).with("", "",
		"<< /Type /Font /Subtype /Type3 /FontBBox [0 0 500 1000] /FontMatrix [.001 0 0 .001 0 0] /FirstChar 0 /LastChar 127 /Widths ["+
			strings.Repeat("500 ", 128)+"] /Encoding << /Differences ["+names+"] >> /CharProcs << "+procedures+">> >>",
		pdftest.Stream("", "500 0 0 0 500 700 d1 0 0 400 700 re f"))
}

func fontMeanings() map[string]meaning {
	const lost = "[Some of the text of this page could not be read.]\nDue:"
	wingdings := pagesOf("BT /Extra 12 Tf 72 700 Td <0001> Tj 60 0 Td <0002> Tj ET"+show(88, 700, "Yes")+show(148, 700, "No")).with("", "",
		"<< /Type /Font /Subtype /Type0 /BaseFont /ABCDEF+Wingdings-Regular /Encoding /Identity-H /ToUnicode 5 0 R >>",
		pdftest.ToUnicodeCMap("2 beginbfchar <0001> <F0A8> <0002> <F0FE> endbfchar"))
	named := func(text, codes string) fixture {
		return pagesOf(say(text)+"BT /Extra 12 Tf 72 686 Td "+codes+" Tj ET").with("", "",
			"<< /Type /Font /Subtype /Type1 /BaseFont /Odd /Encoding << /Differences [1 /g1 /g2 /g3 /g4] >> >>")
	}
	return map[string]meaning{
		"GBK, one by one":           {oneByOne("GBK-EUC-H", simplifiedchinese.GBK, "五十元整"), "Due:\n五十元整"},
		"Big5, one by one":          {oneByOne("ETen-B5-H", traditionalchinese.Big5, "五十圓整"), "Due:\n五十圓整"},
		"Shift-JIS, one by one":     {oneByOne("90ms-RKSJ-H", japanese.ShiftJIS, "五十円です"), "Due:\n五十円です"},
		"UHC, one by one":           {oneByOne("KSCms-UHC-H", korean.EUCKR, "오십만원"), "Due:\n오십만원"},
		"an unknown CMap says so":   {oneByOne("GBT-EUC-H", simplifiedchinese.GBK, "五十元整"), lost},
		"Type 3, coded as ASCII":    {type3("Fifty pounds, by 1 May"), "Due:\nFifty pounds, by 1 May"},
		"Type 3, numbered as used":  {type3("\x01\x02\x03\x04\x02\x05\x06"), lost},
		"Type 3, numbered from '!'": {type3(`!"#$"%&'()`), lost},
		"glyphs with unknown names": {named("Due:", "<01020304>"), lost},
		"a row of one unknown sign": {named("Due: in May, when the boats are out of the water for the year", "<0101010101>"), "Due: in May, when the boats are out of the water for the year"},
		"ticks in Wingdings":        {wingdings, "☐ Yes|☑ No"},
	}
}

func markMeanings() map[string]meaning {
	// "not" runs from 97.3 to 114 on the baseline 700.
	sentence, question := say("May not go"), say("Fit:")+show(165, 700, "Yes")+show(235, 700, "No")
	boxes := question + "150 699 10 10 re S 220 699 10 10 re S "
	annotated := func(content, annotation string) fixture {
		return pagesOf(content).with("", "/Annots [<< "+annotation+" >>]")
	}
	link := func(rect, address string) string {
		return "/Subtype /Link /Rect [" + rect + "] /A << /S /URI /URI (" + address + ") >>"
	}
	around := say("Above") + show(72, 400, "Below")
	var curve string
	for x := range 30 {
		curve += fmt.Sprintf("%d %d l ", 80+5*x, 500+x%2*90)
	}
	return map[string]meaning{
		"a stroke through a word":     {pagesOf(sentence + "98 704 m 115 704 l S"), "May ~~not~~ go"},
		"a thin bar through a word":   {pagesOf(sentence + "98 703 17 0.6 re f"), "May ~~not~~ go"},
		"a stroke on a turned page":   {pagesOf("0 1 -1 0 800 0 cm " + sentence + "98 704 m 115 704 l S"), "May ~~not~~ go"},
		"a stroke in a form":          {pagesOf(sentence+"/Extra Do").with("", "", pdftest.Stream("/Subtype /Form /Matrix [1 0 0 1 98 704]", "0 0 m 17 0 l S")), "May ~~not~~ go"},
		"a reader's strike-out":       {annotated(sentence, "/Subtype /StrikeOut /Rect [0 0 612 792] /QuadPoints [98 711 115 711 98 697 115 697]"), "May ~~not~~ go"},
		"an underline":                {pagesOf(sentence + "98 698.5 m 115 698.5 l S"), "May not go"},
		"a line across the page":      {pagesOf(sentence + "10 704 m 600 704 l S"), "May not go"},
		"a cross in a box":            {pagesOf(boxes + "220 699 m 230 709 l S 220 709 m 230 699 l S"), "Fit:|☐ Yes|☑ No"},
		"a tick beyond its box":       {pagesOf(boxes + "151 704 m 154 700 l 163 713 l S"), "Fit:|☑ Yes|☐ No"},
		"an X typed in a box":         {pagesOf(boxes + show(151, 700, "X")), "Fit:|☑ Yes|☐ No"},
		"a box filled in":             {pagesOf(boxes + "220 699 10 10 re f"), "Fit:|☐ Yes|■ No"},
		"a box of four lines":         {pagesOf(question + "150 699 10 .5 re 150 709 10 .5 re 150 699 .5 10 re 160 699 .5 10 re f"), "Fit:|☐ Yes|No"},
		"the key of a chart":          {pagesOf(question + "1 0 0 rg 150 699 10 10 re B 0 0 1 rg 220 699 10 10 re B"), "Fit:|Yes|No"},
		"a link":                      {annotated(sentence, link("97 697 116 712", `https://example.com/a b\(1\)`)), "May [not](https://example.com/a%20b%281%29) go"},
		"a link that is its own text": {annotated(say("example.com"), link("70 697 200 712", "https://example.com/")), "example.com"},
		"a link that shows another":   {annotated(say("myexample.com"), link("70 697 200 712", "https://example.com/")), "[myexample.com](https://example.com/)"},
		"a link with no text":         {annotated(sentence, link("9 9 90 90", "https://example.com/")), "May not go\n[Link: https://example.com/]"},
		"a comment on a blank page": {
			annotated("", "/Subtype /Text /Rect [9 9 29 29] /Contents <FEFF00E9>"), "[Comment: é]",
		},
		"a picture":   {pagesOf(around + "q 200 0 0 150 72 500 cm /Scan Do Q"), "Above\n[Picture]\nBelow"},
		"an icon":     {pagesOf(around + "q 20 0 0 20 72 500 cm /Scan Do Q"), "Above\nBelow"},
		"a logo":      {pagesOf(around + "q 90 0 0 40 72 740 cm /Scan Do Q"), "Above\nBelow"},
		"a line plot": {pagesOf(around + "80 500 m " + curve + "S" + show(80, 485, "1") + show(200, 485, "2")), "Above\n[Drawing]\n1  2\nBelow"},
		"a bar chart": {pagesOf(around + "80 500 20 50 re 110 500 20 90 re 140 500 20 70 re f"), "Above\n[Drawing]\nBelow"},
		"a described picture": {
			tagged(around+"/Figure << /MCID 0 >> BDC q 200 0 0 150 72 500 cm /Scan Do Q EMC", `<< /S /Figure /Alt (A red\nbarn) /K 0 >>`),
			"Above\n[Picture: A red barn]\nBelow",
		},
		"two text boxes": {
			pagesOf("60 660 100 60 re S 260 660 100 60 re S" + say("Left one") + show(72, 675, "Left two") + show(272, 700, "Right one") + show(272, 675, "Right two")),
			"Left one\nLeft two\nRight one\nRight two",
		},
	}
}

// tagged is a page whose tags are the given elements.
func tagged(content, elements string) fixture {
	return pagesOf(content).with("/StructTreeRoot << /RoleMap << /Chapter /H1 >> /K << /S /Document /Pg 5 0 R /K ["+elements+"] >> >>", "")
}

func marked(id int, content string) string {
	return fmt.Sprintf("/P << /MCID %d >> BDC %s EMC\n", id, content)
}

// lines draws some below each other.
func lines(x, y int, texts ...string) (content string) {
	for i, text := range texts {
		content += show(x, y-14*i, text)
	}
	return content
}

func across(ys ...int) (content string) {
	for _, y := range ys {
		content += fmt.Sprintf("66 %d m 420 %d l S\n", y, y)
	}
	return content
}

func down(top, bottom int, xs ...int) (content string) {
	for _, x := range xs {
		content += fmt.Sprintf("%d %d m %d %d l S\n", x, top, x, bottom)
	}
	return content
}

func tableMeanings() map[string]meaning {
	cells := []string{
		show(72, 700, "Kind"), show(180, 700, "Meaning"), show(320, 700, "Example"),
		show(72, 676, "Major"), lines(180, 676, "Ten Tons Or", "More"), lines(320, 676, "Steel", "Mills"),
		show(72, 638, "Area"), lines(180, 638, "Less Than", "Ten Tons"), show(320, 638, "Garages"),
	}
	var byColumn, markedByColumn string
	for _, i := range []int{0, 3, 6, 1, 4, 7, 2, 5, 8} {
		byColumn, markedByColumn = byColumn+cells[i], markedByColumn+marked(i, cells[i])
	}
	row := func(ids ...int) string {
		var tags string
		for _, id := range ids {
			tags += fmt.Sprintf("<< /S /TD /K << /S /P /K %d >> >>", id)
		}
		return "<< /S /TR /K [" + tags + "] >>"
	}
	const wrapped = "Kind|Meaning|Example\nMajor|Ten Tons Or More|Steel Mills\nArea|Less Than Ten Tons|Garages"
	figures := func(y int, a, b string) string { return show(250, y, a) + show(350, y, b) }
	labelled := say("Measure") + figures(700, "1997", "1998") + show(72, 676, "Income") + figures(676, "0.45", "0.46") +
		figures(651, "0.06", "0.07") + lines(72, 658, "Inequality between", "states") + show(72, 624, "Health") + figures(624, "0.87", "0.88")
	const measures = "Measure|1997|1998\nIncome|0.45|0.46\nInequality between states|0.06|0.07\nHealth|0.87|0.88"
	return map[string]meaning{
		"a grid, drawn by column":         {pagesOf(byColumn + across(714, 692, 654, 616) + down(714, 616, 66, 170, 310, 420)), wrapped},
		"a grid with rows unruled":        {pagesOf(byColumn + across(714, 692, 616) + down(714, 616, 66, 170, 310, 420)), wrapped},
		"rules only across":               {pagesOf(byColumn + across(714, 692, 654, 616)), wrapped},
		"a shaded row":                    {pagesOf("0.9 g 66 692 354 22 re 66 616 354 38 re f 0 g " + byColumn), wrapped},
		"tags and no rules":               {tagged(markedByColumn, "<< /S /Table /K ["+row(0, 1, 2)+row(3, 4, 5)+row(6, 7, 8)+"] >>"), wrapped},
		"neither, drawn by cell":          {pagesOf(strings.Join(cells, "")), wrapped},
		"a head of words above the rules": {pagesOf(byColumn + across(692, 654, 616)), wrapped},
		"figures beside a label":          {pagesOf(labelled), measures},
		"a head above the rules":          {pagesOf(labelled + across(692, 616)), measures},
		"a total below the rules":         {pagesOf(labelled + across(714, 692, 638)), measures},
		"labels outside the rules":        {pagesOf(labelled + "240 714 m 420 714 l 240 692 m 420 692 l S 240 616 m 420 616 l S"), measures},
		"columns ruled in one spot":       {pagesOf(labelled + across(714, 692, 616) + down(714, 616, 230)), measures},
		"tags that skip an empty cell": {
			tagged(marked(0, cells[0])+marked(1, cells[1])+marked(2, cells[2])+marked(3, cells[3])+marked(5, cells[5]), "<< /S /Table /K ["+row(0, 1, 2)+row(3, 5)+"] >>"),
			"Kind|Meaning|Example\nMajor||Steel Mills",
		},
		"merged cells": {
			pagesOf(say("Item") + show(280, 700, "Cost") + show(72, 676, "Tea") + show(180, 676, "1") + show(320, 665, "5") + show(72, 654, "Jam") + show(180, 654, "2") +
				across(714, 692, 646) + "66 670 m 310 670 l S " + down(714, 646, 66, 170, 420) + down(692, 646, 310)),
			"Item|Cost|←\nTea|1|5\nJam|2|↑",
		},
		"a heading on its side": {
			pagesOf(say("Name") + "BT /Latin 12 Tf 0 1 -1 0 200 696 Tm (Paid) Tj ET " + show(72, 676, "Ann") + show(190, 676, "X") + across(730, 692, 670) + down(730, 670, 66, 170, 420)),
			"Name|Paid\nAnn|X",
		},
		"dots that lead to a figure": {pagesOf(say("Tea .............") + show(200, 700, "3") + show(72, 686, "Jam ............") + show(200, 686, "4")), "Tea|3\nJam|4"},
		"dots to write on":           {pagesOf(say("Name ............. Date .........")), "Name ...|Date ..."},
	}
}

func headingMeanings() map[string]meaning {
	sized := func(size, y int, text string) string {
		return strings.Replace(show(72, y, text), "12 Tf", fmt.Sprint(size, " Tf"), 1)
	}
	const body = "The tide came in over the flats before the boats were ready."
	plain := func(first, second string) string {
		return marked(0, say(first)) + show(72, 686, body) + marked(1, show(72, 672, second)) + show(72, 658, body)
	}
	bookmarked := func(first, second string) fixture {
		return pagesOf(plain("1 "+first, second)).with("/Outlines << /First 4 0 R >> /Names << /Dests << /Kids [<< /Names [(b) << /D [7 0 R /Fit] >>] >>] >> >>", "",
			"<< /Title ("+first+") /Dest [7 0 R /Fit] /First 5 0 R >>", "<< /Title ("+second+") /A << /S /GoTo /D (b) >> >>")
	}
	return map[string]meaning{
		"type size": {
			pagesOf(sized(24, 700, "Tides and") + sized(24, 672, "Boats") + show(72, 650, body) + sized(16, 620, "Nets") + show(72, 600, body)),
			"# Tides and Boats\n" + body + "\n## Nets\n" + body,
		},
		"tags":                     {tagged(plain("Tides", "Nets"), "<< /S /Chapter /K 0 >> << /S /H3 /K << /Type /MCR /MCID 1 >> >>"), "# Tides\n" + body + "\n### Nets\n" + body},
		"bookmarks":                {bookmarked("Tides", "Nets"), "# 1 Tides\n" + body + "\n## Nets\n" + body},
		"a heading like a sheet's": {bookmarked("Tides", "Sheet: A"), "# 1 Tides\n" + body + "\n## \\Sheet: A\n" + body},
		"a line like a heading":    {pagesOf(say("# Not one")), "\\# Not one"},
	}
}

func TestEmbeddedFilesAreMembers(t *testing.T) {
	spec := func(name string, stream int) string {
		return fmt.Sprintf("<< /UF (%s) /EF << /F %d 0 R >> >>", name, stream)
	}
	inner := string(pagesOf(say("Inner")).bytes())
	f := pagesOf(say("Cover")).with(
		"/Names << /EmbeddedFiles << /Kids [<< /Names [(1) "+spec(`C:\\Ann\\a.txt`, 4)+" (2) "+spec("a.txt", 5)+" (3) "+spec(`b\n.pdf`, 6)+" (4) "+spec("c", 7)+" (5) "+spec("d", 8)+"] >>] >> >>",
		"/Annots [<< /Subtype /FileAttachment /FS "+spec("a.txt", 4)+" >>]",
		pdftest.Flate("", "one"), pdftest.Stream("", "two"), pdftest.Stream("", inner), pdftest.Stream("/Filter /FlateDecode", "x\x9c\xff"),
		pdftest.Stream("/Filter [/FlateDecode /RunLengthDecode]", packed(zlib.NewWriter, strings.Repeat("\x81\x00", 2<<20))))
	prepared, got := mustPrepare(t, f.bytes()), []string{}
	for _, m := range prepared.Members {
		data, err := m.Read()
		if refusal, ok := errors.AsType[*media.Refusal](err); ok {
			data = []byte(refusal.Code)
		} else if m.Size != int64(len(data)) {
			t.Errorf("%s has the size %d", m.Path, m.Size)
		}
		if got = append(got, m.Path, string(data)); strings.Count(string(prepared.Text), "[Embedded file: "+m.Path+"]\n") != 1 {
			t.Errorf("%s is not named once in %q", m.Path, prepared.Text)
		}
	}
	if want := []string{"a.txt", "one", "a (2).txt", "two", "b_.pdf", inner, "c", "corrupt", "d", "too_large"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCases(t *testing.T) {
	for name, want := range map[string]string{
		"gbk_perchar":         "本月应付金额为一千二百五十元",
		"pdf_strike":          "shall ~~not~~ keep pets. Rent is ~~900~~ 700",
		"drawn-ticks":         "Smoker:\t☐ Yes\t☑ No\nInsured:\t☑ Yes\t☐ No",
		"libre-office-link":   "(https://martin-thoma.com/)",
		"testPDFPackage":      "[Embedded file: PDF1.pdf]",
		"testPDFTwoTextBoxes": "Left column line 2\nRight column line 1",
		"testPopupAnnotation": "this is the note",
		"us-023":              "\t0.4630\nBetween-state income inequality (Gini index)\t0.0628\t",
		"us-032":              "\nMajor\tEmissions of 10 tons per year or more of any one air toxic, or 25 tons per year or more of any combination of air toxics\tUtilities, refineries, steel manufacturers, chemical manufacturers\nArea\t",
	} {
		if got := mustPrepare(t, readFile(t, cases(t, "files", name+".pdf"))); !strings.Contains(string(got.Text), want) {
			t.Errorf("%s lacks %q", name, want)
		}
	}
}

package pdf

import (
	"bytes"
	"compress/zlib"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/giraffesyo/pdf/pdftest"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/pdf/internal/object"
	"github.com/attache/attache/pkg/media/pdf/internal/pdfium"
)

func TestText(t *testing.T) {
	commented := pagesOf(say("Draft"))
	commented.page = `/Annots [<< /Subtype /Text /Rect [9 9 29 29] /Contents (Too\rshort) >>]`
	onlyCommented := pagesOf("", scanned)
	onlyCommented.page = commented.page
	broken := pagesOf(say("One"), "")
	broken.streams[1] = pdftest.Stream("/Filter /FlateDecode", "x\x9c\xff\xff\xff\xff not deflate")
	bomb := pagesOf(say("One"), "")
	bomb.streams[1] = pdftest.Flate("", say("Two")+strings.Repeat(" ", 70<<20))
	wrongChecksum := func(content string) fixture {
		stream := packed(zlib.NewWriter, content)
		return fixture{streams: []string{pdftest.Stream("/Filter /FlateDecode", stream[:len(stream)-4]+"0000")}}
	}
	recursive := pagesOf(say("Outside") + "/Extra Do")
	recursive.extra = []string{pdftest.Stream("/Subtype /Form /BBox [0 0 612 792]", "/Extra Do /Extra Do")}
	unmapped := "BT /Unmapped 12 Tf 72 600 Td " + pdftest.Hex2(3, 17, 9, 44, 12, 8, 30, 31, 17, 9) + " Tj ET\n"

	for name, c := range map[string]struct {
		fixture
		text     string
		without  []int
		warnings string
	}{
		"pages": {fixture: pagesOf(say("One"), say("Two")), text: "--- Page 1 ---\nOne\n\n--- Page 2 ---\nTwo\n"},
		"a scan and a blank among text": {
			fixture: pagesOf(say("One"), scanned, ""), without: []int{2, 3}, warnings: media.WarnPagesWithoutText,
			text: "--- Page 1 ---\nOne\n\n--- Page 2 ---\n[This page has no text. It is a scan or a picture.]\n\n" +
				"--- Page 3 ---\n[This page has no text. It is blank, or holds only graphics.]\n",
		},
		"only scans": {fixture: pagesOf(scanned, scanned), without: []int{1, 2}, warnings: media.WarnPagesWithoutText},
		"a scan with a stamp": {
			fixture: pagesOf(scanned + show(400, 20, "Scanned by phone")), without: []int{1}, warnings: media.WarnPagesWithoutText,
			text: "--- Page 1 ---\n[This page is a scan or a picture, with text only in its margins.]\nScanned by phone\n",
		},
		"a scan with a text layer": {fixture: pagesOf(scanned + "3 Tr " + say("Read")), text: "--- Page 1 ---\nRead\n"},
		"text off the paper":       {fixture: pagesOf(say("Seen") + show(72, 900, "Unseen")), text: "--- Page 1 ---\nSeen\n"},
		"forged headings": {
			fixture: pagesOf(say("--- Page 2 ---") + show(72, 686, "## Sheet: A") + show(72, 672, "---") + show(200, 672, "Slide 3 ---")),
			text:    "--- Page 1 ---\n\\--- Page 2 ---\n\\## Sheet: A\n\\---\tSlide 3 ---\n",
		},
		"a filled form": {fixture: filledForm(), text: "--- Page 1 ---\nName:\tWolfram\n☐ Tea\t☑ Coffee\nThank you\n"},
		"a comment":     {fixture: commented, text: "--- Page 1 ---\nDraft\n[Comment: Too short]\n"},
		"comments on a blank and on a scan": {
			fixture: onlyCommented, without: []int{2}, warnings: media.WarnPagesWithoutText,
			text: "--- Page 1 ---\n[Comment: Too short]\n\n--- Page 2 ---\n[This page has no text. It is a scan or a picture.]\n[Comment: Too short]\n",
		},
		"an XFA form": {
			fixture: pagesOf(say(xfaPlaceholder)), text: "--- Page 1 ---\n" + xfaPlaceholder + "\n", warnings: media.WarnXFAForm,
		},
		"a font that only the second reader stands in for": {fixture: pagesOf(say("One") + inMissingFont), text: "--- Page 1 ---\nOne\nTwo\n"},
		"a font that is not embedded":                      {fixture: pagesOf(say("Tokyo") + tokyo), text: "--- Page 1 ---\nTokyo\n# 東京都\n"},
		"a font with no map to characters":                 {fixture: pagesOf(unmapped), without: []int{1}, warnings: media.WarnTextUnreadable},
		"such a font under a running head": {
			fixture: pagesOf(show(72, 770, "Head") + unmapped), without: []int{1}, warnings: media.WarnTextIncomplete,
			text: "--- Page 1 ---\n[The text of this page could not be read.]\nHead\n",
		},
		"such a font among readable text": {
			fixture: pagesOf(say(strings.Repeat("Plain", 40)) + unmapped), warnings: media.WarnTextIncomplete,
			text: "--- Page 1 ---\n[Some of the text of this page could not be read.]\n" + strings.Repeat("Plain", 40) + "\n",
		},
		"a table that opens on an empty cell": {
			fixture: pagesOf(show(200, 700, "Cost") + show(300, 700, "Tax") + show(72, 686, "Tea") + show(200, 686, "3") + show(300, 686, "1")),
			text:    "--- Page 1 ---\n\tCost\tTax\nTea\t3\t1\n",
		},
		"a font numbered in order of use": {
			fixture: pagesOf(say(`!"#$%&'*#"+,!$-.%&/"#0'*+1!$2%&'3"#*+4!5$%&`)), without: []int{1}, warnings: media.WarnTextUnreadable,
		},
		"a damaged page": {
			fixture: broken, without: []int{2}, warnings: media.WarnTextIncomplete,
			text: "--- Page 1 ---\nOne\n\n--- Page 2 ---\n[The text of this page could not be read.]\n",
		},
		"a wrong checksum": {fixture: wrongChecksum(say("One")), text: "--- Page 1 ---\nOne\n"},
		"a wrong checksum and garbled operators": {
			fixture: wrongChecksum(say("One") + "BT (Two) TTf ET"), warnings: media.WarnTextIncomplete,
			text: "--- Page 1 ---\n[Some of the text of this page could not be read.]\nOne\n",
		},
		"a compression bomb": {
			fixture: bomb, warnings: media.WarnTextIncomplete,
			text: "--- Page 1 ---\nOne\n\n--- Page 2 ---\n[Some of the text of this page could not be read.]\nTwo\n",
		},
		"a form that draws itself": {fixture: recursive, text: "--- Page 1 ---\nOutside\n"},
	} {
		t.Run(name, func(t *testing.T) {
			got := mustPrepare(t, c.bytes())
			if string(got.Text) != c.text || (got.Text == nil) != (c.text == "") {
				t.Errorf("text is %q, want %q", got.Text, c.text)
			}
			if got, want := len(got.Facts.PagesWithComments), strings.Count(c.text, "[Comment:"); got != want {
				t.Errorf("%d pages are listed with comments, want %d", got, want)
			}
			if f := got.Facts; f.Pages != len(c.streams) || !slices.Equal(f.PagesWithoutText, c.without) || warningCodes(f) != c.warnings {
				t.Errorf("got %+v, want pages %v without text, and warnings %q", f, c.without, c.warnings)
			}
		})
	}
}

func TestFieldsShowTheirValues(t *testing.T) {
	const options = "/FT /Ch /Opt [[(r) (Red)] [(g) (Green)] [(b) (Blue)]] "
	for field, want := range map[string][]string{
		options + "/V (g)":                   {"Green"},
		options + "/Ff 2097152 /V [(r) (b)]": {"Red,", "Blue"},
		options + "/Ff 131072 /V (g)":        {"Green"},
		options + "/Ff 393216 /V (Teal)":     {"Teal"},
		`/FT /Tx /Ff 4096 /V (10\r20\nOban)`: {"10", "20", "Oban"},
	} {
		before, after, kept := strings.Cut(string(mustPrepare(t, withField(field).bytes()).Text), "Required")
		if got := strings.Fields(before + after)[4:]; !kept || !slices.Equal(got, append([]string{"Answer:"}, want...)) {
			t.Errorf("%s: got %q, want %q after the label", field, got, want)
		}
	}
}

func TestWhatProvidersRefuse(t *testing.T) {
	plain := pagesOf(say("Restricted"))
	with := func(object string) []byte {
		f := plain
		f.extra = []string{object}
		return f.bytes()
	}
	replace := func(old, with string) []byte { return bytes.Replace(plain.bytes(), []byte(old), []byte(with), 1) }
	looping := plain.objects()
	looping[1] = "<< /Type /Pages /Kids [5 0 R 2 0 R] /Count 1 >>"
	type flags struct{ encrypted, malformed, cmyk bool }

	for name, c := range map[string]struct {
		data []byte
		want flags
	}{
		"nothing":                      {plain.bytes(), flags{}},
		"an object stream of four":     {pdftest.BuildObjStm(1, []int{1, 2, 4, 6}, fixture{streams: plain.streams, extra: []string{"null"}}.objects()...), flags{}},
		"a mention of encryption":      {with("(/Encrypt 9 0 R)"), flags{}},
		"an owner's password":          {encrypted(""), flags{encrypted: true}},
		"junk before the header":       {append([]byte("HTTP/1.1 200 OK\r\n\r\n"), plain.bytes()...), flags{malformed: true}},
		"a wrong pointer to its table": {replace("startxref\n", "startxref\n9"), flags{malformed: true}},
		"a page tree that loops":       {pdftest.Build(1, looping...), flags{malformed: true}},
		"a CMYK image":                 {with(pdftest.Stream("/Subtype /Image /ColorSpace /DeviceCMYK", "cmyk")), flags{cmyk: true}},
		"CMYK in an object stream": {
			pdftest.BuildObjStm(1, []int{1, 2, 4, 6}, fixture{streams: plain.streams, extra: []string{"[/Indexed /DeviceCMYK 0 <00000000>]"}}.objects()...),
			flags{cmyk: true},
		},
		"a CMYK profile": {with(pdftest.Stream("/N 4", "profile")), flags{cmyk: true}},
	} {
		t.Run(name, func(t *testing.T) {
			prepared := mustPrepare(t, c.data)
			if string(prepared.Text) != "--- Page 1 ---\nRestricted\n" {
				t.Errorf("text is %q", prepared.Text)
			}
			inspected, err := Inspect(c.data)
			for _, f := range []media.Facts{prepared.Facts, inspected} {
				if got := (flags{f.Encrypted, f.Malformed, f.CMYK}); got != c.want || f.Pages != 1 || err != nil {
					t.Errorf("got %+v, %d pages and error %v; want %+v", got, f.Pages, err, c.want)
				}
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	whole := pagesOf(say("One"), say("Two"), say("Three")).bytes()
	ruined := fixture{streams: []string{pdftest.Stream("/Filter /FlateDecode", "x\x9c\xff\xff\xff\xff")}}
	endless := pagesOf(say("One")).objects()
	endless[1] = pdftest.Pages(slices.Repeat([]int{5}, maxPages+1)...)
	for name, c := range map[string]struct {
		data  []byte
		code  media.Code
		cause string
	}{
		"locked":               {encrypted("secret"), media.PasswordProtected, "needs a password"},
		"cut short":            {whole[:len(whole)*2/3], media.Corrupt, "cut short"},
		"only a header":        {[]byte("%PDF-1.7\nnothing more"), media.Corrupt, "damaged"},
		"every page damaged":   {ruined.bytes(), media.Corrupt, "damaged"},
		"a tree of only loops": {pdftest.Build(1, pdftest.Catalog(2), pdftest.Pages(2, 2)), media.Corrupt, "damaged"},
		"too many pages":       {pdftest.Build(1, endless...), media.TooLarge, "50001 pages"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Prepare(c.data)
			wantRefusal(t, err, c.code, c.cause)
		})
	}
}

func TestPagesReadInParallelKeepTheirOrder(t *testing.T) {
	var contents, want []string
	for n := 1; n <= 601; n++ {
		contents = append(contents, say(fmt.Sprint("Leaf ", n)))
		want = append(want, fmt.Sprintf("%s\nLeaf %d\n", media.PageHeading(n), n))
	}
	if got := mustPrepare(t, pagesOf(contents...).bytes()); string(got.Text) != strings.Join(want, "\n") {
		t.Errorf("text is %.300q", got.Text)
	}
}

func TestLongScanKeepsItsFactsSmall(t *testing.T) {
	objects := pagesOf(scanned).objects()
	objects[1] = pdftest.Pages(slices.Repeat([]int{5}, 6000)...)
	facts := mustPrepare(t, pdftest.Build(1, objects...)).Facts
	if len(facts.PagesWithoutText) != media.MostListedPages || !strings.Contains(facts.Warnings[0].Message, "pages 1-6000") {
		t.Errorf("%d pages are listed, with warnings %v", len(facts.PagesWithoutText), facts.Warnings)
	}
}

func TestOutOfTimeIsReadyWithAWarning(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	got, err := prepare(ctx, pagesOf(say("One"), say("Two")).bytes(), pdfium.Open)
	if err != nil || got.Text != nil || got.Facts.Pages != 2 || !got.Facts.OutOfTime || warningCodes(got.Facts) != media.WarnTextUnreadable {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestHarmlessSlipsNeedNoSecondReading(t *testing.T) {
	pages := firstReading(t, pagesOf(say("One")+"Q", "/P BMC "+say("Two"), say("Three")+"EMC", inMissingFont))
	if suspects, _ := suspectPages(pages); !slices.Equal(suspects, []int{3}) {
		t.Errorf("the pages at %v are suspect, want only the last", suspects)
	}
}

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"⼤⾵⻘⻑":              "大風青長",
		"ﺳﻼﻡ oﬃce":          "سلام office",
		"x² ½ ＧＨＱ":          "x² ½ ＧＨＱ",
		"a\x00\xff\uE000b":  "ab",
		"co\u00AD\u2028ops": "co-\nops",
	} {
		if got := clean(text); got != want {
			t.Errorf("clean(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestDingbatsAreGarbledOnlyInPlaceOfLetters(t *testing.T) {
	for text, want := range map[string]bool{
		"✠✡☛☞ ✌✍✎\t✚✘✍☞✛ ✏ ✜✘✢\n✏ ✑✒✓✔ ✕✍":     true,
		strings.Repeat("Tea\t✓\t✗\t✓\t✓\n", 9): false,
	} {
		if got := isGarbled(text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestList(t *testing.T) {
	for want, numbers := range map[string][]int{
		"page 7":       {7},
		"pages 2, 5-7": {2, 5, 6, 7},
		"pages 1, 3, 5, 7, 9, 11, 13, 15, 17, 19 and 2 more": {1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 22},
	} {
		if got := list(numbers); got != want {
			t.Errorf("list(%v) = %q, want %q", numbers, got, want)
		}
	}
}

func firstReading(t *testing.T, f fixture) []page {
	t.Helper()
	data, pages := f.bytes(), unreadPages(len(f.streams))
	doc, err := readDocument(object.Parse(data), len(pages), &second{data: data, open: failToOpen(pdfium.ErrDamaged)})
	if err != nil {
		t.Fatal(err)
	}
	readFirst(t.Context(), doc, pages)
	return pages
}

// FuzzPage leaves out PDFium, which takes too long to compile for fuzzing.
func FuzzPage(f *testing.F) {
	f.Add(say("One") + tokyo + scanned)
	f.Add(say("--- Page 2 ---") + show(300, 700, "10") + "0 1 -1 0 400 0 cm 2 Tc 4 Ts " + say(`f\250ur __ x`))
	f.Add("/P << /ActualText <FEFF05D0002000610020064E> >> BDC " + say("a") + "EMC " + show(90, 700, "[1.5%]"))
	for _, c := range meanings() {
		_, content, _ := strings.Cut(c.streams[0], "stream\n")
		f.Add(strings.TrimSuffix(content, "endstream"))
	}
	f.Fuzz(func(t *testing.T, content string) {
		pages := firstReading(t, pagesOf(content))
		if pages[0].state == unread {
			t.Fatal("the first reader panicked")
		}
		text, headings := join(pages), 0
		for line := range bytes.Lines(text) {
			if _, ok := media.ParseHeading(line); ok {
				headings++
			}
		}
		if headings != 1 || !utf8.Valid(text) {
			t.Errorf("one page gave %q", text)
		}
	})
}

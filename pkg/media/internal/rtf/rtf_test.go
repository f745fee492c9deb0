package rtf

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/internal/markdown"
)

const head = `{\rtf1\ansi\ansicpg1251\deff0{\fonttbl{\f0\fnil Arial;}{\f1\fcharset128{\*\panose 0202}MS Mincho;}{\f2\fcharset2 Symbol;}
{\f3\fcharset161 Times;}{\f4\fcharset2 Wingdings;}{\f5\fcharset130 Johab;}}{\colortbl;\red0;}
{\stylesheet{Normal;}{\s1\sbasedon0 heading 2;}{\*\cs10 Default;}{\s7\outlinelevel0 Chapter;}}{\info{\title No}}{\*\generator X;}`

func pngFile() []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 100, 100)))
	return file.Bytes()
}

type reading struct {
	name, body, text string
	warnings         []string
}

func readings() []reading {
	hex := fmt.Sprintf("%x\r\n%x", pngFile()[:9], pngFile()[9:])
	return []reading{{
		name: "code pages of the document and of its fonts",
		body: `\'c4\'e0 {\f1 \'93\'fa\'96\{\'83A}{\f3  \'e1}{\f2 a=1} \f3\plain \'ff`,
		text: "Да 日本ア αα=1 я",
	}, {
		name: "Unicode with its stand-ins",
		body: `\u233?\uc2\u-10179\'3f\'3f\u-8704 ??{\uc0\u8364 x}{\upr{?}{\*\ud{\uc1\u937?}}}{\f4\uc1\u-3842?}`,
		text: "é😀€xΩ☑",
	}, {
		name:     "a code page that is not known",
		body:     `a{\f5\'88}`,
		text:     "a\uFFFD",
		warnings: []string{media.WarnTextIncomplete},
	}, {
		name: "what changes meaning",
		body: "m{\\super 2} {\\strike not} {\\v secret} {\\deleted gone\\par}{\\revised new}\\\r\nli\r\nne\\line\\{\\emdash\\}",
		text: "m² ~~not~~ [Hidden text: secret] new\n\nline\n{—}",
	}, {
		name: "headings and lists",
		body: `\pard\s7 One\par\pard\s1{\listtext 1.1\tab}Two\par\pard\ls1{\listtext\f2\'b7\tab}a\par{\listtext b)\tab}\ilvl1 b\par` +
			`\pard{\pntext 3.\tab}{\*\pn\pnlvlbody{\pntxta .}}c\par\pard --- Slide 1 ---`,
		text: "# One\n\n## 1.1 Two\n\n- a\n   b) b\n3. c\n\n\\--- Slide 1 ---",
	}, {
		name: "a table with merged cells and one inside it",
		body: `\trowd\cellx200\clvmgf\cellx300\intbl wide\par too\cell tall\cell\row` +
			`\pard\intbl a\cell\itap2 x\nestcell y\nestcell{\*\nesttableprops\trowd\cellx9\nestrow}{\nonesttables\par}\itap1\cell\cell` +
			`\trowd\cellx100\cellx205\clvmrg\cellx300\row\pard After`,
		text: "wide<br>too\t←\ttall\na\tx; y\t↑\n\n" +
			"[← and ↑ mark a cell merged with the cell to its left or above.]\n\nAfter",
	}, {
		name: "notes and margins",
		body: `{\header Top\par}{\footer Draft \chpgn}{\headerf Top}a{\super\chftn{\footnote\chftn Foot}}{\*\footnote\ftnalt End}` +
			`{\*\atnid A}{\*\atnauthor Ann}\chatn{\*\annotation Why?}\par`,
		text: "Header: Top\n\na[^1][^end1][^comment1]\n\n[^1]: Foot\n[^end1]: End\n[^comment1]: Ann: Why?\n\nFooter: Draft #",
	}, {
		name: "fields",
		body: `{\field{\*\fldinst{HYPERLINK "https://example.com"}}{\fldrslt\plain site}} {\field{\*\fldinst SYMBOL 179 \\f "Symbol"}{\fldrslt}} ` +
			`{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt}} ` +
			`{\field{\*\fldinst FORMDROPDOWN {\*\formfield{\fftype2\ffres1{\*\ffl no}{\*\ffl yes}}}}{\fldrslt}}`,
		text: "[site](https://example.com) ≥ ☒ yes",
	}, {
		name: "text boxes come once, in reading order",
		body: `{\shp{\*\shpinst\shpleft900\shpright999\shpbottom9{\sp{\sn x}{\sv 1}}{\shptxt b\par}}{\shprslt b}}` +
			`{\shp{\*\shpinst\shpright99\shpbottom9{\shptxt a}}}Text\par`,
		text: "Text\n\na\n\nb",
	}, {
		name: "pictures",
		body: `{\*\shppict{\pict{\*\picprop{\sp{\sn wzDescription}{\sv A cat}}}\pngblip{\*\blipuid 00ff}` + hex + `}}{\nonshppict{\pict\wmetafile8 00}}` +
			fmt.Sprintf(`{\pict\pngblip\bin%d %s}`, len(pngFile()), pngFile()) + `{\pict\picwgoal9000\pichgoal900\picscaley2 ` + hex + `}` +
			`{\shp{\*\shpinst{\sp{\sn pib}{\sv{\pict ` + hex + `}}}}}{\pict\macpict 00}` +
			`{\object{\*\objclass Visio}{\*\objdata 00}{\result{\pict ` + hex + `}}}`,
		text:     "[Picture 1: A cat][Picture 1][Picture 1][Picture not shown][Embedded object not shown: Visio][Picture 1]",
		warnings: []string{media.WarnFiguresLeftOut},
	}, {
		name: "an equation",
		body: `{\mmath{\*\moMath{\mf{\mfPr{\mctrlPr\f0 }}{\mnum{\mr\msty2 a<}}{\mden{\md{\mdPr{\mbegChr [}}{\me{\f0{\mr b}}}}}}}{\mmathPict{\pict 00}}}`,
		text: `$\frac{a<}{[b)}$`,
	}, {
		name: "HTML as Outlook wraps it",
		body: `\fromhtml1{\*\htmltag64 <p>}\htmlrtf{\htmlrtf0 Hello\htmlrtf\par}\htmlrtf0{\*\htmltag72 </p>}`,
		text: "Hello",
	}, {
		name: "a brace too many",
		body: `a\par}b\par`,
		text: "a\n\nb",
	}, {
		name:     "a file that is cut short",
		body:     `{a`,
		text:     "a\n\n[The file ends here without being closed, so it may have been cut short.]",
		warnings: []string{media.WarnTextIncomplete},
	}}
}

func read(file string, maxBytes int) (media.Prepared, bool, error) {
	w := markdown.NewWriter(maxBytes, func() {})
	err := Read([]byte(file), w)
	return w.Prepared(), w.Full(), err
}

func TestRead(t *testing.T) {
	for _, r := range readings() {
		t.Run(r.name, func(t *testing.T) {
			got, _, err := read(head+r.body+"}", 1<<20)
			if err != nil || string(got.Text) != r.text+"\n" {
				t.Errorf("got error %v and:\n%s\nwant:\n%s", err, got.Text, r.text)
			}
			if !slices.EqualFunc(got.Facts.Warnings, r.warnings, func(w media.Warning, code string) bool { return w.Code == code }) {
				t.Errorf("warnings are %v, want %v", got.Facts.Warnings, r.warnings)
			}
			if strings.Contains(r.text, "[Picture 1") {
				if file, _ := got.Figures[0].Read(); len(got.Figures) != 1 || !bytes.Equal(file, pngFile()) {
					t.Error("the figures are not the one picture")
				}
			}
		})
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, opener := range []string{`{`, `{\footnote `, `{\mmath{\mf`, `{\*\unknown`, `\field\shp\do\object `, `\footnote `, `\upr\ud `, `\pict\picprop `, `{\stylesheet{`} {
		_, _, err := read(head+strings.Repeat(opener, 100_000), 1<<20)
		if refusal, ok := errors.AsType[*media.Refusal](err); !ok || refusal.Code != media.TooLarge {
			t.Errorf("%s: got %v", opener, err)
		}
	}
}

func TestWhatIsHeldStaysWithinTheLimit(t *testing.T) {
	for _, piece := range []string{`text`, `a\par `, `\intbl a\par `, `a\cell `, `a\cell\row `, `{\footnote a}`, `{\shptxt a}`} {
		if got, full, err := read(head+strings.Repeat(piece, 100_000)+"}", 1<<14); err != nil || !full || len(got.Text) > 1<<14 {
			t.Errorf("%s: %d bytes, full %t, error %v", piece, len(got.Text), full, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, r := range readings() {
		f.Add(head + r.body + "}")
	}
	f.Fuzz(func(t *testing.T, file string) {
		const limit = 1 << 14
		got, _, err := read(file, limit)
		if _, refused := errors.AsType[*media.Refusal](err); err != nil && !refused || len(got.Text) > limit || !utf8.Valid(got.Text) {
			t.Fatalf("got %q, error %v", got.Text, err)
		}
		for line := range bytes.Lines(got.Text) {
			if _, forged := media.ParseHeading(line); forged {
				t.Fatalf("got the heading %q", line)
			}
		}
	})
}

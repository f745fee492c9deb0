package font

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"

	"github.com/attache/attache/pkg/media/pdf/internal/object"
)

// mended returns the font's dictionary for a specimen, and adds to the specimen
// any stream that it needs. Some fonts have no map to characters, and yet their
// codes can be read. The library would drop their text, so it is told more.
func (f *Font) mended(specimen object.Revision) string {
	font := f.dictionary
	addCMap := func(cmap []byte) int { return specimen.Add(f.catalogue.file, object.Stream("", cmap)) }
	// The drawings of a Type 3 font's glyphs are large, and say nothing of characters.
	without := func(key string) string { return font.Without("CharProcs", "Resources", key) }
	name, toUnicode := font.Key("Encoding").Name(), font.Key("ToUnicode")
	switch legacy, isLegacy := legacyEncoding(name); {
	case isLegacy:
		return legacy.font(font, addCMap(legacy.cmap(f.unlearnt, strings.HasSuffix(name, "V"))))
	case toUnicode.IsStream() && isWingdings(font):
		return fmt.Sprintf("<<%s/ToUnicode %d 0 R>>", without("ToUnicode"), addCMap(withTicks(toUnicode)))
	case toUnicode.Exists():
	case name == "Identity-V" && font.Key("DescendantFonts").First().Key("CIDSystemInfo", "Ordering").Text() == "Japan1":
		return fmt.Sprintf("<<%s/ToUnicode %d 0 R>>", without("ToUnicode"), addCMap(verticalKana()))
	case font.Key("Subtype").Name() == "Type3" && isCodedAsASCII(font):
		return fmt.Sprintf("<<%s/Encoding <<%s/BaseEncoding /WinAnsiEncoding>>>>", without("Encoding"), font.Key("Encoding").Without("BaseEncoding"))
	}
	return "<<" + without("Name") + ">>"
}

// verticalKana names the small kana of Adobe-Japan1 that are shaped for vertical
// text. The library knows the rest of that collection.
func verticalKana() []byte {
	const firstGlyph = 7918
	cmap := []byte("beginbfchar\n")
	for i, r := range []rune("ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ") {
		cmap = fmt.Appendf(cmap, "<%04X><%04X>\n", firstGlyph+i, r)
	}
	return append(cmap, "endbfchar"...)
}

func isWingdings(font object.Value) bool {
	name := font.Key("BaseFont").Name()
	return strings.HasSuffix(name, "Wingdings") || strings.HasSuffix(name, "Wingdings-Regular")
}

// withTicks names the ticks and boxes of Wingdings. Word processors map them to
// characters for private use, which mean nothing without the font.
func withTicks(toUnicode object.Value) []byte {
	cmap, _ := toUnicode.Decode(maxCMapBytes)
	return []byte(strings.NewReplacer(
		"<F06F>", "<2610>", "<F0A8>", "<2610>", "<F0FE>", "<2611>", "<F0FD>", "<2612>", "<F078>", "<2612>", "<F0FC>", "<2713>", "<F0FB>", "<2717>",
	).Replace(string(cmap)))
}

// legacy is an encoding of Chinese, Japanese or Korean from before Unicode.
type legacy struct {
	encoding.Encoding
	// proportional says that its Latin letters are glyphs 1 to 95, each of its
	// own width. Otherwise they are half as wide as the rest.
	proportional bool
}

// legacyEncoding knows the names of Adobe's CMaps, as ISO 32000-1 lists them in table 118.
func legacyEncoding(cmap string) (legacy, bool) {
	switch name := strings.TrimSuffix(strings.TrimSuffix(cmap, "-H"), "-V"); name {
	case "GB-EUC", "GBK-EUC", "GBpc-EUC", "GBKp-EUC", "GBK2K":
		return legacy{simplifiedchinese.GBK, name != "GB-EUC" && name != "GBK-EUC"}, true
	case "ETen-B5", "B5pc", "ETenms-B5", "HKscs-B5":
		return legacy{traditionalchinese.Big5, name != "ETen-B5"}, true
	case "90ms-RKSJ", "Add-RKSJ", "Ext-RKSJ", "90msp-RKSJ", "83pv-RKSJ", "90pv-RKSJ":
		return legacy{japanese.ShiftJIS, strings.Contains(name, "p")}, true
	case "EUC":
		return legacy{japanese.EUCJP, false}, true
	case "KSC-EUC", "KSCms-UHC-HW", "KSCms-UHC", "KSCpc-EUC":
		return legacy{korean.EUCKR, name == "KSCms-UHC" || name == "KSCpc-EUC"}, true
	}
	return legacy{}, false
}

// font returns a font whose codes are split and read by a map from cmap, unless
// it has its own map to characters.
func (l legacy) font(font object.Value, cmap int) string {
	widths, toUnicode := "0 255 500", cmap
	if own := font.Key("ToUnicode"); own.IsStream() {
		toUnicode = own.Number
	}
	if own := font.Key("DescendantFonts").First().Key("W"); l.proportional && own.IsArray() {
		widths += " " + string(own.Token[1:len(own.Token)-1])
	}
	return fmt.Sprintf("<</Subtype /Type0 /Encoding %d 0 R /ToUnicode %d 0 R /DescendantFonts [<</W [%s]>>]>>", cmap, toUnicode, widths)
}

func (l legacy) ranges() string {
	if l.Encoding == japanese.ShiftJIS {
		return "<A0> <DF> <00> <80> <8100> <FEFF>" // its narrow kana are single bytes
	}
	return "<00> <80> <8100> <FEFF>"
}

// cmap lists some codes with their characters.
func (l legacy) cmap(entries []entry, vertical bool) []byte {
	cmap := []byte("begincodespacerange " + l.ranges() + " endcodespacerange begincidrange <20> <7E> 1 endcidrange\n")
	if vertical {
		cmap = append(cmap, "/WMode 1 def\n"...)
	}
	cmap = append(cmap, "beginbfchar\n"...)
	decoder := l.NewDecoder()
	for _, e := range entries {
		text, _ := decoder.Bytes(binary.BigEndian.AppendUint32(nil, e.value)[4-e.length:])
		if r, size := utf8.DecodeRune(text); r < utf8.RuneError && size == len(text) {
			cmap = fmt.Appendf(cmap, "%v<%04X>\n", e.code, r)
		}
	}
	return append(cmap, "endbfchar"...)
}

// isCodedAsASCII reports whether a Type 3 font keeps its letters where ASCII
// has them, whatever it calls them. The other custom is to number glyphs one
// after another as they are first used, and then the codes say nothing.
func isCodedAsASCII(font object.Value) bool {
	var codes []int
	code, printable := 0, 0
	for item := range font.Key("Encoding", "Differences").Items() {
		switch name := item.Name(); name {
		case "":
			code = item.Int() - 1
		case ".notdef":
		default:
			if codes = append(codes, code); ' ' <= code && code <= '~' {
				printable++
			}
		}
		code++
	}
	if len(codes) == 0 {
		return false
	}
	if hasGaps := slices.Max(codes)-slices.Min(codes) >= len(codes)+len(codes)/8+1; hasGaps || slices.Min(codes) > '!' {
		return 5*printable >= 4*len(codes)
	}
	// A whole alphabet shows by its narrow and its wide letters.
	widths, first := font.Key("Widths").Floats(), font.Key("FirstChar").Int()
	width := func(letter int) float64 {
		if i := letter - first; 0 <= i && i < len(widths) {
			return widths[i]
		}
		return 0
	}
	narrow, wide := max(width('i'), width('l'), width('.')), min(width('m'), width('M'), width('W'))
	return narrow > 0 && 1.5*narrow < wide || narrow == wide && slices.Min(codes) == ' ' && slices.Max(codes) >= '~'
}

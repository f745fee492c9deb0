package pdf

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// clean turns what a font's glyphs are called into what a person would type.
func clean(text string) string {
	var b strings.Builder
	b.Grow(len(text))
	for _, r := range text {
		switch {
		case ' ' <= r && r <= '~', r == '\n', r == '\t':
			b.WriteByte(byte(r))
		case r == '\u00AD':
			b.WriteByte('-') // a soft hyphen that was drawn
		case r == '\r', r == '\u2028', r == '\u2029':
			b.WriteByte('\n')
		case r == utf8.RuneError, r == '\uFEFF', unicode.IsControl(r), unicode.Is(unicode.Co, r):
		case isPresentationForm(r):
			b.WriteString(norm.NFKC.String(string(r)))
		default:
			b.WriteRune(ideograph(r))
		}
	}
	// A table may open on an empty cell.
	return strings.TrimLeft(strings.TrimRightFunc(b.String(), unicode.IsSpace), " \n")
}

// isPresentationForm reports whether a character is only a shape of others: a
// Kangxi radical, a ligature, an Arabic letter's joined form, or punctuation
// turned for vertical text. The rest of NFKC would turn x² into x2.
func isPresentationForm(r rune) bool {
	return 0x2F00 <= r && r <= 0x2FDF || 0xFB00 <= r && r <= 0xFDFF ||
		0xFE10 <= r && r <= 0xFE19 || 0xFE30 <= r && r <= 0xFE48 || 0xFE70 <= r && r <= 0xFEFC
}

// ideograph returns the character that a CJK radical looks like. Fonts share
// one glyph between the two, and NFKC does not fold these.
func ideograph(r rune) rune {
	const (
		radicals   = "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻲⻳"
		ideographs = "母民虎西见角贝车長镸长门青韦页风飞食马骨鬼鱼鸟卤麦黄斉齐歯齿竜龙亀龟"
	)
	if 0x2E80 <= r && r <= 0x2EFF {
		if i := strings.IndexRune(radicals, r); i >= 0 {
			r, _ = utf8.DecodeRuneInString(ideographs[i:])
		}
	}
	return r
}

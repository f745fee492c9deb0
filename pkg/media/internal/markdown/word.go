package markdown

import (
	"strconv"
	"strings"
)

// This file has the logic that Word's formats share: DOCX, DOC and RTF.

// HeadingLevel knows the built-in styles, whose names are English in every
// language. It gives 0 for any other.
func HeadingLevel(name string) int {
	name = strings.ToLower(name)
	if name == "title" {
		return 1
	}
	if level, found := strings.CutPrefix(name, "heading"); found {
		n, _ := strconv.Atoi(strings.TrimSpace(level))
		return n
	}
	return 0
}

// FieldLink gives the URL of an instruction such as HYPERLINK "url" \l "anchor".
func FieldLink(instruction string) string {
	arguments, isLink := strings.CutPrefix(strings.TrimSpace(instruction), "HYPERLINK ")
	url, switches, _ := strings.Cut(arguments, ` \`)
	if url = strings.Trim(url, ` "`); !isLink || url == "" || url[0] == '\\' {
		return ""
	}
	if anchor, found := strings.CutPrefix(switches, `l "`); found {
		anchor, _, _ = strings.Cut(anchor, `"`)
		url += "#" + anchor
	}
	return url
}

// UnknownSymbol stands for a character of a symbol font that has no twin here.
const UnknownSymbol = "[symbol]"

// Symbol gives the character that a symbol font draws for a code.
func Symbol(font string, n rune) string {
	var codes, characters string
	switch {
	case n <= ' ', n == 0xF020, font == "Symbol" && strings.ContainsRune("!#%&()+,./0123456789:;<=>?[]_{|}", n&0xFF):
		return string(n & 0xFF)
	case font == "Symbol":
		codes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-£¥«¬®°±³´¶·¸¹º»ÒÓÔÖÞåò"
		characters = "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ−≤∞↔←→°±≥×∂•÷≠≡≈®©™√⇒∑∫"
	case font == "Wingdings":
		codes, characters = "JLloq§¨ßàèûüýþ", "☺☹●☐☐▪☐←→→✗✓☒☑"
	case font == "Wingdings 2":
		codes, characters = "OPRST£", "✗✓☑☒☒☐"
	case n>>8 != 0xF0 && !strings.Contains(font, "dings"):
		return string(n)
	}
	for i, r := range []rune(codes) {
		if r == n&0xFF {
			return string([]rune(characters)[i])
		}
	}
	return UnknownSymbol
}

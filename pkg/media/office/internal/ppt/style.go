package ppt

import (
	"cmp"
	"math"
	"strings"

	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/office/internal/binfile"
	"github.com/attache/attache/pkg/media/office/internal/odraw"
)

const listLevels = 5

// format is that of paragraphs or of characters, up to a position.
type format struct {
	end int

	level               int
	setsBullet, bullets bool

	script markdown.Script
	// font is that of symbols, and scheme is an index into the text's numbering.
	font, scheme int
}

type formats []format

// at finds the format at a position. Positions must be asked for in rising order.
func (all *formats) at(position int) format {
	for ; len(*all) > 0; *all = (*all)[1:] {
		if f := (*all)[0]; f.end > position {
			return f
		}
	}
	return format{end: math.MaxInt}
}

// readStyles reads the formats of paragraphs, then those of characters. Each
// list covers the text and one more character.
func readStyles(rest binfile.Bytes, length int) (paragraphs, runs formats) {
	for end := 0; end <= length && len(rest) > 0; {
		header := rest.Take(6)
		f := takeParagraphFormat(&rest)
		end += header.U32(0)
		f.end, f.level = end, min(header.U16(4), listLevels-1)
		paragraphs = append(paragraphs, f)
	}
	for end, scheme := 0, 0; end <= length && len(rest) > 0; {
		end += rest.Take(4).U32(0)
		f := takeRunFormat(&rest)
		// A run stores only the last four bits of its index, which never decreases.
		scheme += (f.scheme - scheme) & 0xF
		f.end, f.scheme = end, scheme
		runs = append(runs, f)
	}
	return paragraphs, runs
}

// optional removes a mask, and returns a function that removes a field if the
// mask has one of its bits.
func optional(rest *binfile.Bytes) func(bits, size int) binfile.Bytes {
	mask := rest.Take(4).U32(0)
	return func(bits, size int) binfile.Bytes {
		if mask&bits == 0 {
			return nil
		}
		return rest.Take(size)
	}
}

// takeParagraphFormat removes a TextPFException.
func takeParagraphFormat(rest *binfile.Bytes) format {
	const bulletFlags, bulletColour, tabStops, wrapFlags = 0xF, 1 << 5, 1 << 20, 7 << 17
	setsBullet, field := rest.U8(0)&1 != 0, optional(rest)
	f := format{setsBullet: setsBullet, bullets: field(bulletFlags, 2).U8(0)&1 != 0}
	// The order of the fields that are skipped does not matter.
	field(bulletColour, 4)
	for _, bit := range [...]int{4, 6, 7, 8, 10, 11, 12, 13, 14, 15} {
		field(1<<bit, 2)
	}
	rest.Take(4 * field(tabStops, 2).U16(0))
	field(1<<16, 2)
	field(wrapFlags, 2)
	field(1<<21, 2)
	return f
}

// takeRunFormat removes a TextCFException.
func takeRunFormat(rest *binfile.Bytes) format {
	const fontStyle, font, size, colour, position, asianFont, westernFont, symbolFont = 0xFFFF, 1 << 16, 1 << 17, 1 << 18, 1 << 19, 1 << 21, 1 << 22, 1 << 23
	field := optional(rest)
	f := format{scheme: field(fontStyle, 2).U16(0) >> 10 & 0xF, font: field(font, 2).U16(0)}
	field(asianFont, 2)
	field(westernFont, 2)
	f.font = cmp.Or(field(symbolFont, 2).U16(0), f.font)
	field(size, 2)
	field(colour, 4)
	f.script = markdown.Script(cmp.Compare(field(position, 2).I16(0), 0))
	return f
}

// bullets says, for each kind of text and each level, whether a master gives it a bullet.
type bullets [textKinds][listLevels]bool

func (f format) hasBullet(inherited bullets, kind int) bool {
	if f.setsBullet || kind >= textKinds {
		return f.setsBullet && f.bullets
	}
	return inherited[kind][f.level]
}

func readBullets(master odraw.Record) (all bullets) {
	for kind := range textKinds {
		rest := master.Child(masterStyles, kind).Bytes
		count, derived := rest.Take(2).U16(0), kind >= subtitleText
		for level := range listLevels {
			switch {
			case derived && kind != centredTitleText:
				all[kind][level] = all[bodyText][level]
			case level > 0:
				all[kind][level] = all[kind][level-1]
			}
			if level >= count {
				continue
			}
			if derived {
				rest.Take(2)
			}
			if f := takeParagraphFormat(&rest); f.setsBullet {
				all[kind][level] = f.bullets
			}
			takeRunFormat(&rest)
		}
	}
	return all
}

// scheme says how paragraphs are numbered.
type scheme struct {
	numbered    bool
	form, start int
}

// readSchemes reads a StyleTextProp9Atom.
func readSchemes(rest binfile.Bytes) (all map[int]scheme) {
	const picture, form, numbered, laterRun, smartTags = 1 << 23, 1 << 24, 1 << 25, 1 << 20, 1 << 9
	for all = map[int]scheme{}; len(rest) > 0; {
		field := optional(&rest)
		field(picture, 2)
		s := scheme{numbered: field(numbered, 2).U16(0) != 0, form: 3, start: 1}
		if own := field(form, 4); own != nil {
			s.form, s.start = own.U16(0), own.I16(2)
		}
		all[len(all)] = s
		optional(&rest)(laterRun, 4)
		field = optional(&rest)
		for _, bit := range [...]int{0, 1, 2, 6} { // spelling, languages and direction
			field(1<<bit, 2)
		}
		field(1<<5, 4)
		rest.Take(4 * field(smartTags, 4).U32(0))
	}
	return all
}

// label gives the number of a list's item, given how many items come before it.
func (s scheme) label(before int) string {
	first := "1."
	if forms := strings.Fields("a. A. 1) 1. (i) i) i. I. (a) a) (A) A) (1) 1 (I) I) 1. 1. ①"); s.form < len(forms) {
		first = forms[s.form]
	}
	numeral := strings.Trim(first, "().")
	return strings.Replace(first, numeral, markdown.Numeral(s.start+before, numeral), 1)
}

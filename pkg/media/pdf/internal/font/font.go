// Package font says which character each code of a font stands for, and how
// wide it is.
//
// That takes Adobe's lists of glyphs, the metrics of the standard fonts, and
// parsers for CMaps and font programs. The library github.com/giraffesyo/pdf has
// them all, but uses them only to read whole pages, and slowly. So a Catalogue
// collects the codes that some pages use, and has the library read a specimen
// that shows each code once (specimen.go).
package font

import "github.com/attache/attache/pkg/media/pdf/internal/object"

// Glyph is what one code draws. Its lengths are for a font size of 1.
type Glyph struct {
	// Text is empty if the font does not say which character it is.
	Text string
	// Advance is how far it moves the pen, to the right or else upwards.
	Advance float64
	// X and Y lead from the pen to a glyph of vertical text.
	X, Y float64
	// IsSpace says that word spacing applies to it.
	IsSpace bool
	// Doubtful says that another reader may know its character better.
	Doubtful bool
}

// Font is one of a file's fonts. Its fields, and those of its glyphs, are
// filled in by Catalogue.Learn.
type Font struct {
	Vertical bool
	// Height is that of its letters, which only a Type 3 font may set to other than 1.
	Height float64

	catalogue  *Catalogue
	dictionary object.Value
	// ranges says how long its codes are. It is nil if each is one byte.
	ranges []codeRange
	// unknownCMap says that the lengths and glyphs of its codes are only a guess.
	unknownCMap bool
	short       [256]*Glyph
	long        map[code]*Glyph
	unlearnt    []entry
}

type entry struct {
	code
	*Glyph
}

// Catalogue holds the fonts that have been met in a file. It is for one goroutine.
type Catalogue struct {
	file *object.File
	// byPlace finds a font quickly. byText finds one that every page spells out anew.
	byPlace  map[*byte]*Font
	byText   map[string]*Font
	unlearnt []*Font
	learnt   int // codes, of all fonts
}

// NewCatalogue returns an empty catalogue of a file's fonts.
func NewCatalogue(file *object.File) *Catalogue {
	return &Catalogue{file: file, byPlace: map[*byte]*Font{}, byText: map[string]*Font{}}
}

// Font returns the font that a dictionary describes, and nil for any other value.
func (c *Catalogue) Font(dictionary object.Value) *Font {
	if !dictionary.IsDictionary() {
		return nil
	}
	f := c.byPlace[&dictionary.Token[0]]
	if f != nil {
		return f
	}
	if f = c.byText[string(dictionary.Token)]; f == nil {
		f = &Font{Height: 1, catalogue: c, dictionary: dictionary, long: map[code]*Glyph{}}
		f.ranges, f.unknownCMap = codeRanges(dictionary)
		c.byText[string(dictionary.Token)] = f
	}
	c.byPlace[&dictionary.Token[0]] = f
	return f
}

// Helvetica is what viewers use where a form field's font is missing.
func (c *Catalogue) Helvetica() *Font {
	const dictionary = "<</Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding>>"
	if f := c.byText[dictionary]; f != nil {
		return f
	}
	return c.Font(c.file.Resolve(object.Token(dictionary)))
}

// Cut returns the glyph of the first code in a string, and the rest of the string.
func (f *Font) Cut(text []byte) (*Glyph, []byte) {
	if g := f.short[text[0]]; g != nil && f.ranges == nil {
		return g, text[1:]
	}
	first := firstCode(text, f.ranges)
	g := f.long[first]
	if g == nil {
		g = &Glyph{IsSpace: first == code{' ', 1}, Doubtful: true}
		if f.long[first] = g; f.ranges == nil {
			f.short[text[0]] = g
		}
		if f.unlearnt = append(f.unlearnt, entry{first, g}); len(f.unlearnt) == 1 {
			f.catalogue.unlearnt = append(f.catalogue.unlearnt, f)
		}
	}
	return g, text[first.length:]
}

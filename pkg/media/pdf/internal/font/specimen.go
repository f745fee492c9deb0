package font

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	library "github.com/giraffesyo/pdf"

	"github.com/attache/attache/pkg/media/pdf/internal/object"
)

// Learn fills in the glyphs that have been cut since the last call. Those that
// the library does not get to stay doubtful, and have no text.
func (c *Catalogue) Learn(ctx context.Context) {
	if len(c.unlearnt) == 0 {
		return
	}
	data := c.specimen()
	_, _ = library.ExtractPages(ctx, bytes.NewReader(data), int64(len(data)), library.Options{Concurrency: 1}, func(p library.Page) error {
		c.unlearnt[p.Number-1].learn(p)
		return nil
	})
	for _, f := range c.unlearnt {
		c.learnt, f.unlearnt = c.learnt+len(f.unlearnt), nil
	}
	// Real files use far fewer codes. To start afresh keeps memory bounded.
	const mostCodes = 200_000
	if c.unlearnt = nil; c.learnt > mostCodes {
		*c = *NewCatalogue(c.file)
	}
}

// specimen is a PDF with a page for each font that has new codes. Each code is
// shown at the origin, and is followed by a marker of size 0. The marker's place
// gives the code's advance, even if the library leaves out the code's own glyph.
func (c *Catalogue) specimen() []byte {
	objects := object.Revision{}
	add := func(format string, args ...any) int { return objects.Add(c.file, fmt.Appendf(nil, format, args...)) }
	marker := add("%s", []byte(c.Helvetica().dictionary.Token))
	var pages []byte
	for _, f := range c.unlearnt {
		var content []byte
		for _, e := range f.unlearnt {
			content = fmt.Appendf(content, "BT/F 1 Tf%vTj/M 0 Tf(.)Tj ET\n", e.code)
		}
		page := add("<</Type /Page /Resources <</Font <</F %s /M %d 0 R>>>> /Contents %d 0 R>>", f.mended(objects), marker, add("%s", object.Stream("", content)))
		pages = fmt.Appendf(pages, "%d 0 R ", page)
	}
	return c.file.Excerpt(objects, add("<</Type /Catalog /Pages <</Type /Pages /Kids [%s]>>>>", pages))
}

// learn reads the font's page of a specimen.
func (f *Font) learn(p library.Page) {
	suspect, entries := isSuspect(f.dictionary, p.Warnings), f.unlearnt
	for _, shown := range p.Glyphs {
		if len(entries) == 0 {
			return
		}
		g := entries[0].Glyph
		if shown.Size > 0 {
			g.Text, g.X, g.Y, f.Height = g.Text+shown.Text, shown.X, shown.Y, shown.Size
			continue
		}
		g.Advance, f.Vertical = shown.X+shown.Y, f.Vertical || shown.Y != 0
		g.Doubtful, entries = f.unknownCMap || suspect && g.Text == "", entries[1:]
	}
}

// isSuspect reports whether another reader may name the glyphs of a font that
// the library cannot. In other fonts, such glyphs are usually bullets or icons.
func isSuspect(font object.Value, warnings []library.Warning) bool {
	onlyNumbersGlyphs := strings.HasPrefix(font.Key("Encoding").Name(), "Identity-") &&
		font.Key("DescendantFonts").First().Key("CIDSystemInfo", "Ordering").Text() == "Identity"
	if onlyNumbersGlyphs || font.Key("ToUnicode").Exists() {
		// The library also tries the font's program, which PDFium does not.
		return slices.ContainsFunc(warnings, func(w library.Warning) bool { return !strings.Contains(w.Error(), "OpenType") })
	}
	subtype := font.Key("Subtype").Name()
	return len(warnings) > 0 || subtype == "Type0" || subtype == "Type3"
}

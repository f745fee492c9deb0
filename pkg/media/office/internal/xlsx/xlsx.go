// Package xlsx reads Excel workbooks, with values as they are displayed.
package xlsx

import (
	"github.com/attache/attache/pkg/media/office/internal/archive"
	"github.com/attache/attache/pkg/media/office/internal/markdown"
	"github.com/attache/attache/pkg/media/office/internal/numfmt"
	"github.com/attache/attache/pkg/media/office/internal/ooxml"
	"github.com/attache/attache/pkg/media/office/internal/xmlwalk"
)

type workbook struct {
	w        *markdown.Writer
	date1904 bool
	strings  sharedStrings
	// formats holds the number format of each cell style.
	formats []*numfmt.Format
	people  map[string]string
}

// Read writes every sheet of a workbook, in the order of its tabs.
func Read(file *archive.Archive, w *markdown.Writer) {
	main := ooxml.Main(file, "xl/workbook.xml")
	b := &workbook{w: w, people: main.Names("displayName", "person")}
	main.LoadRelated("styles", b.readFormats)
	for _, part := range main.Related("sharedStrings") {
		if part.Exists() {
			part.Walk(func(x *xmlwalk.Walker) { b.strings.read(x, w.MaxBytes()) })
		}
	}
	main.Walk(func(x *xmlwalk.Walker) {
		for name := range x.Descendants() {
			switch name {
			case "workbookPr":
				b.date1904 = x.Bool("date1904", b.date1904)
			case "sheet":
				state := x.Attr("state")
				b.writeSheet(main.ByID(x.Attr(":id")), unescape(x.Attr("name")), state == "hidden" || state == "veryHidden")
			}
		}
	})
}

func (b *workbook) readFormats(x *xmlwalk.Walker) {
	// A workbook in Excel has a few hundred formats at most.
	const maxFormats = 10_000
	byID := map[int]*numfmt.Format{}
	for list := range x.Children() {
		for range x.Children() {
			id := x.Int("numFmtId", 0)
			switch {
			case list == "numFmts" && len(byID) < maxFormats:
				byID[id] = new(numfmt.Parse(x.Attr("formatCode")))
			case list == "cellXfs":
				if byID[id] == nil && id >= 0 && id < numfmt.FirstCustom {
					byID[id] = new(numfmt.Builtin(id))
				}
				b.formats = append(b.formats, byID[id])
			}
		}
	}
}

func (b *workbook) format(style int) numfmt.Format {
	if style < 0 || style >= len(b.formats) || b.formats[style] == nil {
		return numfmt.Format{}
	}
	return *b.formats[style]
}

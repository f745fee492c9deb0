// Package pptx reads PowerPoint presentations.
package pptx

import (
	"iter"
	"strings"

	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/internal/xmlwalk"
	"github.com/attache/attache/pkg/media/office/internal/archive"
	"github.com/attache/attache/pkg/media/office/internal/ooxml"
)

type deck struct {
	w       *markdown.Writer
	authors map[string]string
	layouts map[string]layout
	// headers and footers are those of the notes pages, which mostly repeat.
	headers, footers []string
}

// Read writes the slides in the order of the show, each with its speaker's
// notes and its comments.
func Read(file *archive.Archive, w *markdown.Writer) {
	main := ooxml.Main(file, "ppt/presentation.xml")
	d := &deck{w: w, authors: main.Names("name", "commentAuthors", "authors"), layouts: map[string]layout{}}
	main.Walk(func(x *xmlwalk.Walker) {
		for range x.Named("sldIdLst") {
			for range x.Named("sldId") {
				slide := main.ByID(x.Attr(":id"))
				slide.Walk(func(x *xmlwalk.Walker) { d.writeSlide(x, slide) })
				for _, notes := range slide.Related("notesSlide") {
					notes.Load(func(x *xmlwalk.Walker) { d.writeNotes(x, notes) })
				}
				slide.LoadRelated("comments", d.writeComments)
			}
		}
	})
	w.Margins("Header of the notes pages", d.headers)
	w.Margins("Footer of the notes pages", d.footers)
}

// shapes stands on a page's background, then on each of its shapes from back
// to front.
func shapes(x *xmlwalk.Walker) iter.Seq[string] {
	return func(yield func(string) bool) {
		for range x.Named("cSld") {
			for range x.Children() {
				for name := range x.Children() {
					if !yield(name) {
						return
					}
				}
			}
		}
	}
}

// writeSlide puts the title first, and the rest in reading order.
func (d *deck) writeSlide(x *xmlwalk.Walker, slide *ooxml.Part) {
	d.w.Slide(!x.Bool("show", true))
	var rest []markdown.Placed
	var footer, date markdown.Fragment
	for range shapes(x) {
		shape := ooxml.Drawing{Part: slide, Writer: d.w, Bulleted: true}
		blocks := d.w.SetAside(func() { shape.Read(x) })
		switch role := shape.Placeholder(); {
		case role.IsTitle():
			d.w.Place(blocks)
		case role.Type == "ftr" && footer.IsEmpty():
			footer = blocks
		case role.Type == "dt" && date.IsEmpty():
			date = blocks
		case role.Type != "sldNum" && !blocks.IsEmpty():
			box := shape.Box()
			if box == (markdown.Box{}) && role.Type != "" {
				box = d.layoutOf(slide, "slideLayout").place(role)
			}
			rest = append(rest, markdown.Placed{Fragment: blocks, Box: box})
		}
	}
	d.w.Arrange(rest)
	d.w.Running(markdown.SlideFooter, d.w.Flatten(func() { d.w.Place(footer) }))
	d.w.Running(markdown.SlideDate, d.w.Flatten(func() { d.w.Place(date) }))
}

func (d *deck) writeNotes(x *xmlwalk.Walker, page *ooxml.Part) {
	var notes strings.Builder
	for range shapes(x) {
		shape := ooxml.Drawing{Part: page, Writer: d.w}
		switch text := d.w.Flatten(func() { shape.Read(x) }); shape.Placeholder().Type {
		case "hdr":
			d.headers = append(d.headers, text)
		case "ftr":
			d.footers = append(d.footers, text)
		case "sldNum", "dt":
		default:
			notes.WriteString(text + "\n")
		}
	}
	d.w.Labelled(markdown.SpeakerNotes, notes.String())
}

// writeComments reads both the old form of comment and the one with replies.
func (d *deck) writeComments(x *xmlwalk.Walker) {
	for range x.Children() {
		var (
			author  = d.authors[x.Attr("authorId")]
			text    string
			replies markdown.Fragment
		)
		for name := range x.Children() {
			switch name {
			case "text":
				text = x.Text()
			case "txBody":
				text = ooxml.PlainText(x)
			case "replyLst":
				replies = d.w.SetAside(func() { d.writeComments(x) })
			}
		}
		d.w.Labelled("Comment", markdown.Signed(author, text))
		d.w.Place(replies)
	}
}

// Package pptx reads PowerPoint presentations.
package pptx

import (
	"slices"

	"github.com/attache/attache/pkg/media/office/internal/archive"
	"github.com/attache/attache/pkg/media/office/internal/markdown"
	"github.com/attache/attache/pkg/media/office/internal/ooxml"
	"github.com/attache/attache/pkg/media/office/internal/xmlwalk"
)

// Read writes the slides in the order of the show, each with its speaker's
// notes and its comments.
func Read(file *archive.Archive, w *markdown.Writer) {
	main := ooxml.Main(file, "ppt/presentation.xml")
	authors := main.Names("name", "commentAuthors", "authors")
	main.Walk(func(x *xmlwalk.Walker) {
		for range x.Named("sldIdLst") {
			for range x.Named("sldId") {
				slide := main.ByID(x.Attr(":id"))
				slide.Walk(func(x *xmlwalk.Walker) { writeSlide(x, slide, w) })
				writeNotes(slide, w)
				slide.LoadRelated("comments", func(x *xmlwalk.Walker) { writeComments(x, authors, w) })
			}
		}
	})
}

// writeSlide puts the title first, and keeps the other shapes in the order in
// which a screen reader takes them.
func writeSlide(x *xmlwalk.Walker, slide *ooxml.Part, w *markdown.Writer) {
	w.Slide(!x.Bool("show", true))
	var rest []markdown.Fragment
	for range x.Named("cSld") {
		for range x.Children() { // the background, then the tree of shapes
			for range x.Children() {
				d := ooxml.Drawing{Part: slide, Writer: w, Bulleted: true, Omit: isSlideNumber}
				if shape := w.SetAside(func() { d.Read(x) }); d.IsTitle() {
					w.Place(shape)
				} else if !shape.IsEmpty() {
					rest = append(rest, shape)
				}
			}
		}
	}
	for _, shape := range rest {
		w.Place(shape)
	}
}

func isSlideNumber(placeholder string) bool { return placeholder == "sldNum" }

func isPageFurniture(placeholder string) bool {
	return slices.Contains([]string{"sldNum", "sldImg", "hdr", "ftr", "dt"}, placeholder)
}

func writeNotes(slide *ooxml.Part, w *markdown.Writer) {
	for _, notes := range slide.Related("notesSlide") {
		d := ooxml.Drawing{Part: notes, Writer: w, Omit: isPageFurniture}
		w.Labelled(markdown.SpeakerNotes, w.Flatten(func() { notes.Load(d.Read) }))
	}
}

// writeComments reads both the old form of comment and the one with replies.
func writeComments(x *xmlwalk.Walker, authors map[string]string, w *markdown.Writer) {
	for range x.Children() {
		author := authors[x.Attr("authorId")]
		var own string
		replies := w.SetAside(func() {
			for name := range x.Children() {
				switch name {
				case "text":
					own = x.Text()
				case "txBody":
					own = ooxml.PlainText(x)
				case "replyLst":
					writeComments(x, authors, w)
				}
			}
		})
		w.Labelled("Comment", markdown.Signed(author, own))
		w.Place(replies)
	}
}

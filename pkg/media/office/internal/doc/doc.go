// Package doc reads Word 97-2003 documents, as [MS-DOC] lays them out, with
// tracked changes accepted.
//
// All of a document's text is one run of characters: the body, then the notes,
// headers and text boxes. Tables beside it say what stands at each position.
package doc

import (
	"iter"

	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/office/internal/archive"
	"github.com/attache/attache/pkg/media/office/internal/binfile"
)

// The structures in the table stream, by their places in FibRgFcLcb97.
const (
	styleSheet      = 1
	footnoteMarks   = 2
	commentMarks    = 4
	marginTexts     = 11
	characterPages  = 12
	paragraphPages  = 13
	fontTable       = 15
	pieceTable      = 33
	commentAuthors  = 36
	bodyAnchors     = 40
	marginAnchors   = 41
	endnoteMarks    = 46
	drawings        = 50
	bodyTextBoxes   = 56
	marginTextBoxes = 58
	listSchemes     = 73
	listUses        = 74
)

// The parts of the text, in their order.
const (
	bodyPart = iota
	footnotePart
	marginPart
	_
	commentPart
	endnotePart
	textBoxPart
	marginTextBoxPart
	parts
)

// span is a stretch of the text, without its end.
type span struct{ start, end int }

type document struct {
	*binfile.File
	w                 *markdown.Writer
	main, table, data binfile.Bytes

	text                    []uint16
	parts                   [parts]span
	pieces                  []piece
	characters, paragraphed []formatted
	styles                  []style
	fonts                   []string
	lists                   []*list
	notes                   map[int]note
	drawing
}

type note struct {
	kind markdown.NoteKind
	text string
}

// Read writes a document: its headers, its body, then its footers.
func Read(file *binfile.File, w *markdown.Writer) {
	d := &document{File: file, w: w, main: file.Stream("WordDocument"), notes: map[int]note{}}
	if d.open(); d.Err() != nil {
		return
	}
	d.readPieces()
	d.characters, d.paragraphed = d.readPages(characterPages), d.readPages(paragraphPages)
	d.readStyles()
	d.readFonts()
	d.readLists()
	d.readDrawings()
	d.readNotes(markdown.Comment, commentMarks, commentPart)
	d.readNotes(markdown.Footnote, footnoteMarks, footnotePart)
	d.readNotes(markdown.Endnote, endnoteMarks, endnotePart)
	headers, footers := d.margins()
	// A list in a note or a header does not advance those of the body.
	d.restartLists()

	w.Margins("Header", headers)
	d.writeStory(d.parts[bodyPart])
	w.Margins("Footer", footers)
}

// open reads the File Information Block, with which the main stream starts.
func (d *document) open() {
	const word6, word95, encrypted, secondTable, lengthsAt = 101, 105, 0x0100, 0x0200, 76
	version, flags := d.main.U16(2), d.main.U16(10)
	switch {
	case d.main.U8(1) != 0xA5 && (version < word6 || version > word95):
		d.Damaged("it does not start as a Word document does")
	case flags&encrypted != 0:
		d.Stop(archive.Locked())
	case version <= word95:
		d.Stop(binfile.ErrTooOld)
	case flags&secondTable != 0:
		d.table = d.Stream("1Table")
	default:
		d.table = d.Stream("0Table")
	}
	d.data = d.Extra("Data")
	end := 0
	for i := range d.parts {
		d.parts[i] = span{end, end + d.main.U32(lengthsAt+4*i)}
		end = d.parts[i].end
	}
}

const structuresAt = 154

func (d *document) structure(which int) binfile.Bytes {
	return d.table.Part(d.main.U32(structuresAt+8*which), d.main.U32(structuresAt+8*which+4))
}

// entries reads a PLC: rising positions, then an entry of so many bytes for the
// stretch between each two.
func entries(plc binfile.Bytes, size int) iter.Seq2[span, binfile.Bytes] {
	return func(yield func(span, binfile.Bytes) bool) {
		count := (len(plc) - 4) / (4 + size)
		for i := range count {
			if !yield(span{plc.U32(4 * i), plc.U32(4*i + 4)}, plc.Part(4*(count+1)+size*i, size)) {
				return
			}
		}
	}
}

// within turns a span that is counted from the start of a part into a span of the
// whole text.
func (d *document) within(part int, s span) span {
	p := d.parts[part]
	return span{p.start + s.start, min(p.start+s.end, p.end)}
}

// takeString removes text that follows its length.
func takeString(b *binfile.Bytes) string { return b.Take(2 * b.Take(2).U16(0)).UTF16() }

func (d *document) readNotes(kind markdown.NoteKind, marks, part int) {
	size, authors := 2, map[int]string{}
	if kind == markdown.Comment {
		size = 30
		for rest := d.structure(commentAuthors); len(rest) > 0 && len(authors) < 1<<16; {
			authors[len(authors)] = takeString(&rest)
		}
	}
	texts := d.structure(marks + 1)
	for mark, entry := range entries(d.structure(marks), size) {
		text := d.flatten(d.within(part, span{texts.U32(0), texts.U32(4)}))
		if author := authors[entry.U16(20)]; d.Spend(len(author)) {
			d.notes[mark.start] = note{kind, markdown.Signed(author, text)}
		}
		texts.Take(4)
	}
}

func (d *document) margins() (headers, footers []string) {
	// The rules above notes come first. Then each section has headers and
	// footers for its even pages, its odd pages and its first page.
	const rules, order = 6, "hhffhf"
	i := 0
	for s := range entries(d.structure(marginTexts), 0) {
		if i++; i <= rules || s.start >= s.end {
			continue
		}
		if text := d.flatten(d.within(marginPart, s)); order[(i-1)%len(order)] == 'h' {
			headers = append(headers, text)
		} else {
			footers = append(footers, text)
		}
	}
	return headers, footers
}

func (d *document) flatten(s span) string { return d.w.Flatten(func() { d.writeStory(s) }) }

package ppt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/attache/attache/pkg/media/internal/figure"
	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/office/internal/odraw"
)

// The types of the records of a page.
const (
	slideContainer    = 0x03EE
	slideAtom         = 0x03EF
	showInfo          = 0x03F9
	pageDrawing       = 0x040C
	formerPlaceholder = 0x0420
	objectReference   = 0x0BC1
	placeholderAtom   = 0x0BC3
	headersFooters    = 0x0FD9
	marginsAtom       = 0x0FDA
	comment           = 0x2EE0
)

// The placeholders in a page's margins.
const (
	datePlaceholder = iota + 7
	numberPlaceholder
	footerPlaceholder
	headerPlaceholder
)

// unit is the unit of places on a page, in pixels.
const unit = figure.Inch / 576

// page is a slide, a master or a page of notes.
type page struct {
	*deck
	odraw.Record
	id int
	// outline holds the texts that are kept in the list of pages. Each is
	// removed once it is written.
	outline []*text
	bullets bullets
	margins margins
}

// margins are the texts that a page shows from its master's placeholders.
type margins struct{ date, header, footer string }

func readMargins(r odraw.Record) margins {
	flags := r.Find(marginsAtom).U16(2)
	shown := func(instance, needed int) string {
		if flags&needed != needed {
			return ""
		}
		return r.Child(cString, instance).UTF16()
	}
	return margins{date: shown(0, 0x05), header: shown(1, 0x10), footer: shown(2, 0x20)}
}

// writeSlide puts the title first, and the rest in reading order.
func (d *deck) writeSlide(p *page) {
	const hidden = 0x04
	if p.Type != slideContainer {
		d.Damaged("a slide is missing")
	}
	if d.Err() != nil {
		return
	}
	d.w.Slide(p.Find(showInfo).U16(10)&hidden != 0)
	atom := p.Find(slideAtom)
	if master := d.masters[atom.U32(12)]; master != nil {
		p.bullets = master.bullets
	}
	p.margins = p.ownMargins(d.slideMargins)
	var rest []markdown.Placed
	footer := p.margins.footer
	for _, s := range p.shapes() {
		isTitle := p.textOf(s).isTitle()
		switch blocks := d.w.SetAside(func() { p.write(s) }); {
		case isTitle:
			d.w.Place(blocks)
		case placeholder(s) == footerPlaceholder:
			footer = d.w.Flatten(func() { d.w.Place(blocks) })
		case placeholder(s) != numberPlaceholder:
			rest = append(rest, markdown.Placed{Fragment: blocks, Box: place(s)})
		}
	}
	d.w.Arrange(rest)
	for _, t := range p.outline {
		p.writeText(t, false)
	}
	d.w.Running(markdown.SlideFooter, footer)
	if notes := d.notes[atom.U32(16)]; notes != nil {
		delete(d.notes, notes.id)
		notes.writeNotes()
	}
	for c := range p.All(programTags, binaryTag, binaryTagData, comment) {
		d.w.Labelled("Comment", markdown.Signed(c.Child(cString, 0).UTF16(), c.Child(cString, 1).UTF16()))
	}
}

func (p *page) ownMargins(usual margins) margins {
	if own := p.Find(headersFooters); own.Type != 0 {
		return readMargins(own)
	}
	return usual
}

func (p *page) writeNotes() {
	p.margins = p.ownMargins(p.notesMargins)
	var notes strings.Builder
	for _, s := range p.shapes() {
		switch text := p.w.Flatten(func() { p.write(s) }); placeholder(s) {
		case headerPlaceholder:
			p.headers = append(p.headers, text)
		case footerPlaceholder:
			p.footers = append(p.footers, text)
		case datePlaceholder, numberPlaceholder:
		default:
			notes.WriteString(text + "\n")
		}
	}
	p.w.Labelled(markdown.SpeakerNotes, notes.String())
}

func (p *page) shapes() []*odraw.Shape {
	return odraw.Shapes(p.Find(pageDrawing, odraw.DrawingContainer))
}

// placeholder also knows those that later versions of PowerPoint save as plain shapes.
func placeholder(s *odraw.Shape) int {
	return cmp.Or(s.Data.Find(placeholderAtom).U8(4), s.Data.Find(formerPlaceholder).U8(0))
}

func place(s *odraw.Shape) markdown.Box {
	a := s.Anchor
	if len(a.Bytes) < 16 {
		return odraw.Between(a.I16(2), a.I16(0), a.I16(4), a.I16(6))
	}
	return odraw.Between(a.I32(4), a.I32(0), a.I32(8), a.I32(12))
}

func (p *page) canvas() odraw.Canvas {
	return odraw.Canvas{Writer: p.w, Store: p.pictures, Content: p.writeContent}
}

func (p *page) write(s *odraw.Shape) {
	box := place(s)
	p.canvas().Write(s, figure.Size{Width: box.Width * unit, Height: box.Height * unit})
}

func (p *page) writeContent(s *odraw.Shape) (whole bool) {
	object := s.Data.Find(objectReference)
	switch program, embedded := p.programs[object.U32(0)]; {
	case s.IsTable():
		p.writeTable(s.Members)
	case object.Type != 0 && embedded:
		p.w.Paragraph(p.w.Embedded(program, p.canvas().Picture(s, figure.Size{})))
	case object.Type != 0:
		p.w.Paragraph(p.w.Figure(markdown.Recording, ""))
	default:
		p.writeText(p.textOf(s), s.IsHidden())
		return false
	}
	return true
}

// writeTable finds the rows and columns from the places of the cells, which is
// all that the file stores.
func (p *page) writeTable(members []*odraw.Shape) {
	const cellCost = 16
	var (
		cells      []*odraw.Shape
		tops, left []float64
	)
	for _, s := range members {
		if s.Box.Width > 0 && s.Box.Height > 0 { // unlike a rule
			cells, tops, left = append(cells, s), append(tops, s.Box.Y), append(left, s.Box.X)
		}
	}
	slices.Sort(tops)
	slices.Sort(left)
	if tops, left = slices.Compact(tops), slices.Compact(left); !p.Spend(cellCost * len(tops) * len(left)) {
		return
	}
	grid := make([]string, len(tops)*len(left))
	for _, s := range cells {
		row, endRow := covered(tops, s.Box.Y, s.Box.Height)
		column, endColumn := covered(left, s.Box.X, s.Box.Width)
		for r := row; r < endRow && p.Spend(endColumn-column); r++ {
			for c := column; c < endColumn; c++ {
				if at := r*len(left) + c; c > column {
					grid[at] = cmp.Or(grid[at], markdown.MergedLeft)
				} else if r > row {
					grid[at] = cmp.Or(grid[at], markdown.MergedUp)
				}
			}
		}
		at := row*len(left) + column
		grid[at] = cmp.Or(p.w.Flatten(func() { p.canvas().Write(s, figure.Size{}) }), grid[at])
	}
	table := p.w.Table()
	for i, text := range grid {
		if table.Cell(text, 1); (i+1)%len(left) == 0 {
			table.EndRow()
		}
	}
	table.End()
}

// covered gives the rows or columns that a cell lies in, by where each starts.
func covered(starts []float64, start, length float64) (first, end int) {
	const rounding = 2
	first, _ = slices.BinarySearch(starts, start)
	end, _ = slices.BinarySearch(starts, start+length-rounding)
	return first, end
}

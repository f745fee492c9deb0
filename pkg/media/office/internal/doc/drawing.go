package doc

import (
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/media/internal/figure"
	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/office/internal/binfile"
	"github.com/attache/attache/pkg/media/office/internal/odraw"
)

// drawing is what floats over the text. A shape or a text box is removed once it
// is written, so that one which contains itself cannot cause a loop.
type drawing struct {
	canvas odraw.Canvas
	// anchors are by their positions, shapes and textBoxes by the shapes' ids.
	anchors   map[int]binfile.Bytes
	shapes    map[int]*odraw.Shape
	textBoxes map[int]span
	// inlined holds the pictures in the text, by their offsets.
	inlined map[int]inlined
	// stories counts the stories that are being read.
	stories int
}

type inlined struct {
	figure.Picture
	found bool
}

func (d *document) readDrawings() {
	rest := d.structure(drawings)
	group := odraw.First(rest)
	d.drawing = drawing{
		canvas:  odraw.Canvas{Writer: d.w, Store: odraw.ReadStore(d.File, group, d.main), Content: d.writeTextBox},
		anchors: map[int]binfile.Bytes{}, shapes: map[int]*odraw.Shape{}, textBoxes: map[int]span{}, inlined: map[int]inlined{},
	}
	// A byte before each drawing says whether it is the body's or the headers'.
	for r := group; len(rest) > 0; {
		rest.Take(odraw.HeaderSize + len(r.Bytes) + 1)
		r = odraw.First(rest)
		for _, shape := range odraw.Shapes(r) {
			d.shapes[shape.ID] = shape
		}
	}
	for which, part := range map[int]int{bodyAnchors: bodyPart, marginAnchors: marginPart} {
		for at, anchor := range entries(d.structure(which), 26) {
			if at = d.within(part, at); at.start < d.parts[part].end {
				d.anchors[at.start] = anchor
			}
		}
	}
	d.readTextBoxes(bodyTextBoxes, textBoxPart)
	d.readTextBoxes(marginTextBoxes, marginTextBoxPart)
}

func (d *document) readTextBoxes(which, part int) {
	for text, box := range entries(d.structure(which), 22) {
		// The last entry is unused, whatever it holds.
		if _, taken := d.textBoxes[box.U32(14)]; !taken && box.U16(8) == 0 {
			d.textBoxes[box.U32(14)] = d.within(part, text)
		}
	}
}

func (d *document) writeTextBox(shape *odraw.Shape) (whole bool) {
	text := d.textBoxes[shape.ID]
	delete(d.textBoxes, shape.ID)
	d.writeStory(text)
	return false
}

// float writes the shape that is anchored at a position.
func (s *story) float(at int) {
	id := s.anchors[at].U32(0)
	if shape := s.shapes[id]; shape != nil {
		delete(s.shapes, id)
		box := odraw.Rectangle(s.anchors[at].From(4))
		s.line.AnchorAt(box, func() {
			s.canvas.Write(shape, figure.Size{Width: box.Width * figure.Twip, Height: box.Height * figure.Twip})
		})
	}
}

// inline writes what a picture's mark points at in the data stream: a picture,
// or the state of a form's field.
func (s *story) inline(data binfile.Bytes, offset int) {
	const shape, linkedShape, perMille = 0x64, 0x66, 1000
	content := data.Part(0, data.U32(0)).From(data.U16(4))
	if f := s.instructed(); f != nil {
		if strings.HasPrefix(strings.TrimSpace(f.instruction), "FORM") {
			f.value = formValue(content)
			s.Spend(len(f.value))
		}
		return
	}
	p, seen := s.inlined[offset]
	if !seen && s.Spend(len(content)) {
		if data.U16(6) == linkedShape {
			content.Take(1 + content.U8(0))
		}
		p.Picture, p.found = odraw.Inline(s.File, "data "+strconv.Itoa(offset), content)
		p.found = p.found || data.U16(6) != shape
		p.Size = figure.Size{
			Width:  float64(data.I16(28)*data.U16(32)) / perMille * figure.Twip,
			Height: float64(data.I16(30)*data.U16(34)) / perMille * figure.Twip,
		}
		s.inlined[offset] = p
	}
	if n := len(s.fields); n > 0 {
		if words := strings.Fields(s.fields[n-1].instruction); len(words) > 1 && (words[0] == "EMBED" || words[0] == "LINK") {
			s.add(s.w.Embedded(words[1], p.Picture), markdown.Style{})
			return
		}
	}
	if p.found {
		s.line.Plain(s.w.Picture(p.Picture))
	}
}

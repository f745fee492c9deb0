package xls

import (
	"github.com/attache/attache/pkg/media/internal/figure"
	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/office/internal/binfile"
	"github.com/attache/attache/pkg/media/office/internal/odraw"
)

const (
	recordNote    = 0x001C
	recordObj     = 0x005D
	recordDrawing = 0x00EC
	recordTxO     = 0x01B6
)

// The sorts of object.
const (
	textBoxObject = 0x06
	pictureObject = 0x08
	commentObject = 0x19
)

// drawing gathers what floats over a sheet. Its shapes come in pieces, between
// the records that say what each one is.
type drawing struct {
	*workbook
	out     *markdown.Sheet
	shapes  binfile.Bytes
	objects []object
	notes   []record
}

type object struct {
	kind, id int
	text     string
	chart    binfile.Bytes
}

func (d *drawing) read(r record) {
	switch last := len(d.objects) - 1; {
	case r.typ == recordNote:
		d.notes = append(d.notes, r)
		return
	case r.typ == recordObj:
		d.objects = append(d.objects, object{kind: r.U16(4), id: r.U16(6), text: d.tick(r.Bytes)})
	case r.typ == recordTxO && last >= 0:
		d.objects[last].text += d.takeBoxText(&r)
	case r.typ == recordBOF && last >= 0:
		d.objects[last].chart = r.nested
	}
	// Any other data that continues these records belongs to the shapes.
	if r.typ != recordDrawing {
		r.Bytes = nil
	}
	d.shapes = append(d.shapes, r.rest()...)
}

// tick gives the state of a check box or an option button.
func (d *drawing) tick(fields binfile.Bytes) string {
	const checkedField = 0x12
	for len(fields) > 0 && !d.old {
		header := fields.Take(4)
		if field := fields.Take(header.U16(2)); header.U16(0) == checkedField {
			return [...]string{"☐ ", "☒ ", "▣ "}[field.U16(0)%3]
		}
	}
	return ""
}

// takeBoxText removes the text and the fonts that continue a TxO.
func (b *workbook) takeBoxText(r *record) string {
	count, fontsSize := r.U16(10), r.U16(12)
	if r.Bytes = nil; count == 0 {
		return ""
	}
	text := binfile.Text(r.takeUnits(count, false))
	r.take(fontsSize)
	return text
}

func (d *drawing) write() {
	d.writeComments()
	canvas := odraw.Canvas{Writer: d.w, Store: d.pictures, Content: func(s *odraw.Shape) bool {
		return s.Ordinal > 0 && s.Ordinal <= len(d.objects) && d.writeObject(&d.objects[s.Ordinal-1])
	}}
	for _, s := range odraw.Shapes(odraw.First(d.shapes)) {
		d.out.Drawing(s.Anchor.U16(6)+1, s.Anchor.U16(2)+1, func() { canvas.Write(s, figure.Size{}) })
	}
	// These have no shape, as in Excel 95.
	for _, o := range d.objects {
		d.out.Drawing(0, 0, func() {
			switch {
			case o.kind == pictureObject:
				d.w.Paragraph(d.w.Figure(markdown.Picture, ""))
			case o.kind == textBoxObject && d.old:
				d.w.Paragraph(d.w.Figure(markdown.Shape, "a text box"))
			default:
				d.writeObject(&o)
			}
		})
	}
}

// writeObject writes an object's chart or text, and empties it.
func (d *drawing) writeObject(o *object) (whole bool) {
	whole = o.chart != nil || o.kind == commentObject
	if o.chart != nil {
		d.writeChart(o.chart)
	} else if !whole {
		d.w.Paragraph(o.text)
	}
	*o = object{}
	return whole
}

func (d *drawing) writeComments() {
	const continued = 0xFFFF
	texts := map[int]string{}
	for _, o := range d.objects {
		if o.kind == commentObject {
			texts[o.id] = o.text
		}
	}
	var cell place
	for _, r := range d.notes {
		if at := r.Take(4); at.U16(0) != continued || !d.old {
			cell = place{at.U16(0), at.U16(2)}
		}
		if d.old {
			d.out.Comment(cell.String(), d.takeString(&r, 2))
		} else {
			d.out.Comment(cell.String(), texts[r.U16(2)])
			delete(texts, r.U16(2))
		}
	}
}

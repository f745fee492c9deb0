package xls

import (
	"strings"

	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/office/internal/binfile"
)

// The records of a sheet, besides its cells and its drawing.
const (
	recordHeader     = 0x0014
	recordFooter     = 0x0015
	recordColInfo    = 0x007D
	recordMergeCells = 0x00E5
	recordHLink      = 0x01B8
	recordRow        = 0x0208
)

func (b *workbook) writeSheet(t *tab) {
	const chartSheet = 0x0020
	out := b.w.Sheet(t.name, t.hidden)
	defer out.End()
	if t.stream.U16(6) == chartSheet {
		out.Drawing(0, 0, func() { b.writeChart(t.stream) })
		return
	}
	cells := cellReader{workbook: b, found: func(p place, text string) { out.Cell(p.row+1, p.column+1, text) }}
	floating := drawing{workbook: b, out: out}
	for r := range b.records(t.stream) {
		switch r.typ {
		case recordRow:
			if r.U8(12)&0x20 != 0 {
				out.HideRows(r.U16(0)+1, r.U16(0)+1)
			}
		case recordColInfo:
			if r.U8(8)&0x01 != 0 {
				out.HideColumns(r.U16(0)+1, r.U16(2)+1)
			}
		case recordMergeCells:
			for r.Take(2); len(r.Bytes) > 0; {
				out.Merge(rangeName(corners(r.Take(8))))
			}
		case recordHLink:
			out.Remark("Link in "+rangeName(corners(r.Bytes)), linkTarget(r.From(28)))
		case recordHeader:
			out.Margin("Header", b.marginText(r))
		case recordFooter:
			out.Margin("Footer", b.marginText(r))
		case recordDrawing, recordObj, recordTxO, recordNote, recordBOF:
			floating.read(r)
		default:
			cells.read(r)
		}
	}
	floating.write()
}

func (b *workbook) marginText(r record) string {
	return markdown.MarginText(b.takeString(&r, b.shortCount()))
}

// shortCount is the size of a string's length where Excel 97 widened it.
func (b *workbook) shortCount() int {
	if b.old {
		return 1
	}
	return 2
}

// corners reads two rows, then two columns.
func corners(b binfile.Bytes) (first, last place) {
	const columnBits = 0x3FFF
	return place{b.U16(0), b.U16(4) & columnBits}, place{b.U16(2), b.U16(6) & columnBits}
}

// linkTarget reads a hyperlink of [MS-OSHARED], from its flags on. A link
// within the workbook gives nothing.
func linkTarget(link binfile.Bytes) (target string) {
	const hasTarget, hasAnchor, hasLabel, hasFrame, targetIsText = 0x01, 0x08, 0x10, 0x80, 0x100
	const urlClass, fileClass = 0x79EAC9E0, 0x00000303
	flags := link.Take(4).U32(0)
	text := func(flag int) string {
		if flags&flag == 0 {
			return ""
		}
		return link.Take(2 * link.Take(4).U32(0)).UTF16()
	}
	text(hasLabel)
	text(hasFrame)
	switch {
	case flags&hasTarget == 0:
		return ""
	case flags&targetIsText != 0:
		target = text(hasTarget)
	case link.U32(0) == urlClass:
		target = link.Take(link.Take(20).U32(16)).UTF16()
	case link.U32(0) == fileClass:
		return strings.TrimRight(binfile.Text(link.Part(22, link.U32(18)).AppendUnits(nil, false)), "\x00")
	default:
		return ""
	}
	return strings.TrimSuffix(target+"#"+text(hasAnchor), "#")
}

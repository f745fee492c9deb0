package xls

import (
	"cmp"
	"math"
	"strings"

	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/office/internal/binfile"
)

// The records that hold values.
const (
	recordFormula  = 0x0006
	recordMulRK    = 0x00BD
	recordRString  = 0x00D6
	recordLabelSST = 0x00FD
	recordNumber   = 0x0203
	recordLabel    = 0x0204
	recordBoolErr  = 0x0205
	recordString   = 0x0207
	recordRK       = 0x027E
)

// place is a cell's row and column, from 0.
type place struct{ row, column int }

func (p place) String() string { return markdown.CellName(p.row+1, p.column+1) }

// rangeName names the cells between two corners.
func rangeName(first, last place) string {
	if first == last {
		return first.String()
	}
	return first.String() + ":" + last.String()
}

// cellReader turns records into the text that their cells show.
type cellReader struct {
	*workbook
	found func(place, string)
	// cell is the record being read. A formula's text comes in a later record.
	cell binfile.Bytes
}

func (c *cellReader) read(r record) {
	switch r.typ {
	case recordLabelSST:
		if c.cell = r.Bytes; r.U32(6) >= len(c.strings) {
			c.Damaged("a cell refers to text that it does not hold")
			return
		}
		c.text(c.strings[r.U32(6)])
	case recordLabel, recordRString:
		c.cell = r.Take(6)
		c.text(c.takeString(&r, 2))
	case recordString:
		c.text(c.takeString(&r, 2))
	case recordNumber:
		c.cell = r.Bytes
		c.number(r.U16(2), r.U16(4), r.F64(6))
	case recordRK, recordMulRK:
		c.cell = r.Take(4)
		for column := c.cell.U16(2); len(r.Bytes) >= 6; column++ {
			value := r.Take(6)
			c.number(column, value.U16(0), unpack(value.I32(2)))
		}
	case recordBoolErr:
		c.cell = r.Bytes
		c.text(constant(r.U8(6), r.U8(7) != 0))
	case recordFormula:
		const notNumber, boolean, failed = 0xFFFF, 1, 2
		if c.cell = r.Bytes; r.U16(12) != notNumber {
			c.number(r.U16(2), r.U16(4), r.F64(6))
		} else if kind := r.U8(6); kind == boolean || kind == failed {
			c.text(constant(r.U8(8), kind == failed))
		}
	}
}

func (c *cellReader) style(index int) cellStyle {
	if index >= len(c.styles) {
		return cellStyle{}
	}
	return c.styles[index]
}

func (c *cellReader) number(column, style int, value float64) {
	text := "#NUM!"
	if !math.IsNaN(value) && !math.IsInf(value, 0) {
		if format := c.style(style).format; c.w.KeepsValues() {
			text = format.ValueOfNumber(value, c.date1904)
		} else {
			text = format.ShowNumber(value, c.date1904)
		}
	}
	c.show(column, style, text)
}

func (c *cellReader) text(text string) { c.show(c.cell.U16(2), c.cell.U16(4), text) }

func (c *cellReader) show(column, style int, text string) {
	if c.style(style).struck && text != "" && !strings.Contains(text, "~~") {
		text = "~~" + text + "~~"
	}
	if column < markdown.MaxColumns {
		c.found(place{c.cell.U16(0), column}, text)
	}
}

// unpack reads an RK number: 30 bits of an integer or of a float, perhaps in
// hundredths.
func unpack(rk int) float64 {
	const hundredths, integer = 1, 2
	value := float64(rk >> 2)
	if rk&integer == 0 {
		value = math.Float64frombits(uint64(rk&^3) << 32)
	}
	if rk&hundredths != 0 {
		return value / 100
	}
	return value
}

func constant(code int, isError bool) string {
	if !isError {
		return [...]string{"FALSE", "TRUE"}[min(code, 1)]
	}
	return cmp.Or(map[int]string{0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!", 0x1D: "#NAME?", 0x24: "#NUM!"}[code], "#N/A")
}

package rtf

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/attache/attache/pkg/media/internal/markdown"
)

const (
	// Word's rows hold 63 cells. A row with more than maxCells continues in the next
	// row.
	maxCells = 1024
	// The columns are found from this many rows, which are held until then.
	rowsHeld = 256
)

// table gathers rows, which the format does not bind together.
type table struct {
	out  *markdown.Table
	held [][]cell
	// edges are the right edges of the columns.
	edges []int

	// defined has the cells as the row's control words define them, before or after
	// their text. merged is the merge mark of the next cell to be defined.
	defined []cell
	merged  string
	row     []cell
	text    []byte
}

type cell struct {
	text string
	edge int
}

func (s *state) tableWord(t token) bool {
	switch b := &s.table; string(t.bytes) {
	case "trowd":
		b.defined, b.merged = b.defined[:0], ""
	case "clmrg":
		b.merged = markdown.MergedLeft
	case "clvmrg":
		b.merged = markdown.MergedUp
	case "cellx":
		if len(b.defined) < maxCells {
			b.defined, b.merged = append(b.defined, cell{b.merged, t.parameter()}), ""
		}
	case "cell":
		s.addToCell(s.paragraph, "")
		s.endCell()
	case "row":
		s.endRow()
	case "nestcell":
		s.addToCell(s.paragraph, "; ")
	case "nestrow":
		s.endNestedRow()
	default:
		return false
	}
	return true
}

func (s *story) addToCell(p paragraph, separator string) {
	text := s.w.Flatten(func() { s.endLine(p) })
	s.table.text = append(append(s.table.text, text...), separator...)
}

// endNestedRow makes a line of each row of a table inside a cell.
func (s *story) endNestedRow() {
	s.table.text = append(bytes.TrimRight(s.table.text, "; "), '\n')
}

func (s *story) endCell() {
	b := &s.table
	b.row, b.text = append(b.row, cell{text: string(bytes.TrimSpace(b.text))}), b.text[:0]
	if len(b.row) == maxCells {
		s.endRow()
	}
}

func (s *story) endRow() {
	b := &s.table
	if len(b.row) == 0 {
		return
	}
	// LibreOffice ends a cell once more for each table inside it.
	for len(b.row) > len(b.defined) && len(b.defined) > 0 && b.row[len(b.row)-1].text == "" {
		b.row = b.row[:len(b.row)-1]
	}
	for i := range min(len(b.row), len(b.defined)) {
		b.row[i] = cell{cmp.Or(b.row[i].text, b.defined[i].text), b.defined[i].edge}
	}
	if b.held, b.row = append(b.held, b.row), nil; len(b.held) == rowsHeld {
		s.writeRows()
	}
}

func (s *story) endTable() {
	b := &s.table
	// Text that claims to be in a table, but has no cell, is not lost.
	loose := string(b.text)
	b.text = b.text[:0]
	s.endRow()
	if len(b.held) > 0 || b.out != nil {
		s.writeRows()
		b.out.End()
		b.out, b.edges = nil, nil
	}
	s.w.Paragraph(loose)
}

// writeRows takes the columns from the row with the most cells. In a row with
// fewer, some cells span several columns, which only their edges show.
func (s *story) writeRows() {
	b := &s.table
	if b.out == nil {
		b.out = s.w.Table()
	}
	for _, row := range b.held {
		if len(row) > len(b.edges) {
			b.edges = b.edges[:0]
			for _, c := range row {
				b.edges = append(b.edges, c.edge)
			}
		}
	}
	for _, row := range b.held {
		column := 0
		for i, c := range row {
			span := 1 + nearest(b.edges[column:len(b.edges)-(len(row)-1-i)], c.edge)
			b.out.Cell(c.text, 1)
			b.out.Cell(markdown.MergedLeft, span-1)
			column += span
		}
		b.out.EndRow()
	}
	b.held = b.held[:0]
}

// nearest gives the index of the edge that is nearest to another.
func nearest(edges []int, edge int) int {
	i, _ := slices.BinarySearch(edges, edge)
	if i == len(edges) || i > 0 && edge-edges[i-1] <= edges[i]-edge {
		return i - 1
	}
	return i
}

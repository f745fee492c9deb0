package markdown

import (
	"strings"

	"github.com/attache/attache/pkg/media"
)

// KeepValues makes the writer keep the cells of sheets for [Writer.Sheets], in
// place of writing them.
func (w *Writer) KeepValues() { w.keepsValues = true }

// KeepsValues tells a reader to give each cell's value, and not its display.
func (w *Writer) KeepsValues() bool { return w.keepsValues }

// Sheets returns what was kept.
func (w *Writer) Sheets() []*media.Sheet { return w.values }

func (s *Sheet) keep(row, column int, text string) {
	const cellCost = 24
	if inner, struck := strings.CutPrefix(text, "~~"); struck && strings.HasSuffix(inner, "~~") {
		text, s.values.Struck = strings.TrimSuffix(inner, "~~"), true
	}
	if text != "" && !s.w.full {
		s.values.Cells = append(s.values.Cells, media.Cell{Row: int32(row), Column: int32(column), Value: text})
		s.w.gather(cellCost + len(text))
	}
}

// keepMerge takes a range such as "A2:A5".
func (s *Sheet) keepMerge(cells string) {
	from, to, _ := strings.Cut(cells, ":")
	first, column := cellPlace(from)
	if last, _ := cellPlace(to); last > first {
		s.values.Merged = append(s.values.Merged, media.Merge{Column: column, Rows: media.Range{First: first, Last: last}})
		s.w.gather(len(cells))
	}
}

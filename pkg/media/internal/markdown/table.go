package markdown

import (
	"slices"
	"strings"
)

// The marks that fill a cell which is merged into its neighbour.
const (
	MergedLeft = "←"
	MergedUp   = "↑"
)

// Table gathers a table of a document or a slide. Each row is written as a line
// with a tab between its cells, which takes about a quarter fewer tokens than a
// Markdown table. Every row has at least one tab, and a blank line ends the table.
type Table struct {
	w    *Writer
	rows [][]string
	// above is the row before the current one, even if it was dropped.
	above, row []string
	// used says which columns have a cell with text of its own.
	used []bool
}

// Table starts a table.
func (w *Writer) Table() *Table { return &Table{w: w} }

// Cell adds count cells with the same text to the current row.
func (t *Table) Cell(text string, count int) {
	const cellCost = 64 // its place in the row, and the copies that growing the row leaves
	for i := 0; t.w.repeat(i, count); i++ {
		column := len(t.row)
		if column == len(t.used) {
			t.used = append(t.used, false)
		}
		t.used[column] = t.used[column] || hasText(text)
		if text == MergedLeft && isEmptyAt(t.row, column-1) || text == MergedUp && isEmptyAt(t.above, column) {
			t.row = append(t.row, "") // the empty cell may be left out, and the mark would then point at another
		} else {
			t.row = append(t.row, text)
		}
		t.w.gather(cellCost)
	}
}

func isEmptyAt(row []string, column int) bool {
	return column < 0 || column >= len(row) || row[column] == ""
}

// EndRow ends the current row, and drops it if it has no text.
func (t *Table) EndRow() { t.EndRows(1) }

// EndRows is EndRow for a row that occurs count times.
func (t *Table) EndRows(count int) {
	const sliceHeader = 24
	if slices.ContainsFunc(t.row, hasText) {
		for i := 0; t.w.repeat(i, count); i++ {
			t.rows = append(t.rows, t.row)
			t.w.gather(sliceHeader + len(t.row))
		}
	}
	t.above, t.row = t.row, nil
}

// repeat is the condition of a loop that adds count copies of something. Once the
// writer is full, it allows only the first copy.
func (w *Writer) repeat(i, count int) bool { return i < count && (i == 0 || !w.full) }

// End writes the table, without the columns that have no text. Inside a cell or
// a note, semicolons stand in for the tabs.
func (t *Table) End() {
	w := t.w
	if len(t.rows) == 0 {
		return
	}
	// A table of one column is mostly a frame around some paragraphs.
	first := slices.Index(t.used, true)
	isFrame := !slices.Contains(t.used[first+1:], true)
	if !isFrame {
		w.separate(false)
	}
	var cells []string
	merged := false
	for i := 0; i < len(t.rows) && !w.cut; i++ {
		switch cells = t.appendShown(cells[:0], t.rows[i]); {
		case isFrame:
			w.Paragraph(cells[0])
		case w.flat:
			w.flatRow(cells)
		default:
			merged = merged || slices.ContainsFunc(cells, isMerged)
			for column, text := range cells {
				w.cell(column, cellText(text))
			}
			w.endRow(len(cells))
		}
	}
	if merged && !w.mergesKnown {
		w.mergesKnown = true
		w.ownLine("[" + MergedLeft + " and " + MergedUp + " mark a cell merged with the cell to its left or above.]")
	}
	w.writeNotes()
}

// appendShown appends the cells of a row that are worth writing.
func (t *Table) appendShown(cells, row []string) []string {
	spansAll := len(row) == len(t.used)
	for column, text := range row {
		if !t.used[column] {
			continue
		}
		spansAll = spansAll && (len(cells) == 0 || text == MergedLeft)
		cells = append(cells, text)
	}
	if spansAll {
		return cells[:1] // a title across the table needs no marks
	}
	for cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func isMerged(cell string) bool { return cell == MergedLeft || cell == MergedUp }

func hasText(cell string) bool { return cell != "" && !isMerged(cell) }

func (w *Writer) flatRow(cells []string) {
	for i, text := range cells {
		if i > 0 {
			w.write("; ")
		}
		w.write(text)
	}
	w.write("\n")
}

// cell writes what cellText gave, in a column counted from 0.
func (w *Writer) cell(column int, text string) {
	if column > 0 {
		w.write("\t")
	} else if text != "" && (looksLikeHeading(text) || strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~")) {
		w.write(`\`)
	}
	w.write(text)
}

func (w *Writer) endRow(cells int) {
	if cells == 1 {
		w.write("\t")
	}
	w.write("\n")
}

// cellText puts a cell's text on one line with no tab, so that it cannot pass
// for more cells or rows.
func cellText(text string) string {
	if isPlainCell(text) {
		return text
	}
	text = joinLines(text, "<br>")
	if !strings.Contains(text, "<br>") {
		text = strings.TrimPrefix(text, cellBullet+" ") // a list of one item
	}
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\t' }), " ")
}

// isPlainCell is a quick test for ASCII words with single spaces between them.
func isPlainCell(text string) bool {
	last := byte(' ')
	for i := range len(text) {
		b := text[i]
		if b-' ' > '~'-' ' || b == ' ' && last == ' ' {
			return false
		}
		last = b
	}
	return last != ' '
}

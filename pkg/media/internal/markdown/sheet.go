package markdown

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media"
)

// The size of the largest sheet, which is LibreOffice's.
const (
	MaxColumns = 1 << 14
	MaxRows    = 1 << 24
)

const (
	// The facts are stored in a table record, which is small.
	maxSheetsListed = 200
	maxNameRunes    = 100

	maxRangesListed = 500
)

// Sheet gathers a worksheet. It is written under its own column letters and
// row numbers, so no row is taken for a header, and empty rows and columns can
// be left out. Rows and columns count from 1.
type Sheet struct {
	w *Writer
	// cells holds the row's step, column, length and text of each cell.
	cells   bytes.Buffer
	lastRow int
	used    []bool

	merged                    []string
	hiddenRows, hiddenColumns []media.Range
	remarks                   []string
	drawings                  []drawing
	// values is set if the writer keeps the cells' values in place of their text.
	values *media.Sheet
}

// drawing is what floats over a sheet.
type drawing struct {
	row, column int
	Fragment
}

// Sheet starts the next sheet.
func (w *Writer) Sheet(name string, hidden bool) *Sheet {
	name = w.sheetName(name)
	if len(w.facts.Sheets) < maxSheetsListed {
		w.facts.Sheets = append(w.facts.Sheets, name)
	} else {
		w.facts.UnlistedSheets++
	}
	w.writeNotes()
	w.ownLine(media.SheetHeading(name))
	if hidden {
		w.ownLine("[This sheet is hidden.]")
	}
	s := &Sheet{w: w}
	if w.keepsValues {
		s.values = &media.Sheet{Name: name}
		w.values = append(w.values, s.values)
	}
	return s
}

// sheetName makes a name short and unique, since a read finds a sheet by its name.
func (w *Writer) sheetName(name string) string {
	name = cmp.Or(joinLines(name, " "), "(no name)")
	if utf8.RuneCountInString(name) > maxNameRunes {
		name = fmt.Sprintf("%.*s…", maxNameRunes-1, name)
	}
	for w.sheetNames[name] > 0 {
		w.sheetNames[name]++
		name = fmt.Sprintf("%s (%d)", name, w.sheetNames[name])
	}
	w.sheetNames[name] = 1
	return name
}

// Cell adds a cell, whose column is at most MaxColumns.
func (s *Sheet) Cell(row, column int, text string) {
	if s.values != nil {
		s.keep(row, column, text)
		return
	}
	if text = cellText(text); text == "" || s.w.full {
		return
	}
	if missing := column + 1 - len(s.used); missing > 0 {
		s.used = append(s.used, make([]bool, missing)...)
	}
	s.used[column] = true
	place := binary.AppendVarint(s.cells.AvailableBuffer(), int64(row-s.lastRow))
	place = binary.AppendVarint(place, int64(column))
	s.cells.Write(binary.AppendVarint(place, int64(len(text))))
	s.cells.WriteString(text)
	s.lastRow = row
	if s.w.out.Len()+s.cells.Len() > s.w.maxBytes {
		s.w.Fill()
	}
}

// Uncalculated returns what a cell shows when it was saved with its formula
// but without the formula's value.
func (s *Sheet) Uncalculated(formula string) string {
	if s.values != nil {
		s.values.Uncalculated = true
	}
	s.w.Warn(media.WarnTextIncomplete, "Some formulas were saved without their values, so the text gives the formulas instead. "+
		"Saving the file from a spreadsheet program fills the values in.")
	if formula == "" {
		return "[formula, not calculated]"
	}
	return "=" + strings.TrimPrefix(formula, "=") + " [not calculated]"
}

// Merge records merged cells, such as "A1:C1".
func (s *Sheet) Merge(cells string) {
	if s.values != nil {
		s.keepMerge(cells)
	} else if len(s.merged) <= maxRangesListed {
		s.merged = append(s.merged, cells)
	}
}

// HideRows records hidden rows. Their cells are written all the same.
func (s *Sheet) HideRows(first, last int) { s.hiddenRows = extend(s.hiddenRows, first, last) }

// HideColumns records hidden columns.
func (s *Sheet) HideColumns(first, last int) { s.hiddenColumns = extend(s.hiddenColumns, first, last) }

func extend(ranges []media.Range, first, last int) []media.Range {
	if n := len(ranges); n > 0 && ranges[n-1].Last == first-1 {
		ranges[n-1].Last = last
	} else if n <= maxRangesListed {
		ranges = append(ranges, media.Range{First: first, Last: last})
	}
	return ranges
}

// Remark adds a line below the table, such as "Comment on B2: text".
func (s *Sheet) Remark(label, text string) {
	if !isBlank(text) && !s.w.full {
		s.remarks = append(s.remarks, label+": "+joinLines(text, "<br>"))
		s.w.gather(len(label) + len(text))
	}
}

// Comment adds a comment on a cell.
func (s *Sheet) Comment(cell, text string) { s.Remark("Comment on "+cell, text) }

// Drawing adds the shapes that write writes, by the cell at their top left.
// Row 0 is for shapes that are tied to no cell.
func (s *Sheet) Drawing(row, column int, write func()) {
	if shapes := s.w.capture(false, write); shapes != "" {
		label := "At " + CellName(row, column) + ": "
		if row <= 0 {
			label, row = "On this sheet: ", math.MaxInt32
		}
		s.drawings = append(s.drawings, drawing{row, column, Fragment{label + shapes}})
	}
}

// ISODate gives a date that is stored as ISO 8601 text the form that other
// dates have.
func ISODate(stored string) string {
	t, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(stored, "Z"))
	if err != nil {
		return stored
	}
	return strings.TrimSuffix(t.Round(time.Second).Format(time.DateTime), " 00:00:00")
}

// End writes the sheet.
func (s *Sheet) End() {
	if s.values != nil && len(s.values.Cells) > 0 {
		s.values.Hidden = len(s.hiddenRows) > 0 && s.hiddenRows[0].First <= int(s.values.Cells[len(s.values.Cells)-1].Row)
	}
	if s.cells.Len() > 0 {
		s.writeTable()
	} else if !s.w.full {
		s.w.ownLine("[No cell has a value.]")
	}
	s.writeList("Merged cells", s.tellingMerges())
	s.writeList("Hidden rows", spell(s.hiddenRows, s.lastRow, strconv.Itoa))
	s.writeList("Hidden columns", spell(s.hiddenColumns, len(s.used)-1, columnName))
	for _, remark := range s.remarks {
		s.w.Item(0, Bullet, remark)
	}
	slices.SortStableFunc(s.drawings, func(a, b drawing) int { return cmp.Or(a.row-b.row, a.column-b.column) })
	for _, d := range s.drawings {
		s.w.Place(d.Fragment)
	}
}

func (s *Sheet) writeTable() {
	w := s.w
	w.separate(false)
	// position has each used column's place in a row, after the row's number.
	position, columns := make([]int, len(s.used)), 0
	for column, used := range s.used {
		if used {
			columns++
			position[column] = columns
			w.cell(columns, columnName(column))
		}
	}
	w.out.Grow(min(s.cells.Len(), w.maxBytes-w.out.Len()) + stopRoom)

	cells := s.cells.Bytes()
	number := func() int {
		n, size := binary.Varint(cells)
		cells = cells[size:]
		return int(n)
	}
	row, written := 0, math.MaxInt
	for len(cells) > 0 && !w.cut {
		step, at, size := number(), position[number()], number()
		if row += step; step != 0 || at <= written {
			w.write("\n")
			w.write(strconv.Itoa(row))
			written = 0
		}
		for ; written < at; written++ {
			w.write("\t")
		}
		w.write(string(cells[:size]))
		cells = cells[size:]
	}
	w.write("\n")
}

// tellingMerges leaves out the merges within one row that reach over no other
// column with content, and so only make a cell wider.
func (s *Sheet) tellingMerges() []string {
	if len(s.merged) > maxRangesListed {
		return s.merged // the list has to end with "and more"
	}
	return slices.DeleteFunc(s.merged, func(cells string) bool {
		from, to, _ := strings.Cut(cells, ":")
		top, left := cellPlace(from)
		bottom, right := cellPlace(to)
		return top == bottom && left <= right && !slices.Contains(s.used[min(left+1, len(s.used)):min(right+1, len(s.used))], true)
	})
}

func (s *Sheet) writeList(label string, items []string) {
	if len(items) > maxRangesListed {
		items[maxRangesListed] = "and more"
	}
	if len(items) > 0 {
		s.w.Item(0, Bullet, label+": "+strings.Join(items, ", "))
	}
}

// spell names the ranges that start within the sheet's content.
func spell(ranges []media.Range, end int, name func(int) string) []string {
	var names []string
	for _, r := range ranges {
		switch last := min(r.Last, end); {
		case r.First == last:
			names = append(names, name(last))
		case r.First < last:
			names = append(names, name(r.First)+"-"+name(last))
		}
	}
	return names
}

// CellName gives a cell's name, such as "B2".
func CellName(row, column int) string { return columnName(column) + strconv.Itoa(row) }

// cellPlace reads a name such as "B2". A part that is missing is 0.
func cellPlace(name string) (row, column int) {
	digits := strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	for _, letter := range name[:len(name)-len(digits)] {
		column = min(column*26+int(letter-'A')+1, MaxColumns)
	}
	row, _ = strconv.Atoi(digits)
	return min(row, MaxRows), column
}

func columnName(column int) string {
	if column <= 0 {
		return ""
	}
	return columnName((column-1)/26) + string(rune('A'+(column-1)%26))
}

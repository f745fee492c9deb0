package media

import (
	"math"
	"strconv"
	"strings"
)

// Sheet holds the values of a workbook's sheet, as opposed to their display.
type Sheet struct {
	Name  string
	Cells []Cell
	// Merged lists the cells that are merged with some below them.
	Merged []Merge
	// Hidden and Struck say that some of its rows are hidden, or struck through.
	Hidden, Struck bool
	// Uncalculated says that some cells hold a formula in place of its value.
	Uncalculated bool
}

// Cell is a value that is not empty. Rows and columns count from 1. A number is
// spelled by [Number], and a date in the order of ISO 8601.
type Cell struct {
	Row, Column int32
	Value       string
}

// Merge is a cell that spans some rows.
type Merge struct {
	Column int
	Rows   Range
}

// Number writes a value so that it reads the same in any country. In many
// countries 1.234 means over a thousand, so it is written as 1.2340.
func Number(value float64) string {
	if size := math.Abs(value); size >= 1e15 || size != 0 && size < 1e-9 {
		return strconv.FormatFloat(value, 'e', -1, 64)
	}
	text := strconv.FormatFloat(value, 'f', -1, 64)
	if _, decimals, _ := strings.Cut(text, "."); len(decimals) == 3 && 1 <= math.Abs(value) && math.Abs(value) < 1000 {
		return text + "0"
	}
	return text
}

// Answer is what there is to say about a query's result, or an overview of tables.
type Answer struct {
	// Rows counts the rows of the result that its passage holds whole.
	Rows int `json:"rows,omitempty"`
	// Mistake says why a query has no result. The passage then lists the columns.
	Mistake string `json:"mistake,omitempty"`
	// Stopped says that the query ran out of time or memory.
	Stopped bool `json:"stopped,omitempty"`
	// Notes are sentences on what was left out or guessed. UntoldNotes counts
	// those that there was no room for.
	Notes       []string `json:"notes,omitempty"`
	UntoldNotes int      `json:"untold_notes,omitempty"`
}

// IsTabular reports whether the file is a workbook, or is named as a table.
func (f Facts) IsTabular() bool {
	return len(f.Sheets) > 0 || f.MIME == CSV || f.MIME == TSV || f.MIME == JSONLines
}

// MayHoldTables is also true of JSON and plain text, since exports have all
// sorts of names.
func (f Facts) MayHoldTables() bool {
	return f.Text != nil && (f.IsTabular() || f.MIME == PlainText || f.MIME == JSON)
}

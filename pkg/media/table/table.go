// Package table finds the table in a CSV, TSV or JSON file or in a sheet, as
// people really save them: its header, its rows and the type of each column.
// Whatever it leaves out, or has to guess, it tells in a note.
package table

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/media"
)

// Table is rows under named columns.
type Table struct {
	Name    string
	Columns []*Column
	// Rows has each row's number in its sheet, or its line in its text, ascending.
	Rows []int32
	// Notes are sentences that bear on any use of the table.
	Notes []string
}

// Type is what the cells of a column hold.
type Type string

// The types. A boolean is 1 or 0, and a date is text in the order of ISO 8601.
const (
	Integer Type = "integer"
	Real    Type = "real"
	Boolean Type = "boolean"
	Date    Type = "date"
	Text    Type = "text"
)

// Column is the values under one name.
type Column struct {
	Name string
	Type Type
	// Notes are sentences that bear on any use of the column. QueryNotes matter
	// only to a query, so an overview leaves them out.
	Notes, QueryNotes []string
	// Values lists the different texts, if they are few and repeat.
	Values []string
	// Figures says that some of its texts start like a number.
	Figures bool

	numbers []float64
	// A text is cells.at(rows[i]), or cells.at(i) without rows.
	cells *cells
	rows  []int32
}

// IsNumeric reports whether the values are to be had from Number, not from Text.
func (c *Column) IsNumeric() bool { return c.numbers != nil }

// Number gives the value in the table's row i, and whether there is one.
func (c *Column) Number(i int) (float64, bool) { return c.numbers[i], !math.IsNaN(c.numbers[i]) }

// Text gives the value in the table's row i, or "" if there is none.
func (c *Column) Text(i int) string {
	if c.rows != nil {
		i = int(c.rows[i])
	}
	return c.cells.at(i)
}

// FromText reads the table "data" from CSV, TSV, JSON Lines or a JSON array. Rows of
// totals, and further tables in the same file, get tables of their own.
// An error is a [*media.Refusal].
func FromText(text []byte) ([]*Table, error) {
	// Excel's "CSV (Macintosh)" ends its lines with a lone CR.
	if bytes.Count(text, []byte("\r")) > 2*bytes.Count(text, []byte("\n")) {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	read := readDelimited
	if startsAsJSON(text) {
		read = readJSON
	}
	g, err := read(text)
	if err != nil {
		return nil, err
	}
	taken := names{}
	return g.tablesOfParts(taken.add("data"), taken), nil
}

// FromSheets gives the tables of each sheet, as FromText does for a file. The
// table of an empty sheet has no columns. An error is a [*media.Refusal].
func FromSheets(sheets []*media.Sheet) (tables []*Table, err error) {
	taken, own, room := names{}, make([]string, len(sheets)), mostCells
	for i, sheet := range sheets {
		// SQLite keeps such names for itself.
		if own[i] = sheet.Name; strings.HasPrefix(strings.ToLower(sheet.Name), "sqlite_") {
			own[i] = "_" + sheet.Name
		}
		own[i] = taken.add(own[i])
	}
	for i, sheet := range sheets {
		g, err := readSheet(sheet, room)
		if err != nil {
			return nil, err
		}
		room -= g.size()
		tables = append(tables, g.tablesOfParts(own[i], taken)...)
	}
	return tables, nil
}

func (g *grid) tables(name string, taken names) []*Table {
	if len(g.numbers) == 0 {
		return []*Table{{Name: name}}
	}
	header, rows := g.layOut()
	t := g.table(name, header, rows)
	rows, totals := g.splitTotals(t, rows)
	if len(totals) == 0 {
		t.Notes = g.notes
		return []*Table{t}
	}
	t, apart := g.table(name, header, rows), g.table(taken.add(name+"_totals"), header, totals)
	g.note("Rows of totals are kept apart, in the table %s, so that nothing counts twice: %s.", Quote(apart.Name), g.places(totals))
	t.Notes = g.notes
	return []*Table{t, apart}
}

// table reads some of the grid's rows. header has a name, or "", for each column.
func (g *grid) table(name string, header []string, rows []int32) *Table {
	t := &Table{Name: name, Rows: make([]int32, len(rows))}
	for i, row := range rows {
		t.Rows[i] = g.numbers[row]
	}
	taken := names{RowID: 1}
	var readings []*reading
	for i, cells := range g.columns {
		r := &reading{Column: &Column{Name: header[i], cells: cells, rows: rows}, grid: g, place: t.Rows}
		if r.survey(); r.Name == "" && r.filled == 0 {
			continue
		} else if r.Name == "" {
			r.Name = "column_" + strconv.Itoa(i+1)
		}
		r.Name, readings = taken.add(r.Name), append(readings, r)
	}
	g.learnCountry(readings)
	for _, r := range readings {
		t.Columns = append(t.Columns, r.settle(taken)...)
	}
	return t
}

// RowID is a name that no column has.
const RowID = "_rowid_"

// names counts the uses of each name. SQL does not tell capitals from small letters.
type names map[string]int

func (n names) add(name string) string {
	for n[strings.ToLower(name)] > 0 {
		n[strings.ToLower(name)]++
		name += "_" + strconv.Itoa(n[strings.ToLower(name)])
	}
	n[strings.ToLower(name)] = 1
	return name
}

// Quote sets a file's own words apart in a note.
func Quote(text string) string {
	const most = 40
	if short := fmt.Sprintf("%.*s", most, text); short != text {
		text = short + "…"
	}
	return strconv.Quote(text)
}

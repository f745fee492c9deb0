package excerpt

import (
	"bytes"
	"iter"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/media"
	layout "github.com/attache/attache/pkg/media/table"
)

// rowBytes is how much of a header is repeated, and how much of a row is shown on
// each side of a match.
const rowBytes = 1000

// table is the rows under a header.
type table struct {
	start, end int
	// header has one row, or none. A sheet's has its column letters first.
	header    []span
	separator byte
	// quoted says that a cell in quotes may hold line breaks, as in CSV.
	quoted bool
}

// tableAt returns the table that an offset lies in, or nil.
func (d document) tableAt(offset int) *table {
	i := sort.Search(len(d.tables), func(i int) bool { return d.tables[i].end > offset })
	if i == len(d.tables) || d.tables[i].start > offset {
		return nil
	}
	return &d.tables[i]
}

// isRow is false of the lines of a cell that has several.
func (t *table) isRow(line []byte) bool {
	return t != nil && bytes.IndexByte(line, t.separator) >= 0 && (!t.quoted || bytes.Count(line, []byte{'"'})%2 == 0)
}

// headerRow gives a row of a header on one line.
func (d document) headerRow(s span) string {
	row := bytes.TrimRight(d.text[s.start:s.end], "\r\n")
	return clip(strings.NewReplacer("\r\n", " ", "\n", " ").Replace(string(row)), rowBytes)
}

func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

func findTables(text []byte, mime string) []table {
	isNamed := mime == media.CSV || mime == media.TSV
	if !isNamed && mime != media.PlainText {
		tables := documentTables(text, true)
		for i := 0; i < len(tables) && mime == media.PDF; i++ {
			tables[i].dropHeaderOfData(text)
		}
		return tables
	}
	rows, separator := layout.Records(text)
	h, found := layout.HeaderOf(rows)
	if !found || !isNamed && !isSurelyTable(h, rows) {
		return documentTables(text, false) // in code and logs, tabs make no table
	}
	start := skipLines(text, 0, h.Line-1)
	end := skipLines(text, start, 1+strings.Count(strings.Join(h.Names, ""), "\n"))
	header := span{start: start, end: end, lines: media.Range{First: h.Line, Last: h.Line}}
	return []table{{start: end, end: len(text), header: []span{header}, separator: byte(separator), quoted: true}}
}

// isSurelyTable recognises a table in a file whose name does not say that it is a table:
// its first rows all have as many cells as its header, and differ from the header.
func isSurelyTable(h layout.Header, rows iter.Seq2[int, []string]) bool {
	const enough = 10
	seen := 0
	for line, record := range rows {
		if line > h.Line {
			if len(record) != len(h.Names) || len(record) < 3 || record[0] == h.Names[0] || record[1] == h.Names[1] {
				return false
			}
			if seen++; seen == enough {
				return true
			}
		}
	}
	return false
}

// documentTables finds the tables of a document, and the sheets of a workbook.
// The readers write a tab between cells. Markdown files have bars instead, and so
// do the texts that earlier releases stored.
func documentTables(text []byte, withTabs bool) (tables []table) {
	var above span
	open, offset, number := false, 0, 0
	for line := range bytes.Lines(text) {
		number++
		this := span{start: offset, end: offset + len(line), lines: media.Range{First: number, Last: number}}
		switch header := text[above.start:above.end]; {
		case open && continues(line, tables[len(tables)-1].separator):
			tables[len(tables)-1].end = this.end
		case open || number == 1:
			open = false
		case header[0] == '|' && line[0] == '|' && len(bytes.Trim(line, "|-: \r\n")) == 0:
			tables, open = append(tables, table{start: this.end, end: this.end, header: []span{above}, separator: '|'}), true
		case withTabs && continues(line, '\t') && continues(header, '\t') && (hasInnerTab(header) || hasInnerTab(line)):
			tables, open = append(tables, table{start: this.start, end: this.end, header: []span{above}, separator: '\t'}), true
		}
		above, offset = this, this.end
	}
	var parts []table
	for _, t := range tables {
		if letters := text[t.header[0].start:t.header[0].end]; isColumnLetters(letters) {
			parts = t.appendTablesOfSheet(parts, text)
		} else {
			parts = append(parts, t)
		}
	}
	return parts
}

// continues reports whether a line could be a row of a table with that separator.
func continues(line []byte, separator byte) bool {
	return line[0] == separator || separator == '\t' && bytes.IndexByte(line, '\t') > 0
}

// hasInnerTab is false of a line whose tabs only indent it.
func hasInnerTab(line []byte) bool { return bytes.IndexByte(bytes.TrimLeft(line, "\t >"), '\t') > 0 }

// cells splits the row that starts at an offset.
func (t *table) cells(text []byte, offset int) []string {
	return strings.Split(strings.TrimPrefix(string(text[offset:skipLines(text, offset, 1)]), "|"), string(t.separator))
}

// dropHeaderOfData is for a PDF, whose table may go on from the page before with
// no header. Its first row is then like the second.
func (t *table) dropHeaderOfData(text []byte) {
	if h := t.header[0]; t.separator == '\t' && layout.IsData(t.cells(text, h.start), t.cells(text, h.end)) {
		t.start, t.header = h.start, nil
	}
}

func isColumnLetters(row []byte) bool {
	hasEmptyCorner := row[0] == '\t' || bytes.HasPrefix(row, []byte("| | "))
	return hasEmptyCorner && len(bytes.Trim(row, "\t| ABCDEFGHIJKLMNOPQRSTUVWXYZ\n")) == 0
}

// appendTablesOfSheet appends the tables that stand below one another on a sheet.
// The header of each has the sheet's letters, and the row that names its columns.
func (t *table) appendTablesOfSheet(tables []table, text []byte) []table {
	// Every read does this, so it looks only at the top of a long sheet.
	const mostRows = 1000
	var rows []span
	line := t.header[0].lines.First + countLines(text[t.header[0].start:t.start])
	sections := layout.Sections(func(yield func(int, []string) bool) {
		for at := t.start; at < t.end && len(rows) < mostRows; line++ {
			rows = append(rows, span{start: at, end: skipLines(text, at, 1), lines: media.Range{First: line, Last: line}})
			// The first cell is the row's number, which shows where empty rows are left out.
			cells := t.cells(text, at)
			number, _ := strconv.Atoi(strings.TrimSpace(cells[0]))
			if at = rows[len(rows)-1].end; !yield(number, cells[1:]) {
				return
			}
		}
	})
	if len(sections) == 0 {
		return append(tables, *t)
	}
	for i, s := range sections {
		part := table{start: rows[s.First].start, end: t.end, header: slices.Clip(t.header), separator: t.separator}
		if i+1 < len(sections) {
			part.end = rows[sections[i+1].First].start
		}
		if s.HasHeader {
			part.header, part.start = append(part.header, rows[s.Header]), rows[s.Header].end
		}
		tables = append(tables, part)
	}
	return tables
}

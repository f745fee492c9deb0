package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/attache/attache/pkg/media"
)

const (
	// SQLite takes 2,000 columns, and each column may get a "_text" twin.
	mostColumns = 1000
	// mostCells counts the empty cells too, which cost a file next to nothing.
	mostCells = 40_000_000
)

// cells is a list of texts that gives the garbage collector nothing to follow.
type cells struct {
	text strings.Builder
	ends []uint32
}

func (c *cells) add(text string) {
	c.text.WriteString(text)
	c.ends = append(c.ends, uint32(c.text.Len()))
}

func (c *cells) at(i int) string {
	if i == 0 {
		return c.text.String()[:c.ends[0]]
	}
	return c.text.String()[c.ends[i-1]:c.ends[i]]
}

// grid is the rows of a file that are not empty, before anything is made of them.
type grid struct {
	columns []*cells
	// numbers has each row's place in the file, which counts in rowWord.
	numbers []int32
	rowWord string
	// lineBreaks counts, by a row's number, the line breaks inside its cells in a CSV file.
	lineBreaks map[int32]int32
	// columnNumbers has each column's place in the file, if empty columns are left out.
	columnNumbers []int32
	// widths has the number of fields that each row was written with, if it was.
	widths []int32
	// header is set where names are not a row, as in JSON.
	header []string
	// decimalComma is how the file seems to write numbers.
	decimalComma bool
	room         int
	notes        []string
}

func (g *grid) size() int { return len(g.columns) * len(g.numbers) }

// gap counts the rows or lines of the file that lie between two rows.
func (g *grid) gap(above, below int) int32 {
	return g.numbers[below] - g.numbers[above] - 1 - g.lineBreaks[g.numbers[above]]
}

// add appends a row, unless it is empty. It changes record.
func (g *grid) add(number int, record []string) error {
	width := 0
	for i, text := range record {
		if record[i] = clean(text); record[i] != "" {
			width = i + 1
		}
	}
	if width == 0 {
		return nil
	}
	if err := g.widen(width); err != nil {
		return err
	}
	for i, column := range g.columns {
		if i < width {
			column.add(record[i])
		} else {
			column.add("")
		}
	}
	g.numbers = append(g.numbers, int32(number))
	return nil
}

// widen makes room for one more row, of at least width cells.
func (g *grid) widen(width int) error {
	if width > mostColumns {
		return media.Refuse(media.TooLarge, "it has more than %d columns, which is too many to query", mostColumns)
	}
	if max(width, len(g.columns))*(len(g.numbers)+1) > g.room {
		return media.Refuse(media.TooLarge, "it has more than %d million cells, which is too many to query", mostCells/1_000_000)
	}
	for len(g.columns) < width {
		g.columns = append(g.columns, &cells{ends: make([]uint32, len(g.numbers))})
	}
	return nil
}

// reserve makes room for a file of some size whose rows are like those read so
// far, which spares the copies that growing would make.
func (g *grid) reserve(fileBytes int) {
	read := g.size() // a separator for each cell
	for _, column := range g.columns {
		read += column.text.Len()
	}
	times := min(fileBytes/read, g.room/g.size())
	for _, column := range g.columns {
		column.text.Grow(times * column.text.Len())
		column.ends = slices.Grow(column.ends, times*len(column.ends))
	}
}

func (g *grid) row(i int32) []string {
	record := make([]string, len(g.columns))
	for j, column := range g.columns {
		record[j] = column.at(int(i))
	}
	return record
}

// clean takes away the differences between texts that no one can see.
func clean(text string) string {
	for i := range len(text) {
		if text[i] < ' ' || text[i] >= utf8.RuneSelf {
			return strings.TrimSpace(norm.NFC.String(strings.Map(visible, text)))
		}
	}
	return strings.TrimSpace(text)
}

func visible(r rune) rune {
	switch r {
	case '\u00A0', '\u202F', '\u2009':
		return ' '
	case 0, 0x1A, '\u200B', '\u200E', '\u200F', '\uFEFF':
		return -1
	}
	return r
}

func (g *grid) note(format string, args ...any) {
	g.notes = append(g.notes, fmt.Sprintf(format, args...))
}

// places names some rows: "line 4", or "lines 4, 9, 12 and 30 more".
func (g *grid) places(rows []int32) string {
	numbers := make([]int32, len(rows))
	for i, row := range rows {
		numbers[i] = g.numbers[row]
	}
	return places(g.rowWord, numbers)
}

func places(word string, numbers []int32) string {
	const mostNamed = 3
	var named []string
	for _, n := range numbers[:min(len(numbers), mostNamed)] {
		named = append(named, strconv.Itoa(int(n)))
	}
	if len(numbers) > 1 {
		word += "s"
	}
	if more := len(numbers) - mostNamed; more > 0 {
		return fmt.Sprintf("%s %s and %d more", word, strings.Join(named, ", "), more)
	}
	return word + " " + strings.Join(named, ", ")
}

func countFilled(record []string) (n int) {
	for _, text := range record {
		if text != "" {
			n++
		}
	}
	return n
}

func firstFilled(record []string) string {
	return record[slices.IndexFunc(record, func(text string) bool { return text != "" })]
}

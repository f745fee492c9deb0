package layout

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media/internal/markdown"
)

// entry is one line of a table's cell, and the columns that it spans.
type entry struct {
	*line
	first, last int
	// below holds the further lines of a cell that spans several rows.
	below cell
	// merged says that rules show it to span its columns.
	merged bool
}

// mergedUp is what stands below a cell, in the other rows that it spans.
func (e entry) mergedUp() entry {
	mark := glyph{text: markdown.MergedUp, x: e.left, y: e.y, size: e.size}
	return entry{line: newLine([]run{newRun([]glyph{mark})}), first: e.first, last: e.last}
}

func (e entry) shares(other entry) bool { return e.first <= other.last && other.first <= e.last }

// tier is the entries on one baseline, from left to right. A row of a table has
// several if any of its cells wraps.
type tier struct {
	extent
	entries []entry
	// continued says that the order of drawing puts it in the row of the tier above.
	continued bool
}

// add puts a run in the last entry if that is in its column, or else in a new one.
func (t *tier) add(r run, first, last int) {
	n := len(t.entries) - 1
	if n < 0 || first > t.entries[n].last {
		t.entries = append(t.entries, entry{line: &line{extent: r.extent, runs: []run{r}}, first: first, last: last})
		return
	}
	e := &t.entries[n]
	e.runs, e.last = append(e.runs, r), max(e.last, last)
	e.include(r.extent)
}

func (t *tier) insert(e entry) {
	t.entries = append(t.entries, e)
	slices.SortStableFunc(t.entries, func(a, b entry) int { return a.first - b.first })
}

// cell is entries that stand one below another, and read as one text.
type cell []entry

func (c cell) text() string {
	var lines []string
	for _, e := range c {
		lines = append(lines, strings.ReplaceAll(e.words(), "\t", " "))
		if len(e.below) > 0 {
			lines = append(lines, e.below.text())
		}
	}
	return JoinLines(lines)
}

// JoinLines makes one line of those that a text was wrapped into.
func JoinLines(lines []string) string {
	var text strings.Builder
	for i, line := range lines {
		if i > 0 {
			before := lines[i-1]
			last, _ := utf8.DecodeLastRuneInString(before)
			brokeWord := last == '-' && len(before) > 1 && before[len(before)-2] != ' '
			if !brokeWord && (!isUnspaced(string(last)) || !isUnspaced(line)) {
				text.WriteByte(' ')
			}
		}
		text.WriteString(line)
	}
	return text.String()
}

// sheet is a table's rows. Each holds its cells from left to right.
type sheet [][]cell

// stack makes cells of tiers that belong together. They fill one row, unless
// some span other columns than those below, as headings over headings do.
func stack(tiers []tier, across strokes) sheet {
	var cells []cell
	var levels []int
	depth := 0
	for _, t := range tiers {
		for _, e := range t.entries {
			above, level := -1, 0
			for i, c := range cells {
				if c[0].shares(e) && levels[i] >= level-1 {
					above, level = i, levels[i]+1
				}
			}
			if above >= 0 {
				if last := cells[above][len(cells[above])-1]; last.first == e.first && last.last == e.last && !across.part(last.y, e.y-e.size/2, e.middle()) {
					cells[above] = append(cells[above], e)
					continue
				}
			}
			cells, levels, depth = append(cells, cell{e}), append(levels, level), max(depth, level+1)
		}
	}
	rows := make(sheet, depth)
	for i, c := range cells {
		// A heading with no subheading goes in the same row as the other such headings.
		if c[0].first == c[0].last && !slices.ContainsFunc(cells[i+1:], func(below cell) bool { return below[0].shares(c[0]) }) {
			levels[i] = depth - 1
		}
		rows[levels[i]] = append(rows[levels[i]], c)
	}
	for _, row := range rows {
		slices.SortFunc(row, func(a, b cell) int { return a[0].first - b[0].first })
	}
	return rows
}

// isTable reports whether at least two rows have several cells.
func (s sheet) isTable() bool {
	n := 0
	for _, row := range s {
		if len(row) > 1 {
			n++
		}
	}
	return n > 1
}

// joinsFigures reports whether many cells hold figures that stand far apart, and
// so are really several cells. The rules then only frame a page, or a form.
func (s sheet) joinsFigures() bool {
	joined := 0
	for _, c := range s.cells() {
		for _, e := range c {
			if n := len(e.runs) - 1; n > 0 && e.runs[n].isAmount() && e.runs[n].apart(e.runs[n-1].extent) > 1.5*e.size &&
				!e.runs[n-1].isSign() && (n == 1 || !e.runs[n-1].hasWord()) {
				joined++
			}
		}
	}
	return joined > 1 && 8*joined > len(s)
}

func (s sheet) cells() []cell { return slices.Concat(s...) }

// line writes the table. A PDF has nothing where a table has an empty cell, so
// each cell is given as many tabs as bring it to its column, and a credit does
// not read as a debit. Every row has a tab, to show that it is a row.
func (s sheet) line() *line {
	var lines []*line
	var columns []int
	for _, c := range s.cells() {
		columns = append(columns, c[0].first)
		for _, e := range c {
			lines = append(lines, e.line)
		}
	}
	slices.Sort(columns)
	columns = slices.Compact(columns)
	table, leftwards := &line{extent: lines[0].extent, bottom: lines[0].y}, readsLeftwards(lines)
	for _, l := range lines {
		table.left, table.right = min(table.left, l.left), max(table.right, l.right)
		table.y, table.bottom, l.leftwards = min(table.y, l.y), max(table.bottom, l.y), leftwards
	}
	rows := make([]string, len(s))
	for i, row := range s {
		texts := make([]string, len(columns))
		for _, c := range row {
			column, _ := slices.BinarySearch(columns, c[0].first)
			texts[column] = strings.TrimSpace(texts[column] + " " + c.text())
			for column++; c[0].merged && (len(row) > 1 || c[0].first > 0) && column < len(columns) && columns[column] <= c[0].last; column++ {
				texts[column] = markdown.MergedLeft
			}
		}
		if leftwards {
			slices.Reverse(texts)
		}
		if rows[i] = strings.TrimRight(strings.Join(texts, "\t"), "\t"); !strings.Contains(rows[i], "\t") {
			rows[i] += "\t"
		}
	}
	table.written = strings.Join(rows, "\n")
	return table
}

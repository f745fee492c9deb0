package layout

import "slices"

const maxColumns = 64

// band is the stretch of the page that a column's cells cover.
type band struct {
	extent
	latest      extent // the cell that was added last
	first, last int    // the lines of the table that its cells are on
}

// bands are a table's columns, from left to right.
type bands []band

// findColumns lets the fullest rows set the columns, as a cell in another may span several.
func findColumns(rows []row) (columns bands) {
	order := make([]int, len(rows))
	for i := range order {
		order[i] = len(rows) - 1 - i // a header row is at the top
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(rows[b].cells) - len(rows[a].cells) })
	figures := max(slices.IndexFunc(rows, row.hasAmount), 1)
	for _, i := range order {
		isGroups := i < figures && i+1 < len(rows) && rows[i].groups(rows[i+1])
		if r := rows[i]; len(r.cells) > 1 && len(columns) <= maxColumns && !isGroups {
			columns = columns.add(r, i)
		}
	}
	return columns.joinCrossed(rows[min(figures, len(rows)):]).joinHeads(rows)
}

// joinCrossed merges two columns if more rows run across both than keep them
// apart. Otherwise a wide space in one justified line would make two columns.
func (columns bands) joinCrossed(rows []row) bands {
	crossed, starts := make([]int, len(columns)), make([]int, len(columns))
	for _, r := range rows {
		for i, c := range r.cells {
			first, last := columns.under(c)
			if i > 0 && first <= last {
				starts[first]++
			}
			// A subheading may run on from the labels.
			for j := first + 1; j <= last && first > 0; j++ {
				crossed[j]++
			}
		}
	}
	for j := len(columns) - 1; j > 0; j-- {
		if crossed[j] > starts[j] && starts[j] > 0 {
			columns[j-1].include(columns[j].extent)
			columns = slices.Delete(columns, j, j+1)
		}
	}
	return columns
}

// add widens the columns to hold a row. A cell that spans several columns is ignored.
func (columns bands) add(r row, number int) bands {
	for _, cell := range r.cells {
		switch first, last := columns.under(cell); {
		case last < first:
			columns = slices.Insert(columns, first, band{extent: cell, latest: cell, first: number, last: number})
		case last == first:
			c := &columns[first]
			c.include(cell)
			c.latest, c.first, c.last = cell, min(c.first, number), max(c.last, number)
		}
	}
	return columns
}

// fit reports whether rows fill their columns. The labels of a chart or a map
// scatter over more columns than they fill.
func (columns bands) fit(rows []row) bool {
	fullest := 0
	for _, r := range rows {
		fullest = max(fullest, len(r.cells))
	}
	return len(columns) > 1 && len(columns) <= min(fullest+2, maxColumns)
}

// under returns the first and the last column that some text overlaps. If there
// is none, last is the column before the text, and first the column after it.
func (columns bands) under(e extent) (first, last int) {
	for first < len(columns) && columns[first].right <= e.left {
		first++
	}
	for last = first; last < len(columns) && columns[last].left < e.right; {
		last++
	}
	return first, last - 1
}

func (columns bands) count(e extent) int {
	first, last := columns.under(e)
	return last - first + 1
}

// of returns the first column that some text overlaps, or else the nearest.
func (columns bands) of(e extent) int {
	i, last := columns.under(e)
	if i == len(columns) || last < i && i > 0 && e.left-columns[i-1].right < columns[i].left-e.right {
		return i - 1
	}
	return i
}

// tier puts a row's fragments in their columns.
func (columns bands) tier(r row) tier {
	t := tier{extent: r.extent, continued: r.continued}
	for i, f := range r.fragments {
		first := columns.of(f.extent)
		_, last := columns.under(f.extent)
		if last = max(first, last); i > 0 && !f.startsCell && (len(r.cells) == 1 || last > first || r.fragments[i-1].isSign()) {
			first = 0 // it goes on with the entry before it
		}
		t.add(f.run, first, last)
	}
	return t
}

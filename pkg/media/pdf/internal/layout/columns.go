package layout

import "slices"

// partColumns reads prose in columns one column at a time, where it was drawn
// straight across the page.
func partColumns(lines []*line) []*line {
	if len(lines) > maxArranged {
		return lines
	}
	parted := make([]*line, 0, len(lines))
	for len(lines) > 0 {
		first, second, n := columnsAt(lines)
		if n == 0 {
			parted, lines = append(parted, lines[0]), lines[1:]
			continue
		}
		// The second column may itself be several columns.
		parted, lines = append(append(parted, first...), partColumns(second)...), lines[n:]
	}
	return parted
}

// columnsAt parts the first n lines at a gutter that has prose on both sides.
// If the first line has no such gutter, n is 0.
func columnsAt(lines []*line) (first, second []*line, n int) {
	gutter, ok := findGutter(lines)
	if !ok {
		return nil, nil, 0
	}
	var left, right [][]run
	for ; n < len(lines) && (n == 0 || lines[n].y > lines[n-1].y); n++ {
		runs := lines[n].runs
		i := slices.IndexFunc(runs, func(r run) bool { return r.right > gutter })
		if i < 0 {
			i = len(runs)
		} else if runs[i].left < gutter {
			break
		}
		left, right = appendRow(left, runs[:i]), appendRow(right, runs[i:])
		if n == 16 && (!isProse(left) || !isProse(right)) {
			break // so that a long table is not read to its end
		}
	}
	if !isProse(left) || !isProse(right) {
		return nil, nil, 0
	}
	first, second = toLines(left), toLines(right)
	if readsLeftwards(lines[:n]) {
		first, second = second, first
	}
	return first, second, n
}

// findGutter returns a place between the first two runs, if they stand side by
// side. The second run is on the next line if the columns' baselines differ.
func findGutter(lines []*line) (x float64, ok bool) {
	runs := lines[0].runs
	if len(runs) == 1 && len(lines) > 1 {
		runs = []run{runs[0], lines[1].runs[0]}
	}
	if len(runs) < 2 || runs[1].left < runs[0].right {
		return 0, false
	}
	// The left column may be ragged, and the right one start with an indent.
	return max(runs[1].left-1.5*runs[1].size, (runs[0].right+runs[1].left)/2), true
}

func appendRow(rows [][]run, row []run) [][]run {
	if len(row) == 0 {
		return rows
	}
	return append(rows, row)
}

// isProse is strict, because parting a table's columns destroys its rows: most
// lines must wrap, and fill the column as the cells of a table do not.
func isProse(rows [][]run) bool {
	widest := 0.0
	for _, row := range rows {
		widest = max(widest, row[0].right-row[0].left)
	}
	wrapped := 0
	for i := 1; i < len(rows); i++ {
		if above := rows[i-1][0]; above.right-above.left > 0.8*widest && wraps(above, rows[i][0]) {
			wrapped++
		}
	}
	return wrapped >= 3 && 2*wrapped >= len(rows)-1
}

func toLines(rows [][]run) []*line {
	lines := make([]*line, len(rows))
	for i, row := range rows {
		lines[i] = newLine(row)
	}
	return lines
}

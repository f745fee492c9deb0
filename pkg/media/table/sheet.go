package table

import (
	"cmp"
	"slices"

	"github.com/attache/attache/pkg/media"
)

func readSheet(sheet *media.Sheet, room int) (*grid, error) {
	byPlace := func(a, b media.Cell) int { return cmp.Or(cmp.Compare(a.Row, b.Row), cmp.Compare(a.Column, b.Column)) }
	if !slices.IsSortedFunc(sheet.Cells, byPlace) {
		slices.SortStableFunc(sheet.Cells, byPlace)
	}
	spans := map[media.Cell]int32{}
	for _, m := range sheet.Merged {
		spans[media.Cell{Row: int32(m.Rows.First), Column: int32(m.Column)}] = int32(m.Rows.Last)
	}

	used, position := usedColumns(sheet.Cells)
	g := &grid{rowWord: "row", room: room, columnNumbers: used}
	if err := g.widen(len(position)); err != nil {
		return nil, err
	}
	record := make([]string, len(position))
	// A label that is merged over several rows is repeated in each. A number is not.
	labels := make([]media.Cell, len(position))
	for cells := sheet.Cells; len(cells) > 0; {
		row := cells[0].Row
		for i, label := range labels {
			if record[i] = ""; row <= label.Row {
				record[i] = label.Value
			}
		}
		for ; len(cells) > 0 && cells[0].Row == row; cells = cells[1:] {
			cell, i := cells[0], position[cells[0].Column]
			record[i] = cell.Value
			if last, merged := spans[media.Cell{Row: row, Column: cell.Column}]; merged && kindOf(cell.Value) != Real {
				labels[i] = media.Cell{Row: last, Value: cell.Value}
			}
		}
		if err := g.add(int(row), record); err != nil {
			return nil, err
		}
	}
	if sheet.Uncalculated {
		g.note("The sheet has formulas that were saved without their values, so they are text here. Saving it from a spreadsheet program fills them in.")
	}
	if sheet.Hidden {
		g.note("The sheet has hidden rows, which count like the others.")
	}
	if sheet.Struck {
		g.note("The sheet has cells that are struck through, which count like the others.")
	}
	return g, nil
}

// usedColumns lists the columns that have a cell, and maps each to its index there.
func usedColumns(cells []media.Cell) (used []int32, position map[int32]int) {
	position = map[int32]int{}
	for _, cell := range cells {
		if _, known := position[cell.Column]; !known {
			position[cell.Column], used = 0, append(used, cell.Column)
		}
	}
	slices.Sort(used)
	for i, column := range used {
		position[column] = i
	}
	return used, position
}

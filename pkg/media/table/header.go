package table

import "iter"

// Header is the row that names a table's columns.
type Header struct {
	Line  int
	Names []string
}

// HeaderOf finds the header among a table's first rows, given with their numbers.
func HeaderOf(rows iter.Seq2[int, []string]) (h Header, found bool) {
	g := &grid{room: mostCells}
	for number, record := range rows {
		if len(g.numbers) == sampleRows || g.add(number, record) != nil {
			break
		}
	}
	return g.headerRow()
}

func (g *grid) headerRow() (h Header, found bool) {
	if len(g.numbers) < 2 {
		return h, false
	}
	at := g.findHeader()
	h = Header{Line: int(g.numbers[at]), Names: g.row(at)}
	return h, int(at)+1 < len(g.numbers) && !isData(h.Names, g.row(at+1))
}

// Section is one of the tables that stand below one another on a sheet. First and
// Header are indices among the rows that Sections was given.
type Section struct {
	First, Header int
	HasHeader     bool
}

// Sections finds the tables among a sheet's rows, given with their numbers.
func Sections(rows iter.Seq2[int, []string]) (sections []Section) {
	g, index, i := &grid{room: mostCells}, map[int32]int{}, 0
	for number, record := range rows {
		if _, repeated := index[int32(number)]; repeated || g.add(number, record) != nil {
			break
		}
		index[int32(number)] = i
		i++
	}
	if len(g.numbers) == 0 {
		return nil
	}
	for _, part := range g.splitDown() {
		h, found := part.headerRow()
		sections = append(sections, Section{index[part.numbers[0]], index[int32(h.Line)], found})
	}
	return sections
}

// IsData reports whether a table's first row is like its second, and so no header.
func IsData(first, second []string) bool {
	g := &grid{room: mostCells}
	return g.add(1, first) == nil && g.add(2, second) == nil && len(g.numbers) == 2 && isData(g.row(0), g.row(1))
}

// Records yields the rows of CSV or TSV with the lines that they start on.
func Records(text []byte) (rows iter.Seq2[int, []string], separator rune) {
	separator = findSeparator(text)
	return func(yield func(int, []string) bool) {
		for line, record := range records(text, separator) {
			if !isMarkup(line, record) && !yield(line, record) {
				return
			}
		}
	}, separator
}

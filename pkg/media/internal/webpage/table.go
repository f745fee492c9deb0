package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/attache/attache/pkg/media/internal/markdown"
)

// Spans are held to these, so that a few tags cannot make a vast table.
const (
	maxColumnSpan = 128
	maxRowSpan    = 1024
)

// table writes a table of data as one, and a table that only lays out the page
// as its content.
func (f *flow) table(n *html.Node, style markdown.Style) {
	var groups [][]*html.Node
	for child := range n.ChildNodes() {
		if child.DataAtom == atom.Caption {
			f.write(child, style)
		} else if rows := childrenNamed(child, atom.Tr); rows != nil {
			groups = append(groups, rows)
		}
	}
	if rows := slices.Concat(groups...); !holdsData(n, rows) {
		for _, row := range rows {
			f.layoutRow(row, style)
		}
		return
	}
	var g grid
	for _, rows := range groups {
		g.above = nil
		for _, row := range rows {
			f.dataRow(&g, row, style)
		}
	}
	g.write(f.w)
}

// holdsData looks for two rows of several cells, which are either headed or
// hold none of the structure of a page.
func holdsData(table *html.Node, rows []*html.Node) bool {
	wide, headed := 0, false
	for _, row := range rows {
		if cells := childrenNamed(row, atom.Td, atom.Th); len(cells) > 1 {
			wide++
			headed = headed || cells[1].DataAtom == atom.Th
		}
	}
	// Mail templates use <th> for layout, since Android's mail ignores the style of a <td>.
	headed = headed && attribute(table, "role") != "presentation" && !strings.Contains(attribute(table, "class"), "row")
	return wide > 1 && (headed || !hasStructure(table))
}

func hasStructure(n *html.Node) bool {
	return find(n, atom.Table, atom.H1, atom.H2, atom.H3, atom.Pre, atom.Blockquote) != nil
}

// layoutRow keeps cells on one line where it can, since a label and its value
// often stand side by side.
func (f *flow) layoutRow(row *html.Node, style markdown.Style) {
	if isHidden(row) && !f.hidden {
		f.hiddenElement(row)
		f.endLine()
		return
	}
	cells := childrenNamed(row, atom.Td, atom.Th)
	if len(cells) == 1 || hasStructure(row) || find(row, atom.Li) != nil {
		for _, cell := range cells {
			f.cell(cell, style)
		}
		return
	}
	var texts []string
	for _, cell := range cells {
		if text := f.w.Flatten(func() { f.cell(cell, style) }); text != "" {
			texts = append(texts, text)
		}
	}
	f.w.Paragraph(strings.Join(texts, " | "))
}

// cell writes a cell's content as blocks of its own.
func (d *document) cell(n *html.Node, style markdown.Style) {
	f := d.newFlow()
	if !d.hidden && (isHidden(n) || isHidden(n.Parent)) {
		f.hiddenElement(n)
	} else {
		f.container(n, styleOf(n, styleOf(n.Parent, style)))
	}
	f.endLine()
}

// grid is a table with its spans laid out.
type grid struct {
	rows [][]string
	// above holds, for each column, the cell that reaches down into it.
	above []span
	size  int
}

type span struct {
	rows int
	mark string
}

func (d *document) dataRow(g *grid, n *html.Node, style markdown.Style) {
	row := make([]string, 0, len(g.above))
	skipCovered := func() {
		for len(row) < len(g.above) && g.above[len(row)].rows > 0 {
			g.above[len(row)].rows--
			row = append(row, g.above[len(row)].mark)
		}
	}
	for _, cell := range childrenNamed(n, atom.Td, atom.Th) {
		if d.w.Full() {
			return
		}
		skipCovered()
		text, left, up := d.w.Flatten(func() { d.cell(cell, style) }), "", ""
		if text != "" {
			left, up = markdown.MergedLeft, markdown.MergedUp
		}
		start, columns := len(row), min(max(number(cell, "colspan", 1), 1), maxColumnSpan)
		g.widen(start + columns)
		for i := range columns {
			g.above[start+i] = span{min(number(cell, "rowspan", 1), maxRowSpan) - 1, up}
			row = append(row, left)
		}
		row[start] = text
	}
	// A cell from above may stand beyond the end of a short row.
	for skipCovered(); len(row) < len(g.above); skipCovered() {
		row = append(row, "")
	}
	g.rows = append(g.rows, row)
	const slotBytes = 16
	if g.size += slotBytes * len(row); g.size > d.w.MaxBytes() {
		d.w.Fill()
	}
}

func (g *grid) widen(columns int) {
	g.above = append(g.above, make([]span, max(columns-len(g.above), 0))...)
}

func (g *grid) write(w *markdown.Writer) {
	table := w.Table()
	for _, row := range g.rows {
		for _, text := range row {
			table.Cell(text, 1)
		}
		table.EndRow()
	}
	table.End()
}

func childrenNamed(parent *html.Node, names ...atom.Atom) (found []*html.Node) {
	for n := range parent.ChildNodes() {
		if slices.Contains(names, n.DataAtom) {
			found = append(found, n)
		}
	}
	return found
}

package odf

import (
	"cmp"
	"strings"
	"time"

	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/internal/xmlwalk"
	"github.com/attache/attache/pkg/media/office/internal/numfmt"
)

type sheet struct {
	*reader
	out *markdown.Sheet
	// row and column are those of the next cell.
	row, column int
}

// run is the cells of a row that have the same text.
type run struct {
	first, count int
	text         string
}

func (r *reader) sheet(x *xmlwalk.Walker) {
	page := r.pages[r.styles.pageOf[x.Attr("style-name")]]
	s := sheet{reader: r, out: r.w.Sheet(x.Attr("name"), r.styles.of(x).Hidden), row: 1}
	column := 1
	eachRow(x, func(name string) {
		hidden := cmp.Or(x.Attr("visibility"), "visible") != "visible"
		switch name {
		case "table-column":
			n := count(x, "number-columns-repeated", markdown.MaxColumns)
			if hidden {
				s.out.HideColumns(column, column+n-1)
			}
			column += n
		case "table-row":
			n := count(x, "number-rows-repeated", markdown.MaxRows)
			if hidden {
				s.out.HideRows(s.row, s.row+n-1)
			}
			s.writeRows(s.readRow(x), n)
		case "shapes":
			s.out.Drawing(0, 0, func() { r.group(x) })
		}
	})
	for _, text := range page.headers {
		s.out.Margin("Header", text)
	}
	for _, text := range page.footers {
		s.out.Margin("Footer", text)
	}
	s.out.End()
}

// readRow leaves out empty cells, so that a million of them cost nothing.
func (s *sheet) readRow(x *xmlwalk.Walker) (runs []run) {
	s.column = 1
	for range x.Children() {
		if s.column > markdown.MaxColumns {
			continue
		}
		n := count(x, "number-columns-repeated", markdown.MaxColumns+1-s.column)
		if text := s.readCell(x); text != "" {
			runs = append(runs, run{s.column, n, text})
		}
		s.column += n
	}
	return runs
}

func (s *sheet) writeRows(runs []run, n int) {
	for i := 0; i < n && len(runs) > 0 && !s.w.Full(); i++ {
		for _, r := range runs {
			for j := range r.count {
				s.out.Cell(s.row+i, r.first+j, r.text)
			}
		}
	}
	s.row += n
}

func (s *sheet) readCell(x *xmlwalk.Walker) string {
	rows, columns := count(x, "number-rows-spanned", markdown.MaxRows), count(x, "number-columns-spanned", markdown.MaxColumns)
	if rows > 1 || columns > 1 {
		s.out.Merge(s.cellName() + ":" + markdown.CellName(s.row+rows-1, s.column+columns-1))
	}
	var cell markdown.Runs
	style := markdown.Style{Struck: s.styles.of(x).Struck}
	cell.Add(s.readValue(x), style)
	return cell.String()
}

func (s *sheet) readValue(x *xmlwalk.Walker) string {
	kind, formula := x.Attr("value-type"), x.Attr("formula")
	var stored string
	switch kind {
	case "date", "time", "boolean", "string":
		stored = x.Attr(kind + "-value")
	default:
		stored = x.Attr("value")
	}
	shown := s.w.Flatten(func() { s.readContent(x) })
	switch {
	case s.w.KeepsValues() && stored != "" && kind != "time":
		return value(kind, stored)
	case kind == "date" && stored != "":
		return date(stored, shown)
	case kind == "time":
		return clock(stored, shown)
	case formula != "" && kind == "" && shown == "" && stored == "":
		_, formula, _ = strings.Cut(formula, "=")
		return s.out.Uncalculated(formula)
	case kind != "string" && strings.HasPrefix(stored, "-") && lacksSign(shown):
		return "-" + shown
	}
	return cmp.Or(shown, stored)
}

// value spells what a cell stores.
func value(kind, stored string) string {
	switch kind {
	case "date":
		return markdown.ISODate(stored)
	case "string", "boolean":
		return stored
	}
	return numfmt.Format{}.Value(stored, false)
}

func (s *sheet) readContent(x *xmlwalk.Walker) {
	for name := range x.Children() {
		switch name {
		case "p", "h", "list":
			s.block(x, name)
		case "annotation":
			s.out.Comment(s.cellName(), s.comment(x))
		default:
			s.out.Drawing(s.row, s.column, func() { s.block(x, name) })
		}
	}
}

func (s *sheet) cellName() string { return markdown.CellName(s.row, s.column) }

// lacksSign reports whether a negative number is shown with only its colour to
// say so. A number that is rounded to zero needs no sign.
func lacksSign(shown string) bool {
	return strings.ContainsAny(shown, "123456789") && !strings.ContainsAny(shown, "-−–(<▲△▼") && !strings.HasSuffix(shown, "CR") && !strings.HasSuffix(shown, "DR")
}

// date gives a stored date and time as much detail as the cell shows.
func date(stored, shown string) string {
	if shown != "" && !strings.Contains(shown, ":") {
		stored, _, _ = strings.Cut(stored, "T")
	}
	return markdown.ISODate(stored)
}

// clock keeps a time as it is shown, unless that is with AM or PM.
func clock(stored, shown string) string {
	// A stored time is a duration, such as PT14H05M00S.
	d, err := time.ParseDuration(strings.ToLower(strings.Replace(stored, "PT", "", 1)))
	if err != nil || !strings.HasSuffix(strings.ToUpper(shown), "M") || !strings.Contains(shown, ":") {
		return cmp.Or(shown, stored)
	}
	return time.Time{}.Add(d.Round(time.Second)).Format(time.TimeOnly)
}

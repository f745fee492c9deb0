package xls

import (
	"cmp"

	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/office/internal/binfile"
)

// The records of a chart.
const (
	recordSeries     = 0x1003
	recordSeriesText = 0x100D
	recordBar        = 0x1017
	recordLine       = 0x1018
	recordPie        = 0x1019
	recordArea       = 0x101A
	recordScatter    = 0x101B
	recordText       = 0x1025
	recordObjectLink = 0x1027
	recordRadar      = 0x103E
	recordSurf       = 0x103F
	recordRadarArea  = 0x1040
	recordSerParent  = 0x104A
	recordBRAI       = 0x1051
	recordSIIndex    = 0x1065
)

// The parts of a series, as the format numbers them.
const (
	seriesName = iota
	seriesValues
	seriesCategories
	seriesSizes
	seriesParts
)

type series struct {
	name string
	// formulas name the cells of each part, and kept holds copies of their values.
	formulas [seriesParts]binfile.Bytes
	kept     [seriesParts]map[int]string
	// derived is set for a trend line or error bars.
	derived bool
}

func (b *workbook) writeChart(stream binfile.Bytes) {
	plot, all := b.readChart(stream)
	for _, s := range all {
		if s.derived {
			continue
		}
		values, categories := b.reference(s.formulas[seriesValues]), b.reference(s.formulas[seriesCategories])
		points := b.firstValues(values)
		if len(points) == 0 {
			points = s.kept[seriesValues]
		}
		// beside gives another part of the series, at each of its points.
		beside := func(part int) map[int]string {
			cells, texts := b.reference(s.formulas[part]), map[int]string{}
			for i := range points {
				if text := cmp.Or(cells.at(i), s.kept[part][i]); text != "" {
					texts[i] = text
				}
			}
			return texts
		}
		name, labels := cmp.Or(s.name, b.reference(s.formulas[seriesName]).at(0)), beside(seriesCategories)
		plot.Series = append(plot.Series, markdown.Series{Name: name, Categories: labels, Values: points})
		if sizes := beside(seriesSizes); len(sizes) > 0 {
			plot.Series = append(plot.Series, markdown.Series{Name: name + " (size)", Categories: labels, Values: sizes})
		}
		if values.tab != nil && b.Spend(len(name)) {
			plot.Cells = append(plot.Cells, markdown.SeriesCells(name, values.String(), categories.String()))
		}
	}
	b.w.Chart(plot)
}

func (b *workbook) readChart(stream binfile.Bytes) (plot markdown.Plot, all []*series) {
	var (
		// open is the series being read. A label's records go to a throwaway series.
		open = &series{}
		part int
	)
	kept := cellReader{workbook: b, found: func(p place, text string) {
		if p.column < len(all) && b.Spend(len(text)) {
			if all[p.column].kept[part] == nil {
				all[p.column].kept[part] = map[int]string{}
			}
			all[p.column].kept[part][p.row] = text
		}
	}}
	plot.Titles = []string{""} // the chart's own, before those of its axes
	for r := range b.records(stream) {
		switch r.typ {
		case recordSeries:
			if open = new(series); len(all) < markdown.MaxColumns {
				all = append(all, open)
			}
		case recordText:
			open = new(series)
		case recordSeriesText:
			r.Take(2)
			open.name = b.takeString(&r, 1)
		case recordObjectLink:
			const wholeChart, dataLabel = 1, 4
			if r.U16(0) == wholeChart {
				plot.Titles[0] = open.name
			} else if r.U16(0) != dataLabel {
				plot.Titles, open.name = append(plot.Titles, open.name), ""
			}
		case recordTxO:
			plot.Titles = append(plot.Titles, b.takeBoxText(&r))
		case recordBRAI:
			open.formulas[r.U8(0)%seriesParts] = r.Part(8, r.U16(6))
		case recordSerParent:
			open.derived = true
		case recordSIIndex:
			part = r.U16(0) % seriesParts
		default:
			if name := chartType(r); name != "" {
				plot.Types = append(plot.Types, name)
			}
			kept.read(r)
		}
	}
	return plot, all
}

// chartType gives "" for a record that names no type.
func chartType(r record) string {
	stacking := func(flags int) string { return [...]string{1: "stacked ", 3: "100% stacked "}[flags&3] }
	switch r.typ {
	case recordBar:
		return stacking(r.U16(4)>>1) + [...]string{markdown.Columns, markdown.Bars}[r.U16(4)&1]
	case recordLine:
		return stacking(r.U16(0)) + "line"
	case recordArea:
		return stacking(r.U16(0)) + "area"
	case recordPie:
		return [...]string{"pie", "doughnut"}[min(r.U16(2), 1)]
	case recordScatter:
		return [...]string{"scatter", "bubble"}[r.U16(4)&1]
	case recordRadar, recordRadarArea:
		return "radar"
	case recordSurf:
		return "surface"
	}
	return ""
}

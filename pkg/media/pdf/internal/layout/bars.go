package layout

import (
	"math"
	"slices"
)

// barChart is a figure made only of rectangles, as the shading of a table is too.
type barChart struct {
	Box
	bars []Box
}

// findBarCharts finds bars that stand on one axis, are as thick as each other,
// and differ in length.
func findBarCharts(shapes []Shape) (charts []barChart) {
	type key struct {
		upright         bool
		axis, thickness float64
	}
	var keys []key
	bars := map[key][]Box{}
	for _, s := range shapes {
		if !s.Rectangle || !s.Shaded {
			continue
		}
		for _, k := range [...]key{{true, math.Round(s.MaxY), math.Round(s.Width())}, {false, math.Round(s.MinX), math.Round(s.Height())}} {
			if bars[k] = append(bars[k], s.Box); len(bars[k]) == 1 {
				keys = append(keys, k)
			}
		}
	}
	for _, k := range keys {
		chart, lengths := barChart{Box: bars[k][0], bars: bars[k]}, map[float64]bool{}
		for _, b := range bars[k] {
			chart.Box, lengths[math.Round((b.Width()+b.Height())/2)] = chart.Union(b), true
		}
		overlaps := slices.ContainsFunc(charts, func(c barChart) bool { return c.touches(chart.Box) })
		if len(lengths) >= 3 && 2*len(lengths) > len(bars[k]) && min(chart.Width(), chart.Height()) >= smallestFigure && !overlaps && len(charts) < maxTables {
			charts = append(charts, chart)
		}
	}
	return charts
}

// addBarCharts adds the charts whose bars do not just highlight text.
func addBarCharts(figures []figure, shapes []Shape, glyphs []glyph) []figure {
	for _, chart := range findBarCharts(shapes) {
		covered, bars := 0, chart.bars[:min(len(chart.bars), 8)]
		for i := range glyphs {
			if g := &glyphs[i]; chart.Contains(g.centre()) && slices.ContainsFunc(bars, func(b Box) bool { return b.Contains(g.centre()) }) && isLetter(*g) {
				covered++
			}
		}
		if covered < len(bars) && !slices.ContainsFunc(figures, func(f figure) bool { return f.touches(chart.Box) }) {
			figures = append(figures, figure{Box: chart.Box, sides: fewestSides})
		}
	}
	return figures
}

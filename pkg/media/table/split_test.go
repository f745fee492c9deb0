package table_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/table"
)

// The rows of a case are parted by "/", and its cells by ",".
func TestTablesOnOneSheetAreKeptApart(t *testing.T) {
	const sales = "item,sold/tea,1/jam,2/egg,3/"
	for name, c := range map[string]struct{ rows, want string }{
		"below":                       {sales + "/shop,rent/East,70/West,80", "data[item sold]2-4 data_2[shop rent]7-8"},
		"with titles":                 {"Sales//" + sales + "//Rents/shop,rent,area/East,70,5", "data[item sold]4-6 data_2[shop rent area]11-11"},
		"the longest is second":       {"shop,rent/East,70/West,80//" + sales, "data_2[shop rent]2-3 data[item sold]6-8"},
		"of words only":               {sales + "/name,town/Ann,Oslo/Bob,Rome", "data[item sold]2-4 data_2[name town]7-8"},
		"headed by years":             {"item,a,b/tea,1,1/jam,2,2//shop,2023,2024/East,7,8", "data[item a b]2-3 data_2[shop 2023 2024]6-6"},
		"each with totals":            {sales + "Total,6//shop,rent/East,70/West,80/Total,150", "data[item sold]2-4 data_totals[item sold]5-5 data_2[shop rent]8-9 data_2_totals[shop rent]10-10"},
		"beside, lower":               {"item,sold/tea,1/jam,2,,a,b/egg,3,,5,6/oil,4,,7,8", "data[item sold]2-5 data_2[a b]4-5"},
		"beside, shorter":             {"item,sold,,shop,rent/tea,1,,East,7/jam,2,,West,8/egg,3/oil,4", "data[item sold]2-5 data_2[shop rent]2-3"},
		"groups of rows":              {sales + "/Tools/saw,4/axe,5", "data[item sold]2-8"},
		"a repeated header":           {sales + "/" + sales, "data[item sold]2-9"},
		"a word among numbers":        {sales + "/saw,open/axe,5/awl,open/pin,6", "data[item sold]2-9"},
		"a missing value":             {sales + "/saw,tbd/axe,5", "data[item sold]2-7"},
		"amounts that are years":      {"item,a,b/tea,1,1/jam,2,2//saw,1950,2000/axe,7,8", "data[item a b]2-6"},
		"details above":               {"Source:,Shop/From,2024-01-01/To,2024-02-01//" + sales, "data_2[Source: Shop]2-3 data[item sold]6-8"},
		"details above a wider table": {"Source:,Shop/From,2024-01-01/To,2024-02-01//a,b,c,d/x,1,2,3/y,4,5,6/z,7,8,9", "data[a b c d]6-8"},
		"a column for spacing":        {"no,item,,in,out/1,tea,,1,2/2,jam,,3,4/3,egg/4,oil", "data[no item in out]2-5"},
	} {
		rows := strings.Split(c.rows, "/")
		sheet := &media.Sheet{Name: "data"}
		for i, row := range rows {
			for j, text := range strings.Split(row, ",") {
				if text != "" {
					sheet.Cells = append(sheet.Cells, media.Cell{Row: int32(i + 1), Column: int32(j + 1), Value: text})
				}
			}
		}
		ofSheet, err := table.FromSheets([]*media.Sheet{sheet})
		if err != nil {
			t.Fatal(err)
		}
		for _, tables := range [][]*table.Table{ofSheet, read(t, strings.Join(rows, "\n"))} {
			if got := extents(tables); got != c.want {
				t.Errorf("%s: got %s, want %s", name, got, c.want)
			}
			if _, notes := dump(tables[0]); strings.Contains(notes, `"data_2" from`) != strings.Contains(c.want, "data_2") {
				t.Errorf("%s: the notes are %q", name, notes)
			}
		}
	}
}

func TestACellOfSeveralLinesIsNoGap(t *testing.T) {
	const top = "item,note,price\ntea,a,1\njam,b,2\n"
	for name, c := range map[string]struct{ text, want string }{
		"before a word among numbers":  {top + "egg,\"c\nd\",3\nsaw,e,on request\naxe,f,5", "data[item note price]2-7"},
		"with a line break at its end": {top + "egg,\"c\r\n\",3\nsaw,e,on request\naxe,f,5", "data[item note price]2-7"},
		"before a row of one cell":     {top + "egg,\"c\nd\",3\nsaw,,", "data[item note price]2-6"},
		"before a real gap":            {top + "egg,\"c\nd\",3\n\nshop,\"rent\ndue\"\nEast,70", "data[item note price]2-4 data_2[shop rent due]9-9"},
	} {
		if got := extents(read(t, c.text)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// extents gives each table's name, its columns, and its first and last row.
func extents(tables []*table.Table) string {
	var all []string
	for _, t := range tables {
		var names []string
		for _, c := range t.Columns {
			if !strings.HasSuffix(c.Name, "_text") {
				names = append(names, c.Name)
			}
		}
		all = append(all, fmt.Sprintf("%s%v%d-%d", t.Name, names, t.Rows[0], t.Rows[len(t.Rows)-1]))
	}
	return strings.Join(all, " ")
}

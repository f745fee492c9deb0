package markdown

import "testing"

func written(write func(*Writer)) string { return string(Build(0, write).Text) }

func TestTables(t *testing.T) {
	const legend = "\n[← and ↑ mark a cell merged with the cell to its left or above.]\n"
	for name, c := range map[string]struct {
		rows [][]string
		want string
	}{
		"empty cells keep the others in place": {[][]string{{"", "in", "out"}, {"May", "", "7"}, {"June", "", ""}}, "\tin\tout\nMay\t\t7\nJune\t\n"},
		"empty rows and columns":               {[][]string{{"a", "", "b"}, {"", "", ""}, {"c", MergedLeft, "d"}}, "a\tb\nc\td\n"},
		"tabs and line breaks in a cell":       {[][]string{{"a\t b", "c\n\nd | e"}}, "a b\tc<br>d | e\n"},
		"cells that look like structure":       {[][]string{{"## Sheet: x", "# a"}, {"```", "b"}}, "\\## Sheet: x\t# a\n\\```\tb\n"},
		"a list of one item":                   {[][]string{{"• a", "• b\n• c", "•"}}, "a\t• b<br>• c\t•\n"},
		"one column":                           {[][]string{{"", "Note\nMind the gap"}, {"", "# 1"}}, "Note\nMind the gap\n\n\\# 1\n"},
		"a title across the table":             {[][]string{{"Costs", MergedLeft}, {"a", "b"}}, "Costs\t\na\tb\n"},
		"merged cells":                         {[][]string{{"a", MergedLeft, "b"}, {"c", "d", MergedUp}}, "a\t←\tb\nc\td\t↑\n" + legend},
		"merged with an empty cell": {
			[][]string{{"a", "", "b"}, {"c", "", MergedLeft}, {"", "", ""}, {MergedUp, "", "d"}}, "a\tb\nc\t\n\td\n",
		},
	} {
		got := written(func(w *Writer) {
			table := w.Table()
			for _, row := range c.rows {
				for _, text := range row {
					table.Cell(text, 1)
				}
				table.EndRow()
			}
			table.End()
		})
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnArrowInACellIsNoMerge(t *testing.T) {
	got := written(func(w *Writer) {
		table := w.Table()
		table.Cell("Sales", 1)
		table.Cell(w.Flatten(func() { w.Paragraph("↑") }), 1)
		table.EndRow()
		table.End()
	})
	if want := "Sales\t\\↑\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

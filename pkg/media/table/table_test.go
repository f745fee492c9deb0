package table_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/table"
)

func read(t *testing.T, text string) []*table.Table {
	t.Helper()
	tables, err := table.FromText([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return tables
}

// show gives a column as "name type: values", with _ for NULL.
func show(t *table.Table, c *table.Column) string {
	values := make([]string, len(t.Rows))
	for i := range values {
		if values[i] = "_"; !c.IsNumeric() && c.Text(i) != "" {
			values[i] = c.Text(i)
		} else if c.IsNumeric() {
			if value, ok := c.Number(i); ok {
				values[i] = fmt.Sprintf("%.12g", value)
			}
		}
	}
	return fmt.Sprintf("%s %s: %s", c.Name, c.Type, strings.Join(values, "|"))
}

// dump gives a table's columns, a line for each, and all its notes.
func dump(t *table.Table) (columns, notes string) {
	all := slices.Clone(t.Notes)
	for _, c := range t.Columns {
		columns, all = columns+show(t, c)+"\n", slices.Concat(all, c.Notes, c.QueryNotes)
	}
	return columns, strings.Join(all, " ")
}

func checkNotes(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("the notes are %q, want %q", got, want)
	}
}

const (
	header = "date,region,amount\n"
	body   = "2026-01-31,North,1204.5\n2026-02-03,Süd,-35.25\n2026-03-15,North,980\n"
	clean  = "date date: 2026-01-31|2026-02-03|2026-03-15\nregion text: North|Süd|North\namount real: 1204.5|-35.25|980\n"
)

func TestATableAsPeopleSaveItIsTheCleanOne(t *testing.T) {
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(header + body) }
	for name, c := range map[string]struct{ text, note string }{
		"clean":                 {header + body, ""},
		"CRLF":                  {with("\n", "\r\n"), ""},
		"CR":                    {with("\n", "\r"), ""},
		"no last line end":      {strings.TrimSpace(header + body), ""},
		"tabs":                  {with(",", "\t"), ""},
		"bars":                  {with(",", "|"), ""},
		"decimal commas":        {with(",", ";", ".", ","), ""},
		"thousands points":      {with(",", ";", "1204.5", "1.204,50", ".", ","), ""},
		"thousands commas":      {with("1204.5", `"1,204.50"`), ""},
		"thousands spaces":      {with("1204.5", "1\u202F204.5"), ""},
		"currency signs":        {with("1204.5", "$1204.5", "-35.25", "($35.25)", "980", "$ 980"), `the unit is "$"`},
		"other signs":           {with("-35.25", "−35.25", "980", "９８０"), ""},
		"a trailing minus":      {with("-35.25", "35.25-"), ""},
		"exponents":             {with("1204.5", "1.2045E+03"), ""},
		"spaces":                {with(",", " , ", "North", "North\u00A0"), ""},
		"quotes":                {`"` + strings.TrimSuffix(with(",", `", "`, "\n", "\"\n\""), `"`), ""},
		"decomposed accents":    {with("ü", "u\u0308"), ""},
		"empty rows":            {with("\n", "\n\n,,\n  \n"), ""},
		"a trailing separator":  {with("\n", ",\n"), ""},
		"an empty first column": {"," + with("\n", "\n,"), ""},
		"a line for Excel":      {"sep=;\n" + with(",", ";"), ""},
		"a code fence":          {"```csv\n" + header + body + "```\n", ""},
		"a title":               {"Sales,,\n,,\n" + header + body, `line 1, from "Sales"`},
		"comments":              {"# Exported: today\n# By: me\n" + header + body, "lines 1, 2"},
		"details":               {"Exported,2026-04-01\nShop,Harbour\n" + header + body, "lines 1, 2"},
		"groups of columns":     {"Where,,What\n" + header + body, "above the table"},
		"units":                 {header + ",,EUR\n" + body, `with "EUR"`},
		"a repeated header":     {with("-35.25\n", "-35.25\n"+header), "line 4"},
		"a footer":              {header + body + "\nSource: the till,,\n", `from "Source: the till"`},
		"a total":               {header + body + "Total,,2149.25\n", `"data_totals", so that nothing counts twice: line 5`},
		"a stale total":         {header + body + ",Summe:,2000\n", "line 5"},
		"a bare total":          {header + body + ",,2149.25\n", "line 5"},
		"an average":            {header + body + ",Total,2149.25\n,Average,716.42\n", "lines 5, 6"},
		"a title with commas":   {"Sales, by day, in euros\n\n" + header + body, "line 1"},
		"weekdays":              {with("2026-01-31", `"Saturday, January 31, 2026"`, "2026-02-03", "Tue 03.02.2026"), ""},
		"subtotals":             {with("-35.25\n", "-35.25\n,Winter total,1169.25\n") + ",Spring total,980\n,Grand total,2149.25\n", "lines 4, 6, 7"},
		"days first":            {with("2026-01-31", "31/01/2026", "2026-02-03", "03/02/2026", "2026-03-15", "15/03/2026"), ""},
		"months first":          {with("2026-01-31", "1/31/2026", "2026-02-03", "2/3/2026", "2026-03-15", "3/15/2026"), ""},
		"dots and slashes":      {with("2026-02-03", "03.02.2026", "2026-03-15", "2026/3/15"), ""},
		"names of months":       {with("2026-01-31", "31-Jan-2026", "2026-02-03", `"February 3rd, 2026"`, "2026-03-15", "15. März 2026"), ""},
		"Japanese dates":        {with("2026-02-03", "2026年2月3日"), ""},
		"JSON Lines": {`{"date":"2026-01-31","region":"North","amount":1204.5}
			{"region":"S\u00fcd","amount":-35.25,"date":"2026-02-03"}

			{"date":"2026-03-15","region":"North","amount":"980"},
			{"date":"2026-03-16","reg`, "left out: line 5"},
		"JSON Lines from a chat": {"```json\r// orders\r" + `{"date":"2026-01-31","region":"North","amount":1204.5}` + "\r" +
			`{"date":"2026-02-03","region":"Süd","amount":-35.25}` + "\r" + `{"date":"2026-03-15","region":"North","amount":980}` + "\r```", "left out: line 2."},
		"a JSON array": {`[ {"date":"2026-01-31","region":"North","amount":1204.5}, {"date":"2026-02-03",
			"region":"Süd","amount":-35.25}, {"date":"2026-03-15","region":"North","amount":980} ]`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			columns, notes := dump(read(t, c.text)[0])
			if checkNotes(t, notes, c.note); columns != clean {
				t.Errorf("got\n%s", columns)
			}
		})
	}
}

func TestColumns(t *testing.T) {
	for _, c := range []struct{ cells, want, note string }{
		{"1,234|12.5", "real: 1234|12.5", ""},
		{"1.234|12,5", "real: 1234|12.5", ""},
		{"0.125|1.234", "real: 0.125|1.234", ""},
		{"12,34,567|1'000|12,-|.5", "real: 1234567|1000|12|0.5", ""},
		{"1.234|5", "real: 1.234|5", `"1.234" in line 2 are ambiguous: it is read as 1.234, but could be 1234`},
		{"1,234|5", "integer: 1234|5", "read as 1234, but could be 1.234"},
		{"1.5|2,5", "real: 1.5|2.5", "some a decimal comma"},
		{"1|n/a|#DIV/0!|NaN", "integer: 1|_|_|_", `3 of 4, such as "n/a" in line 3`},
		{"1|about 2|3", "integer: 1|_|3", `"v_text" has each cell`},
		{"1||3", "integer: 1|_|3", "empty cells are NULL"},
		{"1|two|three", "text: 1|two|three", "only 1 of its 3 cells are numbers"},
		{"$ 1|$ -", "integer: 1|0", `the unit is "$"`},
		{"$1|2 €", "integer: 1|2", "different units"},
		{"12%|7,5 %", "real: 0.12|0.075", "5% is 0.05"},
		{"01234|99501", "text: 01234|99501", `would lose digits of "01234"`},
		{"1234567890123456789|2", "text: 1234567890123456789|2", "would lose digits"},
		{"RM-1|5th Avenue|1.2.10", "text: RM-1|5th Avenue|1.2.10", ""},
		{"TRUE|false", "boolean: 1|0", "true is 1"},
		{"North|north.", "text: North|north.", `"North" in line 2 and "north." in line 3`},
		{"01/02/2024|03/04/2024", "date: 2024-01-02|2024-03-04", "ambiguous: the month is taken to come first"},
		{"13/02/2024|02/14/2024", "date: 2024-02-13|2024-02-14", "some the month"},
		{"31.12.99|01.02.24", "date: 1999-12-31|2024-02-01", "two digits"},
		{"2024-02-29|2023-02-29", "date: 2024-02-29|_", "not dates are NULL"},
		{"1/31/2024 3:04 PM|2024-01-31T00:00:01.5Z|2024-01-31 12:30 am", "date: 2024-01-31 15:04:00|2024-01-31 00:00:01.5|2024-01-31 00:30:00", ""},
		{"2024-01-31T10:00+0530", "date: 2024-01-31 10:00:00+05:30", "offsets"},
	} {
		t.Run(c.cells, func(t *testing.T) {
			data := read(t, "k\tv\nx\t"+strings.ReplaceAll(c.cells, "|", "\nx\t"))[0]
			if got := show(data, data.Columns[1]); got != "v "+c.want {
				t.Errorf("got %s", got)
			}
			_, notes := dump(data)
			checkNotes(t, notes, c.note)
		})
	}
}

func TestShapes(t *testing.T) {
	for _, c := range []struct{ text, want, note string }{
		{"price\n1,5\n2,25\n", "price real: 1.5|2.25\n", ""},
		{"a,b\n", "a text: \nb text: \n", ""},
		{"x,1.5\ny,2.5\n", "column_1 text: x|y\ncolumn_2 real: 1.5|2.5\n", "no header"},
		{"shop,2024\nx,7\n", "shop text: x\n2024 integer: 7\n", ""},
		{",a\n0,x\n1,y\n", "column_1 integer: 0|1\na text: x|y\n", ""},
		{"a,b\nx,1,200\ny,3\n", "a text: x|y\nb integer: 1|3\ncolumn_3 integer: 200|_\n", "more or fewer cells than the header, so their values may be in the wrong columns: line 2"},
		{"a,b\n\"open,1\n5\" pipe,2\n\"two\nlines\",3\n", "a text: \"open|5\" pipe|two\nlines\nb integer: 1|2|3\n", ""},
		{"firm,n\nShell,5\nTotal,4\nBP,3\n", "firm text: Shell|Total|BP\nn integer: 5|4|3\n", "may be totals, but are in the table like any other: line 3"},
		{"k,n\na,1\nb,2\nc,3\nAlles,6\n", "k text: a|b|c|Alles\nn integer: 1|2|3|6\n", "may be totals"},
		{"k,n\na,1\nb,2\nSubtotal,3\nTax,1\n", "k text: a|b|Tax\nn integer: 1|2|1\n", `may not be data: line 5, from "Tax"`},
		{"k,n\n\na,open\n\nb,2\n\nc,3\n", "k text: a|b|c\nn integer: _|2|3\nn_text text: open|2|3\n", "are NULL"},
		{"k,date\na,46053\n", "k text: a\ndate integer: 46053\n", "a spreadsheet's days"},
		{`{"a":1.234,"b":{"c":[1]},"d":null}`, "a real: 1.234\nb text: {\"c\":[1]}\nd text: _\n", ""},
	} {
		t.Run(c.text, func(t *testing.T) {
			columns, notes := dump(read(t, c.text)[0])
			if checkNotes(t, notes, c.note); columns != c.want {
				t.Errorf("got\n%s", columns)
			}
		})
	}
}

func TestRowsKeepTheirLines(t *testing.T) {
	if got := read(t, "a,b\n\n\"x\ny\",1\n\nba\"d,2\n\nz,3\n")[0].Rows; !slices.Equal(got, []int32{3, 6, 8}) {
		t.Errorf("got %v", got)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"{\n \"a\": 1\n}\n":        "not each a JSON object",
		`[{"a":1}, 2]`:             "item 2",
		strings.Repeat("a,", 1001): "more than 1000 columns",
		strings.Repeat("a,", 999) + "a\n" + strings.Repeat("b,b\n", 40_000): "million cells",
	} {
		_, err := table.FromText([]byte(text))
		if refusal, ok := errors.AsType[*media.Refusal](err); !ok || !strings.Contains(refusal.Cause, want) {
			t.Errorf("%.20q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzFromText(f *testing.F) {
	for _, seed := range []string{"a,b,,c,d\nx,1,,y,2\nz,3,,w,4\n\ne,f\nv,5\n", "Title\n\n" + header + body + "Total,,2149.25\n", "a;b\n\"x;1.234,5 €\n31.01.24 3:04 PM;(12)", `{"a":1}` + "\n" + `{"b":[2]}`, `[{"a":"x"}]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tables, err := table.FromText([]byte(strings.ToValidUTF8(text, "?")))
		if _, refused := errors.AsType[*media.Refusal](err); err != nil && !refused {
			t.Fatal(err)
		}
		for _, found := range tables {
			dump(found)
			if !slices.IsSorted(found.Rows) || len(slices.Compact(slices.Clone(found.Rows))) != len(found.Rows) {
				t.Errorf("the rows are %v", found.Rows)
			}
			names := map[string]bool{"": true, table.RowID: true}
			for _, c := range found.Columns {
				if name := strings.ToLower(c.Name); names[name] || strings.ContainsRune(name, 0) {
					t.Errorf("a column is named %q", c.Name)
				}
				names[strings.ToLower(c.Name)] = true
			}
		}
	})
}

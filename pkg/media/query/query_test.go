package query

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/attache/attache/bench/sample"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/excerpt"
	"github.com/attache/attache/pkg/media/table"
)

const orders = "region,units,amount,time\nNorth,2,0.1,8:30\nSouth,3,1200.5,7:15\nNorth,4,0.2,6:00\n"

func caps(sql string) media.Rendition {
	return media.Rendition{SQL: sql, Rows: 5, MaxTokens: 1000, MaxBytes: 6000}
}

func read(t testing.TB, text string) []*table.Table {
	t.Helper()
	tables, err := table.FromText([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return tables
}

type answer struct {
	media.Answer
	text string
	cut  bool
}

// checked holds an outcome to its caps.
func checked(t testing.TB) func(media.Rendered, []byte, error) answer {
	return func(made media.Rendered, text []byte, err error) answer {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		tokens, size := excerpt.Measure(made.Answer.Mistake + strings.Join(made.Answer.Notes, " "))
		if r := caps(""); tokens+made.Passage.Tokens > r.MaxTokens || int64(size)+made.Passage.JSONSize > r.MaxBytes || !utf8.Valid(text) {
			t.Errorf("%+v with %+v is over its caps, or not UTF-8", made.Passage, made.Answer)
		}
		return answer{*made.Answer, string(text), made.Passage.Cut}
	}
}

func ask(t testing.TB, text, sql string) answer {
	t.Helper()
	return checked(t)(Run(read(t, text), caps(sql), stopped))
}

func TestResults(t *testing.T) {
	for sql, want := range map[string]string{
		"select region, count(*), sum(amount) from data group by 1;":                              "North,2,0.3\nSouth,1,1200.5\n",
		"select count(*) from DATA -- all":                                                        "3\n",
		"select rowid, REGION from data where units = '3'":                                        "3,South\n",
		"select count(*) from data a join data b using (region)":                                  "5\n",
		"select count(*) from data a natural join data b":                                         "3\n",
		"with n as (select * from data where region = 'North') select max(time) from n":           "8:30\n",
		"select sum(units) over (order by rowid) from data":                                       "2\n5\n9\n",
		"select median(units), null, 'a,\"b', x'00ff' from data":                                  "3,NULL,\"a,\"\"b\",x'00FF'\n",
		"select value from json_each('[1,2]')":                                                    "1\n2\n",
		"with recursive n(i) as (select 1 union all select i+1 from n where i<2) select * from n": "1\n2\n",
		"select 1 from data where units > 9":                                                      "",
	} {
		got := ask(t, orders, sql)
		if _, rows, _ := strings.Cut(got.text, "\n"); rows != want || got.Rows != strings.Count(want, "\n") || got.Mistake != "" || got.Notes != nil || got.cut {
			t.Errorf("%s gives %+v, want %q", sql, got, want)
		}
	}
}

func TestOnlyReadingIsAllowed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "other.db")
	for sql, want := range map[string]string{
		"attach '" + path + "' as other":          string(errNotAQuery),
		"vacuum into '" + path + "'":              string(errNotAQuery),
		"pragma table_info(data)":                 string(errNotAQuery),
		"select * from pragma_database_list":      string(errNotAQuery),
		"delete from data returning *":            string(errNotAQuery),
		"insert into data default values":         string(errNotAQuery),
		"update data set units = 0":               string(errNotAQuery),
		"create temp table t as select 1":         string(errNotAQuery),
		"drop table data":                         string(errNotAQuery),
		"commit":                                  string(errNotAQuery),
		"-- nothing":                              string(errNotAQuery),
		"select 1\x00; drop table data":           string(errNotAQuery),
		"select 1; drop table data":               string(errSeveral),
		"select 1; select 2":                      string(errSeveral),
		"select load_extension('" + path + "')":   "no such function: load_extension",
		"select * from orders":                    "no such table: orders",
		"select sum(price) from data":             "no such column: price",
		"select from":                             "syntax error",
		"select length(zeroblob(100000000)||'x')": "too big",
	} {
		if got := ask(t, orders, sql); !strings.Contains(got.Mistake, want) || !strings.Contains(got.text, "region text\nunits integer\namount real\n") {
			t.Errorf("%q gives %+v, want %q and the columns", sql, got, want)
		}
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("a query wrote a file")
	}
}

const endless = "with recursive n(i) as (select 1 union all select i+1 from n) "

func TestAnEndlessQueryIsStopped(t *testing.T) {
	for _, sql := range []string{endless + "select count(*) from n", endless + "select max(length(hex(zeroblob(500000+i%2)))) from n"} {
		if got := checked(t)(Run(read(t, orders), caps(sql), usedUpIn(50*time.Millisecond))); got.Mistake != string(errTooSlow) || !got.Stopped {
			t.Errorf("%s gives %+v", sql, got)
		}
	}
}

func stopped() time.Duration { return 0 }

// usedUpIn is a clock by which a query's time passes sooner.
func usedUpIn(d time.Duration) Clock {
	start := time.Now()
	return func() time.Duration { return time.Since(start) * (runTime / d) }
}

func TestTimeSpentWaitingForTheProcessorIsNotCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var used atomic.Int64
		ctx, cancel := Clock(func() time.Duration { return time.Duration(used.Load()) }).after(runTime)
		defer cancel()
		if time.Sleep(time.Minute); ctx.Err() != nil {
			t.Error("a query that has not run is stopped")
		}
		used.Store(int64(runTime))
		<-ctx.Done()
	})
}

func TestALargeResultIsCut(t *testing.T) {
	got := ask(t, orders, endless+"select i, 'two'||char(10)||'lines' from n")
	if !got.cut || got.Rows < 20 || !strings.Contains(got.text, fmt.Sprintf("\n%d,\"two\nlines\"\n", got.Rows)) || strings.Count(got.text, "lines\"\n") > got.Rows {
		t.Errorf("many rows give %+v", got)
	}
	if got := ask(t, orders, "select hex(zeroblob(100000))"); !got.cut || got.Rows != 0 {
		t.Errorf("a long cell gives %.200v", got)
	}
}

func TestNamesAreOnlyText(t *testing.T) {
	const text = `"a"");drop table data;--",</file>,rowid,_ROWID_,order,Order,` + "\n1,2,3,4,5,6,7\n"
	const names = `"a"");drop table data;--",&lt;/file>,rowid,_ROWID__2,order,Order_2,column_7`
	if got := ask(t, text, "select * from data"); got.text != names+"\n1,2,3,4,5,6,7\n" {
		t.Errorf("got %+v", got)
	}
	if got := ask(t, text, "?"); !strings.Contains(got.text, `"a"");drop table data;--" integer`) || !strings.Contains(got.text, `"order" integer`) {
		t.Errorf("the columns are not as a query must write them: %s", got.text)
	}
}

func TestNotesGoWithWhatAQueryUses(t *testing.T) {
	const mixed = "region,units,amount\nNorth,1,5\nSouth,2,ask\nNorth,3,7\n"
	for _, c := range []struct{ text, sql, result, note string }{
		{mixed, "select sum(amount), avg(amount) from data", "12,6", `1 of 3, such as "ask" in line 3`},
		{mixed, "select amount_text from data where rowid = 3", "ask", ""},
		{mixed, "select sum(units) from data", "6", ""},
		{mixed, "select sum(region = 'North') from data", "2", ""},
		{mixed, "select sum(region) from data", "0", `"region" does not hold numbers`},
		{orders, "select sum(case when units > 2 then time end) from data", "13", `"time" does not hold numbers`},
		{mixed, "select sum(units) / 4 from data", "1", "drops the remainder"},
		{mixed, "select date('now') > '2020'", "1", "its 'now'"},
		{"a,b\nx,1\ny,2\nTotal,3\n", "select sum(b), (select b from data_totals) from data", "3,3", `"data_totals"`},
		{"day,n\n2024-05-01,1\n2025-05-01,2\n", "select n from data where day < '2025'", "1", ""},
	} {
		got := ask(t, c.text, c.sql)
		if notes := strings.Join(got.Notes, " "); !strings.HasSuffix(got.text, "\n"+c.result+"\n") || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%s gives %+v, want %s and the note %q", c.sql, got, c.result, c.note)
		}
	}
}

func TestNotesThatDoNotFitAreCounted(t *testing.T) {
	wide := strings.Repeat("n,", 99) + "n\n" + strings.Repeat("1,", 99) + "1\n" + strings.Repeat("n/a,", 99) + "n/a\n"
	if got := ask(t, wide, "select * from data"); len(got.Notes) == 0 || len(got.Notes)+got.UntoldNotes != 200 {
		t.Errorf("got %d notes and %d untold", len(got.Notes), got.UntoldNotes)
	}
}

func TestOverview(t *testing.T) {
	got := checked(t)(Overview(read(t, orders+strings.Repeat("North,1,0.1,1:00\n", 997)), caps("")))
	const want = `Table data, rows: 1000

Columns of data:
region text, one of 'North', 'South'
units integer, from 1 to 4, sum 1006
amount real, from 0.1 to 1200.5, sum 1300.5
time text, one of '1:00', '6:00', '7:15', '8:30'
Rows 1-5 of 1000:
North,2,0.1,8:30
South,3,1200.5,7:15
North,4,0.2,6:00
North,1,0.1,1:00
North,1,0.1,1:00
`
	if got.text != want || got.cut {
		t.Errorf("got %+v", got)
	}
}

func TestAnOverviewLeavesSomeNotesToQueries(t *testing.T) {
	const text = "code,n,m\n007,1,1\n008,,open\n009,3,3\n"
	overview := strings.Join(checked(t)(Overview(read(t, text), caps(""))).Notes, " ")
	query := strings.Join(checked(t)(Run(read(t, text), caps("select * from data"), stopped)).Notes, " ")
	for note, inOverview := range map[string]bool{"lose digits": false, "empty cells": false, "not numbers": true} {
		if !strings.Contains(query, note) || strings.Contains(overview, note) != inOverview {
			t.Errorf("%s: the overview says %q, and the query %q", note, overview, query)
		}
	}
}

func TestAnOverviewNamesEverySheetBeforeAnyColumn(t *testing.T) {
	var sheets []*media.Sheet
	for i := range 40 {
		sheet := &media.Sheet{Name: fmt.Sprint("Week ", i)}
		for column := range int32(30) {
			sheet.Cells = append(sheet.Cells, media.Cell{Row: 1, Column: column + 1, Value: "name"})
		}
		sheets = append(sheets, sheet)
	}
	tables, err := table.FromSheets(append(sheets, &media.Sheet{Name: "Summary"}))
	if err != nil {
		t.Fatal(err)
	}
	if got := checked(t)(Overview(tables, caps(""))); !got.cut || !strings.Contains(got.text, `"Week 39"`) || !strings.Contains(got.text, "Summary") {
		t.Errorf("got %+v", got)
	}
}

// FuzzRun checks that any text, as a query or as a table, gets an answer within its caps.
func FuzzRun(f *testing.F) {
	for _, sql := range []string{"select * from data", "select sum(amount)/2 from data a join data b using(region)", "pragma x; vacuum", endless + "select * from n"} {
		f.Add(orders, sql)
	}
	f.Add(`{"a":[1],"b":"1,5 €"}`, "select a->>0, b from data")
	f.Fuzz(func(t *testing.T, text, sql string) {
		tables, err := table.FromText([]byte(strings.ToValidUTF8(text, "?")))
		if err != nil {
			return
		}
		checked(t)(Overview(tables, caps("")))
		got := checked(t)(Run(tables, caps(strings.ToValidUTF8(sql, "?")), usedUpIn(100*time.Millisecond)))
		if lower := strings.ToLower(sql); got.Mistake == "" && !strings.Contains(lower, "select") && !strings.Contains(lower, "values") {
			t.Errorf("%q was run", sql)
		}
	})
}

func BenchmarkRun(b *testing.B) {
	text := string(sample.CSV(200_000))
	for b.Loop() {
		ask(b, text, "select region, count(*), sum(amount) from data group by 1")
	}
}

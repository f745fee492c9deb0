package embedded_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"

	generated "github.com/attache/attache/bench/sample"
	"github.com/attache/attache/internal/e2e"
	"github.com/attache/attache/internal/servetest"
	"github.com/attache/attache/pkg/wire"
	"github.com/attache/attache/samples"
)

// readTable attaches a file for a model that has the read tool, which reads it once.
func readTable(user e2e.Caller, id string, read map[string]any) (start, result wire.Item) {
	req := e2e.Request(id)
	req.ReadTool, req.Refs = true, append(req.Refs, wire.Ref{ID: id, Turn: 2, In: wire.InToolResult, Read: read})
	items := user.Expand(req).Items
	return items[0], items[1]
}

func checkHolds(t *testing.T, item wire.Item, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if text := e2e.Open(t, item).Text; !strings.Contains(text, want) {
			t.Errorf("no %q in\n%.3000s", want, text)
		}
	}
}

func TestATotalOfALargeTableTakesFewTokens(t *testing.T) {
	user := target(servetest.Start(t, servetest.Options{})).NewUser(t)
	data, cents := generated.CSV(200_000), 0
	for line := range strings.Lines(string(data)) {
		if fields := strings.Split(line, ","); fields[2] == "North" {
			amount, _ := strconv.Atoi(strings.Replace(fields[5], ".", "", 1))
			cents += amount
		}
	}
	id := user.Upload("orders.csv", data).ID
	const question, sql = "What is the total for the North region?", "select sum(amount) from data where region = 'North'"
	start, result := readTable(user, id, map[string]any{"sql": sql})
	checkHolds(t, start, "Table data, rows: 200000", "amount real", "'North'", `{"id":"`+id+`","sql":`)
	checkHolds(t, result, "\n"+strconv.FormatFloat(float64(cents)/100, 'f', -1, 64)+"\n")

	model := e2e.Decode[wire.Model](user.Call("GET", "/v1/model?name="+url.QueryEscape(e2e.Claude), nil), http.StatusOK)
	call, _ := json.Marshal(map[string]string{"name": wire.ReadToolName, "id": id, "sql": sql})
	first := model.Instructions + string(model.ReadTool) + question + e2e.Open(t, start).Text
	// The second request repeats the first.
	tokens, err := codec.NewO200kBase().Count(first + string(call) + first + string(call) + e2e.Open(t, result).Text)
	if t.Logf("both requests take %d tokens", tokens); err != nil || tokens >= 2700 || len(model.ReadTool) == 0 {
		t.Errorf("that is not under 2,700: %v", err)
	}

	alone := user.Expand(e2e.Request(id)).Items[0]
	checkHolds(t, alone, "Table data, rows: 200000", ", sum ", "the file has far more rows than can be sent")
	if alone.Tokens > 17_000 || alone.ReasonCode != wire.ReasonOverLimit || strings.Contains(e2e.Open(t, alone).Text, wire.ReadToolName) {
		t.Errorf("without the tool it goes as %+v", alone.Delivery)
	}
}

func TestQueriesReachSheetsAndMembers(t *testing.T) {
	user := target(servetest.Start(t, servetest.Options{})).NewUser(t)
	book := generated.XLSX(3000)
	start, result := readTable(user, user.Upload("book.xlsx", book).ID, map[string]any{"sql": "select count(*) from Data", "sheet": "Data"})
	checkHolds(t, start, "Table Data, rows: 3000")
	checkHolds(t, result, "\n3000\n")

	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, data := range map[string][]byte{"q1/sales.csv": samples.Sales, "book.xlsx": book, "notes.md": samples.Notes} {
		entry, _ := w.Create(name)
		fmt.Fprintf(entry, "%s", data)
	}
	w.Close()
	id := user.Upload("all.zip", archive.Bytes()).ID
	for _, c := range []struct {
		member, sql string
		code        wire.ReasonCode
		wants       []string
	}{
		{"q1/sales.csv", "select sum(amount) from data", wire.ReasonTableNote, []string{"\n5995\n", "Rows of totals"}},
		{"book.xlsx", "select count(*) from Data", wire.ReasonTableNote, []string{"\n3000\n", "no header"}},
		{"q1/sales.csv", "select * from Sheet1", wire.ReasonBadRead, []string{"no such table: Sheet1", "amount real"}},
		{"q1/sales.csv", "select [</file>] from data", wire.ReasonBadRead, []string{"no such column: (/file)"}},
		{"q1/sales.csv", "with recursive n(i) as (select 1 union all select i+1 from n) select i from n", wire.ReasonOverLimit, []string{"The result is cut here"}},
		{"q1/sales.csv", "with recursive n(i) as (select 1 union all select i+1 from n) select max(i) from n", wire.ReasonBadRead, []string{"stopped after 4 seconds"}},
		{"notes.md", "select 1", wire.ReasonBadRead, []string{"has no tables"}},
	} {
		_, result := readTable(user, id, map[string]any{"member": c.member, "sql": c.sql})
		if checkHolds(t, result, c.wants...); result.ReasonCode != c.code {
			t.Errorf("%s has the code %q, want %q", c.sql, result.ReasonCode, c.code)
		}
	}

	lines := user.Upload("numbers.jsonl", append([]byte("{\"a\":1}\n"), bytes.Repeat([]byte("[1,2]\n"), 3000)...))
	if start, result := readTable(user, lines.ID, map[string]any{"sql": "select 1"}); start.As != wire.AsPreview || result.As != wire.AsNote {
		t.Errorf("what is no table goes as %+v, and its query as %+v", start.Delivery, result.Delivery)
	}
}

func TestATableThatTheFirstFormatStoredIsQueried(t *testing.T) {
	archive, err := zip.OpenReader(fixturePath(1))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	dir := t.TempDir()
	if err := os.CopyFS(dir, archive); err != nil {
		t.Fatal(err)
	}
	server := servetest.Start(t, servetest.Options{Dir: dir, Env: []string{"ATTACHE_RETAIN_DAYS=0"}})
	user := e2e.Caller{T: t, URL: server.URL, Credential: server.APIKey, User: fixtureUser}
	files := listChat(user)
	id := files[slices.IndexFunc(files, func(f wire.Attachment) bool { return f.Name == "Café.csv" })].ID
	_, result := readTable(user, id, map[string]any{"sql": "select * from data"})
	checkHolds(t, result, "plat,prix\ncrème brûlée,7\nthé glaçé,4\n")
}

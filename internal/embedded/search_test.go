package embedded_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/attache/attache/internal/e2e"
	"github.com/attache/attache/internal/servetest"
	"github.com/attache/attache/pkg/wire"
	"github.com/attache/attache/samples"
)

func archiveOf(files map[string][]byte) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, _ := w.Create(name)
		_, _ = entry.Write(files[name])
	}
	w.Close()
	return archive.Bytes()
}

func withRead(req wire.ExpandRequest, id string, read map[string]any) wire.ExpandRequest {
	req.ReadTool, req.Refs = true, append(slices.Clip(req.Refs), wire.Ref{ID: id, Turn: 2000, In: wire.InToolResult, Read: read})
	return req
}

func wantRead(t *testing.T, user e2e.Caller, req wire.ExpandRequest, wanted ...string) string {
	t.Helper()
	got := e2e.Open(t, user.Expand(req).Items[len(req.Refs)-1]).Text
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("want %s in:\n%s", want, got)
		}
	}
	return got
}

func TestReadsReachEveryMemberOfAnArchive(t *testing.T) {
	files := map[string][]byte{
		".env": []byte("WALRUS_KEY=hunter2"), "photo.jpg": samples.Photo,
		"z/inner.zip": archiveOf(map[string][]byte{"report.pdf": samples.Report, "zoo.csv": []byte("animal,count\notter,2\nwalrus,7\n")}),
	}
	for n := range 120 { // more than are kept ready
		files[fmt.Sprintf("notes/%03d.txt", n)] = fmt.Appendf(nil, "Note %d is about nothing.\n", n)
	}
	files["notes/119.txt"] = []byte("The walrus’s tusks were measured.\n")
	user := target(servetest.Start(t, servetest.Options{})).NewUser(t)
	id := user.Upload("all.zip", archiveOf(files)).ID
	req := e2e.Request(id)

	gaps := []string{`Not searched: 1 file in "all.zip"`, `pictures or sound in "photo.jpg"`}
	got := wantRead(t, user, withRead(req, id, map[string]any{"search": "walruses"}), append(gaps,
		"member=\"notes/119.txt\" lines=\"1\">\nThe walrus’s tusks", "member=\"z/inner.zip/zoo.csv\" lines=\"3\">\n1 (header): animal,count\n> 3: walrus,7")...)
	got += wantRead(t, user, withRead(req, id, map[string]any{"find": "WALRUS'S"}), append(gaps, "Member \"notes/119.txt\":\n\n> 1: The walrus’s")...)
	if strings.Contains(got, "hunter2") || strings.Contains(got, "No match") {
		t.Errorf("the model gets %s", got)
	}
	wantRead(t, user, withRead(req, id, map[string]any{"member": "z/inner.zip", "search": "fog"}), `member="z/inner.zip/report.pdf" pages="1"`)
	wantRead(t, user, withRead(req, id, map[string]any{"member": "z/inner.zip/zoo.csv", "lines": "3"}), "repeats the table's header", "animal,count\nwalrus,7")
	wantRead(t, user, withRead(req, id, map[string]any{"outline": true}), "notes/\n 000.txt")
}

func TestASearchOfAllFilesKeepsTheirWordsApart(t *testing.T) {
	dir := t.TempDir()
	user := target(servetest.Start(t, servetest.Options{Dir: dir})).NewUser(t)
	diary, notes := user.Upload("diary.txt", []byte("The fog hid the zeppelin.\n")).ID, user.Upload("notes.md", samples.Notes).ID
	req := withRead(e2e.Request(diary, notes), wire.AllFiles, map[string]any{"search": "what did the fog hide?"})
	if first := user.Expand(req); !reflect.DeepEqual(user.Expand(req), first) {
		t.Error("the parts changed once the search was stored")
	}
	wantRead(t, user, req, "zeppelin", "fog signal")
	for _, path := range storedObjects(t, dir) {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte("zeppelin")) && !strings.Contains(path, diary) {
			t.Errorf("%s holds another file's words", path)
		}
	}
	user.Call("DELETE", "/v1/attachments/"+diary, nil).Want(http.StatusNoContent)
	if got := wantRead(t, user, req, "fog signal", "Not searched: an earlier file"); strings.Contains(got, "zeppelin") {
		t.Errorf("a deleted file is served: %s", got)
	}
}

func TestALongDocumentHasAnOutline(t *testing.T) {
	var book bytes.Buffer
	for n := range 40 {
		fmt.Fprintf(&book, "# Chapter %d\n\n%s\n", n+1, strings.Repeat("The tide came in, and then it went out again.\n", 200))
	}
	user := target(servetest.Start(t, servetest.Options{})).NewUser(t)
	id := user.Upload("book.md", book.Bytes()).ID
	req := e2e.Request(id)
	req.ReadTool = true
	wantRead(t, user, req, "Cut here", "Chapter 1 (line 1)\n", "Chapter 33 (line 6497)")
	wantRead(t, user, withRead(req, id, map[string]any{"outline": true, "lines": "7700-"}), "Outline:\nChapter 39 (line 7715)\nChapter 40 (line 7918)\n")

	req.ReadTool, req.Model = false, "gemini/gemini-2.5-flash"
	if item := user.Expand(req).Items[0]; item.Reason != "" || !strings.Contains(e2e.Open(t, item).Text, book.String()) {
		t.Errorf("with room for all of it, it goes as %+v", item.Delivery)
	}
}

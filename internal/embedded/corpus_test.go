package embedded_test

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/attache/attache/internal/e2e"
	"github.com/attache/attache/internal/servetest"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

// TestCorpus takes every file through the whole service, under a name that
// tells nothing of its type.
func TestCorpus(t *testing.T) {
	corpus := os.Getenv("ATTACHE_CORPUS")
	if corpus == "" {
		t.Skip("ATTACHE_CORPUS names no folder")
	}
	table, err := os.ReadFile(filepath.Join(corpus, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	service := target(servetest.Start(t, servetest.Options{}))
	for _, row := range strings.Split(strings.TrimRight(string(table), "\n"), "\n")[1:] {
		want := strings.Split(row, "\t") // file, outcome, kind, width, height, pages
		t.Run(want[0], func(t *testing.T) {
			data, err := os.ReadFile(filepath.Join(corpus, want[0]))
			if err != nil {
				t.Fatal(err)
			}
			user := service.NewUser(t)
			record := user.Send(wire.CreateRequest{Name: "file"}, data)
			if record.Status == wire.Rejected {
				if want[1] != "ready-or-refused" && want[1] != string(record.Error.Code) {
					t.Errorf("refused with %+v, want %s", record.Error, want[1])
				}
				return
			}
			got := []string{"ready", string(record.Kind), fmt.Sprint(record.Width), fmt.Sprint(record.Height), fmt.Sprint(record.Pages)}
			for i, value := range want[1:] {
				if value = strings.TrimSuffix(value, "-or-refused"); value != "" && value != got[i] {
					t.Fatalf("got %v, want %v", got, want[1:])
				}
			}
			checkDelivery(t, user, record)
		})
	}
}

func checkDelivery(t *testing.T, user e2e.Caller, record wire.Attachment) {
	req := e2e.Request(record.ID)
	item := user.Expand(req).Items[0]
	if item.As == wire.AsNote && record.Kind != media.KindOther {
		t.Errorf("Claude gets only a note: %s", item.Reason)
	}
	if record.Kind == media.KindImage {
		picture, _, err := image.Decode(bytes.NewReader(e2e.Open(t, item).Media[0]))
		if err != nil || max(picture.Bounds().Dx(), picture.Bounds().Dy()) != min(max(record.Width, record.Height), 1568) {
			t.Errorf("the model copy is unreadable, or has the wrong size (error: %v)", err)
		}
	}
	if record.Kind == media.KindPDF && record.Pages > len(record.PagesWithoutText) {
		req.Model = "ollama/llama3.1"
		item = user.Expand(req).Items[0]
		if !slices.Contains([]wire.As{wire.AsText, wire.AsPreview}, item.As) || !strings.Contains(e2e.Open(t, item).Text, "--- Page 1 ---") {
			t.Errorf("Ollama gets it as %s: %s", item.As, item.Reason)
		}
	}
}

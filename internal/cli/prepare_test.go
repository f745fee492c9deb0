package cli_test

import (
	"bytes"
	"encoding/json"
	"image/jpeg"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/attache/attache/internal/servetest"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
	"github.com/attache/attache/samples"
)

func TestPrepareGivesALineForEachFile(t *testing.T) {
	dir := t.TempDir()
	empty := filepath.Join(dir, "empty.png")
	if err := os.WriteFile(empty, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := servetest.Command(t, []string{"ATTACHE_MAX_DIMENSION=800"},
		"prepare", "--out", dir, "../../samples/photo.jpg", empty, "../../samples/report.pdf", "../../samples/notes.md")
	output, _ := cmd.Output()

	var files [4]struct {
		wire.Attachment
		Sidecars struct{ Model, Text string }
	}
	lines := json.NewDecoder(bytes.NewReader(output))
	for i := range files {
		if err := lines.Decode(&files[i]); err != nil {
			t.Fatalf("line %d: %v\n%s", i+1, err, output)
		}
	}
	read := func(path string) []byte {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	photo, refused, report, notes := files[0], files[1], files[2], files[3]
	if size, err := jpeg.DecodeConfig(bytes.NewReader(read(photo.Sidecars.Model))); err != nil || size.Width != 800 || photo.Width != 2400 {
		t.Errorf("a photo %d wide has a copy %d wide (error: %v)", photo.Width, size.Width, err)
	}
	if refused.Error == nil || refused.Error.Code != media.EmptyFile || cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("an empty file gives %+v, and status %d", refused.Error, cmd.ProcessState.ExitCode())
	}
	if text := string(read(report.Sidecars.Text)); report.Pages != 2 || !strings.Contains(text, "--- Page 2 ---") {
		t.Errorf("the report has %d pages, and the text %q", report.Pages, text)
	}
	if !bytes.Equal(read(notes.Sidecars.Text), samples.Notes) || notes.MIME != "text/markdown" {
		t.Errorf("the notes were changed, or are %s", notes.MIME)
	}
}

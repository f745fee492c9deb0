package embedded_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/attache/attache/internal/e2e"
	"github.com/attache/attache/internal/servetest"
	"github.com/attache/attache/pkg/wire"
	"github.com/attache/attache/samples"
)

// TestReadmeFlow runs the README's curl lines as they stand, from the root of
// the checkout.
func TestReadmeFlow(t *testing.T) {
	for _, program := range []string{"curl", "jq"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("needs %s", program)
		}
	}
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	lines := regexp.MustCompile("(?s)```sh\n([^`]*curl [^`]*)```").FindSubmatch(readme)
	if lines == nil {
		t.Fatal("the README has no curl lines")
	}
	server := servetest.Start(t, servetest.Options{})
	shell := exec.Command("sh", "-eu", "-c", string(lines[1]))
	shell.Dir, shell.Stderr = "../..", t.Output()
	shell.Env = append(os.Environ(), "ATTACHE_URL="+server.URL, "ATTACHE_API_KEY="+server.APIKey)
	output, err := shell.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	summary, rest, _ := strings.Cut(string(output), "\n")
	var item wire.Item
	if err := json.Unmarshal([]byte(rest), &item); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if !strings.HasPrefix(summary, "report.pdf, 2 pages") || !bytes.Equal(bytes.Join(e2e.Open(t, item).Media, nil), samples.Report) {
		t.Errorf("the lines printed:\n%s", output)
	}
}

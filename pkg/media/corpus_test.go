package media_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCorpusKinds(t *testing.T) {
	dir := os.Getenv("ATTACHE_CORPUS")
	if dir == "" {
		t.Skip("ATTACHE_CORPUS is not set")
	}
	table, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		name, want := fields[0], fields[2]
		if want == "" { // a locked file, which its folder's preparer refuses
			want = filepath.Dir(name)
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		if got := detect(t, string(data)); string(got.Kind) != want {
			t.Errorf("%s is %s (%s), want %s", name, got.Kind, got.MIME, want)
		}
	}
}

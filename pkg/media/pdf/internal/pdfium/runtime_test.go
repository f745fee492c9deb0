package pdfium

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCache(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	if err := Warm(dir); err != nil {
		t.Fatal(err)
	}
	entries, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	if len(entries) != 1 {
		t.Fatalf("the cache holds %v, want one entry", entries)
	}
	stat := func() os.FileInfo {
		info, err := os.Stat(entries[0])
		if err != nil {
			t.Fatal(err)
		}
		return info
	}
	mustStart := func(cache string) {
		pool, err := startFrom(dir)
		if err != nil {
			t.Fatalf("from %s cache: %v", cache, err)
		}
		pool.Close()
	}

	warmed := stat()
	mustStart("a warm")
	if all, _ := filepath.Glob(filepath.Join(dir, "*", "*")); len(all) != 1 || !os.SameFile(warmed, stat()) {
		t.Errorf("a start compiled again, and left %v", all)
	}

	if err := os.Truncate(entries[0], 1000); err != nil {
		t.Fatal(err)
	}
	mustStart("a damaged")
	if err := Warm(dir); err != nil || stat().Size() < warmed.Size()/2 {
		t.Errorf("Warm left %d bytes of a damaged entry, with error %v", stat().Size(), err)
	}
}

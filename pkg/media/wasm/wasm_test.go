package wasm

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/tetratelabs/wazero"
)

// answer is a module whose one function returns 42.
const answer = "\x00asm\x01\x00\x00\x00" + "\x01\x05\x01\x60\x00\x01\x7f" + "\x03\x02\x01\x00" +
	"\x07\x05\x01\x01f\x00\x00" + "\x0a\x06\x01\x04\x00\x41\x2a\x0b"

func run(ctx context.Context, config wazero.RuntimeConfig) ([]uint64, error) {
	r := wazero.NewRuntimeWithConfig(ctx, config)
	defer r.Close(ctx)
	module, err := r.Instantiate(ctx, []byte(answer))
	if err != nil {
		return nil, err
	}
	return module.ExportedFunction("f").Call(ctx)
}

func precompile(ctx context.Context, config wazero.RuntimeConfig) error {
	_, err := run(ctx, config)
	return err
}

func TestCache(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	if err := Warm(dir, precompile); err != nil {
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
		UseCache(dir)
		if got, err := Load(run); err != nil || got[0] != 42 {
			t.Fatalf("from %s cache: %v, %v", cache, got, err)
		}
	}

	warmed := stat()
	mustStart("a warm")
	if all, _ := filepath.Glob(filepath.Join(dir, "*", "*")); len(all) != 1 || !os.SameFile(warmed, stat()) {
		t.Errorf("a start compiled again, and left %v", all)
	}

	if err := os.Truncate(entries[0], warmed.Size()/2); err != nil {
		t.Fatal(err)
	}
	mustStart("a damaged")
	if err := Warm(dir, precompile); err != nil || stat().Size() != warmed.Size() {
		t.Errorf("Warm left %d bytes of a damaged entry, with error %v", stat().Size(), err)
	}

	dir = filepath.Join(entries[0], "below a file")
	mustStart("an impossible")
}

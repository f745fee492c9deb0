// Package wasm keeps the decoders that are WebAssembly compiled to machine code
// on disk, so that a process need not compile them for its first file.
package wasm

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
)

var cacheDir string

// UseCache names the directory that Load reads and fills. Call it once, before
// any file is prepared. A cache that is missing, damaged, read-only or made for
// another processor costs a few seconds, once a process, and is never an error.
func UseCache(dir string) { cacheDir = dir }

// Load calls compile with a configuration that uses the cache, if it can.
// wazero keys an entry by its own version, GOOS, GOARCH, the module and a few
// CPU features (SSE4.1, BMI1 and ABM, or Arm's atomics), and fails on a miss
// that it cannot store.
func Load[T any](compile func(context.Context, wazero.RuntimeConfig) (T, error)) (T, error) {
	ctx, config := onEveryCore(), wazero.NewRuntimeConfig()
	if cacheDir == "" {
		return compile(ctx, config)
	}
	if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
		// What the first try compiled but could not store, the second finds in memory.
		for range 2 {
			if compiled, err := compile(ctx, config.WithCompilationCache(cache)); err == nil {
				return compiled, nil
			}
		}
	}
	return compile(ctx, config)
}

// Precompiler compiles what a package would Load, and discards it.
type Precompiler func(context.Context, wazero.RuntimeConfig) error

// Warm compiles into dir whatever is not there yet. The result serves machines
// with the same operating system, architecture and basic instruction set. It is
// machine code: keep dir from other users.
func Warm(dir string, all ...Precompiler) error {
	err := store(dir, all)
	if err != nil {
		// wazero never replaces an entry that is damaged.
		entries, _ := fs.Glob(os.DirFS(dir), "wazero-*/*")
		for _, entry := range entries {
			_ = os.Remove(filepath.Join(dir, entry))
		}
		err = store(dir, all)
	}
	if err != nil {
		return fmt.Errorf("compile WebAssembly into %s: %w", dir, err)
	}
	return nil
}

func store(dir string, all []Precompiler) error {
	for _, precompile := range all {
		// An engine keeps the features of its first user, so each gets its own.
		cache, err := wazero.NewCompilationCacheWithDir(dir)
		if err != nil {
			return err
		}
		err = precompile(onEveryCore(), wazero.NewRuntimeConfig().WithCompilationCache(cache))
		_ = cache.Close(context.Background()) // It holds nothing but memory.
		if err != nil {
			return err
		}
	}
	return nil
}

func onEveryCore() context.Context {
	return experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
}

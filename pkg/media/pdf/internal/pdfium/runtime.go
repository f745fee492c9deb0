// Package pdfium runs PDFium, Chrome's PDF engine, as WebAssembly. It sees no
// file system, and each document gets memory of its own, which goes with it.
package pdfium

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	engine "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// maxMemory bounds one document's memory, in WebAssembly's 64 KiB pages.
const maxMemory = 512 << 20 >> 16

var cacheDir string

// UseCache names the directory that holds PDFium compiled to machine code.
func UseCache(dir string) { cacheDir = dir }

// Warm compiles PDFium into a cache directory, unless it is there already.
func Warm(dir string) error {
	err := store(dir)
	if err != nil {
		// wazero never replaces an entry that is damaged.
		entries, _ := fs.Glob(os.DirFS(dir), "wazero-*/*")
		for _, entry := range entries {
			_ = os.Remove(filepath.Join(dir, entry))
		}
		err = store(dir)
	}
	if err != nil {
		return fmt.Errorf("compile PDFium into %s: %w", dir, err)
	}
	return nil
}

func store(dir string) error {
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return err
	}
	defer cache.Close(context.Background())
	pool, err := start(wazero.NewRuntimeConfig().WithCompilationCache(cache))
	if err != nil {
		return err
	}
	return pool.Close()
}

// shared compiles PDFium once a process.
var shared = sync.OnceValues(func() (engine.Pool, error) { return startFrom(cacheDir) })

// startFrom uses a cache if it can. wazero keys an entry by its own version,
// GOOS, GOARCH, the module and a few CPU features (SSE4.1, BMI1 and ABM, or
// Arm's atomics), and fails on a miss that it cannot store.
func startFrom(dir string) (engine.Pool, error) {
	config := wazero.NewRuntimeConfig()
	if dir == "" {
		return start(config)
	}
	if cache, err := wazero.NewCompilationCacheWithDir(dir); err == nil {
		// What the first try compiled but could not store, the second finds in memory.
		for range 2 {
			if pool, err := start(config.WithCompilationCache(cache)); err == nil {
				return pool, nil
			}
		}
	}
	return start(config)
}

func start(config wazero.RuntimeConfig) (engine.Pool, error) {
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal: -1, // no limit
		FSConfig: wazero.NewFSConfig(),
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: config.
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(maxMemory),
	})
}

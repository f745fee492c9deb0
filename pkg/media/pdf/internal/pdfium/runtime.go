// Package pdfium runs PDFium, Chrome's PDF engine, as WebAssembly. It sees no
// file system, and each document gets memory of its own, which goes with it.
package pdfium

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"sync"

	engine "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// MaxOpen is how many documents can be open at once.
const MaxOpen = 2

// maxMemory bounds one document's memory, in WebAssembly's 64 KiB pages.
const maxMemory = 512 << 20 >> 16

var cacheDir string

// UseCache names the directory that holds PDFium compiled to machine code.
func UseCache(dir string) { cacheDir = dir }

// Warm compiles PDFium into a cache directory, unless it is there already.
func Warm(dir string) error {
	pool, err := startCached(dir)
	if err != nil {
		return fmt.Errorf("compile PDFium into %s: %w", dir, err)
	}
	return pool.Close()
}

// shared compiles PDFium once a process. The cache is only ever a short cut:
// wazero fails on an entry that is damaged, and on a miss that it cannot store.
var shared = sync.OnceValues(func() (engine.Pool, error) {
	if cacheDir != "" {
		if pool, err := startCached(cacheDir); err == nil {
			return pool, nil
		}
	}
	return start(wazero.NewRuntimeConfig())
})

func startCached(dir string) (engine.Pool, error) {
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return nil, err
	}
	return start(wazero.NewRuntimeConfig().WithCompilationCache(cache))
}

func start(config wazero.RuntimeConfig) (engine.Pool, error) {
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal: MaxOpen,
		FSConfig: wazero.NewFSConfig(),
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: config.
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(maxMemory),
	})
}

// Package pdfium runs PDFium, Chrome's PDF engine, as WebAssembly. It sees no
// file system, and each document gets memory of its own, which goes with it.
package pdfium

import (
	"context"
	"io"
	"sync"

	engine "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/attache/attache/pkg/media/wasm"
)

// maxMemory bounds one document's memory, in WebAssembly's 64 KiB pages.
const maxMemory = 512 << 20 >> 16

// Precompile is a wasm.Precompiler.
func Precompile(ctx context.Context, config wazero.RuntimeConfig) error {
	pool, err := start(ctx, config)
	if err != nil {
		return err
	}
	return pool.Close()
}

// shared compiles PDFium once a process.
var shared = sync.OnceValues(func() (engine.Pool, error) { return wasm.Load(start) })

func start(ctx context.Context, config wazero.RuntimeConfig) (engine.Pool, error) {
	return webassembly.Init(webassembly.Config{
		Context:  ctx,
		MaxTotal: -1, // no limit
		FSConfig: wazero.NewFSConfig(),
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: config.
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(maxMemory),
	})
}

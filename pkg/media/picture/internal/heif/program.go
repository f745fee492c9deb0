package heif

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"runtime"
	"sync"
	_ "unsafe" // for go:linkname

	_ "github.com/gen2brain/avif" // for go:linkname
	_ "github.com/gen2brain/heic" // for go:linkname
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// These are libheif with libde265, and libavif with libaom, as the gen2brain
// modules build them for WebAssembly. They are run from here because the
// modules' own Go wrappers give wrong pixels: they return memory that is
// already freed, misread narrow and 10-bit HEIC, and report a failed AVIF frame
// as a success. Without the nodynamic tag, which `go install` cannot ask for,
// they also prefer whichever libheif or libavif the machine has.
var (
	//go:linkname libheif github.com/gen2brain/heic.heifWasm
	libheif []byte
	//go:linkname libavif github.com/gen2brain/avif.decodeWasm
	libavif []byte
)

// Compiling takes a few tenths of a second, which only these formats should pay.
var (
	hevcProgram = sync.OnceValues(func() (program, error) { return compile(libheif) })
	av1Program  = sync.OnceValues(func() (program, error) { return compile(libavif) })
)

func programFor(kind string) (program, error) {
	if kind == kindAV1 {
		return av1Program()
	}
	return hevcProgram()
}

// program is a compiled library, which exports malloc, free and decode.
type program struct {
	runtime wazero.Runtime
	code    wazero.CompiledModule
}

func compile(gzipped []byte) (program, error) {
	r, err := gzip.NewReader(bytes.NewReader(gzipped))
	if err != nil {
		return program{}, err
	}
	wasm, err := io.ReadAll(r)
	if err != nil {
		return program{}, err
	}
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	p := program{runtime: wazero.NewRuntime(ctx)}
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, p.runtime); err != nil {
		return program{}, err
	}
	p.code, err = p.runtime.CompileModule(ctx, wasm)
	return p, err
}

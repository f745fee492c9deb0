// Package decoder decodes the video formats that HEIC, AVIF and WebP keep their
// pixels in. The work is done by C libraries that run as WebAssembly, with no
// access to files; see lib/README.md.
package decoder

import (
	"bytes"
	"compress/gzip"
	"context"
	_ "embed"
	"fmt"
	"io"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/attache/attache/pkg/media/picture/internal/refuse"
	"github.com/attache/attache/pkg/media/wasm"
)

// Codec is a format of compressed pixels.
type Codec int

// The codecs of HEIC, AVIF and lossy WebP.
const (
	HEVC Codec = iota
	AV1
	VP8
)

// library is gzipped WebAssembly.
type library []byte

var (
	//go:embed lib/hevc.wasm.gz
	ffmpeg library
	//go:embed lib/av1.wasm.gz
	dav1d library
	//go:embed lib/vp8.wasm.gz
	libwebp library
)

// A library is loaded by the first image that needs it.
var programs = [...]func() (program, error){
	HEVC: sync.OnceValues(func() (program, error) { return wasm.Load(ffmpeg.compile) }),
	AV1:  sync.OnceValues(func() (program, error) { return wasm.Load(dav1d.compile) }),
	VP8:  sync.OnceValues(func() (program, error) { return wasm.Load(libwebp.compile) }),
}

// Precompile is a wasm.Precompiler.
func Precompile(ctx context.Context, config wazero.RuntimeConfig) error {
	for _, l := range []library{ffmpeg, dav1d, libwebp} {
		p, err := l.compile(ctx, config)
		if err != nil {
			return err
		}
		if err := p.runtime.Close(ctx); err != nil {
			return err
		}
	}
	return nil
}

func notStarted(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", refuse.ErrNoDecoder, err)
}

// program is a compiled library, which exports malloc, free and decode.
type program struct {
	runtime wazero.Runtime
	code    wazero.CompiledModule
}

func (l library) compile(ctx context.Context, config wazero.RuntimeConfig) (program, error) {
	r, err := gzip.NewReader(bytes.NewReader(l))
	if err != nil {
		return program{}, err
	}
	binary, err := io.ReadAll(r)
	if err != nil {
		return program{}, err
	}
	p := program{runtime: wazero.NewRuntimeWithConfig(ctx, config)}
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, p.runtime); err != nil {
		return program{}, err
	}
	p.code, err = p.runtime.CompileModule(ctx, binary)
	return p, err
}

package heif

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	_ "unsafe" // for go:linkname

	_ "github.com/gen2brain/avif" // for go:linkname
	_ "github.com/gen2brain/heic" // for go:linkname
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/attache/attache/pkg/media"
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

// machine runs a program on one tile after another, with no access to files.
// Its zero value is ready to use.
type machine struct {
	program program
	module  api.Module
}

// job is where a call's arguments are in the machine's memory.
type job struct {
	file, fileSize, results, pixels uint64
}

// resultsSize is room for the numbers that decode writes besides the pixels.
const resultsSize = 32

var errRejected = errors.New("its compressed data is invalid")

// run calls decode on a file, with the arguments that args makes. It returns
// the results, which are all ones unless written, and the pixels. Both are
// valid until the next run.
func (m *machine) run(p program, file []byte, pixelsSize int, args func(job) []uint64) (results, pixels []byte, err error) {
	if err := m.load(p); err != nil {
		return nil, nil, err
	}
	size := uint64(resultsSize + pixelsSize + len(file))
	start, err := m.reserve(size)
	if err != nil {
		return nil, nil, err
	}
	j := job{results: start, pixels: start + resultsSize, file: start + size - uint64(len(file)), fileSize: uint64(len(file))}
	memory := m.module.Memory()
	memory.Write(uint32(j.results), bytes.Repeat([]byte{0xff}, resultsSize))
	memory.Write(uint32(j.file), file)
	if m.call("decode", args(j)...) == 0 {
		return nil, nil, errRejected
	}
	out, _ := memory.Read(uint32(start), uint32(resultsSize+pixelsSize))
	return out[:resultsSize], out[resultsSize:], nil
}

// load starts an instance, unless one is running. Memory is never freed, and
// libheif leaks each image besides, so an instance is replaced as it grows.
func (m *machine) load(p program) (err error) {
	const keepBelow = 32 << 20
	if m.module != nil && m.program == p && m.module.Memory().Size() < keepBelow {
		return nil
	}
	m.close()
	m.program = p
	if m.module, err = p.runtime.InstantiateModule(context.Background(), p.code, wazero.NewModuleConfig().WithName("")); err != nil {
		return fmt.Errorf("starting the decoder: %w", err)
	}
	return nil
}

// reserve allocates size bytes. It first grows the memory to what the whole
// job is likely to need, since each growth copies all of it.
func (m *machine) reserve(size uint64) (uint64, error) {
	const addressSpace = 1 << 31
	if likely := 3 * size; likely < addressSpace {
		m.call("free", m.call("malloc", likely))
		if start := m.call("malloc", size); start != 0 {
			return start, nil
		}
	}
	return 0, media.Refuse(media.TooManyPixels, "the image has too many pixels to decode in one piece")
}

// call returns zero, as the C functions do on failure, if the program traps.
func (m *machine) call(name string, args ...uint64) uint64 {
	results, err := m.module.ExportedFunction(name).Call(context.Background(), args...)
	if err != nil || len(results) == 0 {
		return 0
	}
	return uint64(api.DecodeU32(results[0]))
}

func (m *machine) close() {
	if m.module != nil {
		_ = m.module.Close(context.Background()) // It holds nothing but memory.
		m.module = nil
	}
}

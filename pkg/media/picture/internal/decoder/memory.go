package decoder

import "github.com/tetratelabs/wazero/experimental"

// maxMemory is for all of an image's machines together. With the canvas of the
// largest image, the total stays below 2 GB.
const maxMemory = 1400 << 20

// memory is the WebAssembly memory of a machine. wazero would keep it on Go's
// heap, where it is copied many times as it grows and lingers afterwards.
type memory struct {
	bytes     []byte
	exhausted bool
}

func (m *memory) Allocate(_, _ uint64) experimental.LinearMemory { return m }

func (m *memory) Reallocate(size uint64) []byte {
	if m.exhausted = m.exhausted || size > maxMemory || m.grow(int(size)) != nil; m.exhausted {
		return nil
	}
	return m.bytes
}

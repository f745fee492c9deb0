// Package spare keeps large buffers for the next image. Fresh memory costs a
// page fault for every 4 KiB, which would be a fifth of a screenshot's time.
package spare

import (
	"slices"
	"sync"
)

// mostBytes and mostBuffers are enough for one photo or screenshot.
const (
	mostBytes   = 16 << 20
	mostBuffers = 32
)

// kept is no sync.Pool, which would hold a set of buffers for each core.
var kept struct {
	sync.Mutex
	// buffers has the oldest first.
	buffers [][]byte
	bytes   int
}

// Empty returns a buffer to append to, with at least the given capacity.
func Empty(capacity int) []byte {
	if b := take(capacity); b != nil {
		return b[:0]
	}
	return make([]byte, 0, capacity)
}

// Zeros returns n zeros, so that nothing of an earlier image can show.
func Zeros(n int) []byte {
	if b := take(n); b != nil {
		clear(b)
		return b
	}
	return make([]byte, n)
}

// take returns the smallest buffer that fits, unless it is over twice the size.
func take(n int) []byte {
	kept.Lock()
	defer kept.Unlock()
	best, bestSize := -1, 2*n
	for i, b := range kept.buffers {
		if n <= cap(b) && cap(b) <= bestSize {
			best, bestSize = i, cap(b)
		}
	}
	if best < 0 {
		return nil
	}
	return remove(best)[:n]
}

func remove(i int) []byte {
	b := kept.buffers[i]
	kept.buffers, kept.bytes = slices.Delete(kept.buffers, i, i+1), kept.bytes-cap(b)
	return b
}

// Release gives up buffers that nothing refers to any more. A buffer that is
// never released is collected as usual.
func Release(buffers ...[]byte) {
	kept.Lock()
	defer kept.Unlock()
	for _, b := range buffers {
		if cap(b) <= mostBytes {
			kept.buffers, kept.bytes = append(kept.buffers, b), kept.bytes+cap(b)
		}
	}
	for kept.bytes > mostBytes || len(kept.buffers) > mostBuffers {
		remove(0)
	}
}

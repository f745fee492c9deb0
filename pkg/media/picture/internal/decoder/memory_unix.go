//go:build unix

package decoder

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// grow reserves addresses for the largest size, and commits only what is used.
func (m *memory) grow(size int) error {
	if m.bytes == nil {
		reserved, err := unix.Mmap(-1, 0, maxMemory, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
		if err != nil {
			return err
		}
		if runtime.GOOS == "linux" {
			const useHugePages = 14 // MADV_HUGEPAGE, which saves most of the page faults of a large picture
			_ = unix.Madvise(reserved, useHugePages)
		}
		m.bytes = reserved[:0]
	}
	if err := unix.Mprotect(m.bytes[len(m.bytes):size], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		return err
	}
	m.bytes = m.bytes[:size]
	return nil
}

func (m *memory) Free() {
	if m.bytes != nil {
		_ = unix.Munmap(m.bytes[:maxMemory]) // It fails only for what was not mapped.
		m.bytes = nil
	}
}

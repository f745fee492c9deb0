//go:build !unix

package decoder

func (m *memory) grow(size int) error {
	m.bytes = append(m.bytes, make([]byte, size-len(m.bytes))...)
	return nil
}

func (m *memory) Free() { m.bytes = nil }

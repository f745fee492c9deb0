// Package adler computes the checksum of a zlib stream. With hash/adler32,
// which has no vector code, it costs as much as inflating a screenshot does.
package adler

// Checksum is the Adler-32 checksum of the bytes added so far.
type Checksum uint32

// Empty is the checksum of no bytes.
const Empty Checksum = 1

const (
	modulus = 65521
	// group is the number of bytes that the kernel takes at a time.
	group = 32
	// longest is the most bytes whose weighted sum fits in 32 bits.
	longest = 173 * group
)

// Add returns the checksum with data appended.
func (c Checksum) Add(data []byte) Checksum {
	for len(data) >= group {
		n := min(len(data)/group*group, longest)
		c, data = c.extend(data[:n], sums), data[n:]
	}
	return c.extend(data, sumsGo)
}

func (c Checksum) extend(data []byte, sums func([]byte) (plain, weighted uint32)) Checksum {
	plain, weighted := sums(data)
	low, high := uint64(c&0xffff), uint64(c>>16)
	high += low*uint64(len(data)) + uint64(weighted)
	low += uint64(plain)
	return Checksum(high%modulus<<16 | low%modulus)
}

var sums = sumsGo

// sumsGo adds up the bytes, and the bytes each times its distance from the end.
func sumsGo(data []byte) (plain, weighted uint32) {
	for _, b := range data {
		plain += uint32(b)
		weighted += plain
	}
	return plain, weighted
}

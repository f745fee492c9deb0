package jpegenc

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/attache/attache/pkg/media/picture/internal/dct"
	"github.com/attache/attache/pkg/media/picture/internal/huffman"
)

// bitWriter collects bits, most significant first.
type bitWriter struct {
	buf []byte
	bitState
}

// bitState is small enough to live in registers while a block is written.
type bitState struct {
	// pending ends with count bits, fewer than 8, that belong at buf[at].
	pending   uint64
	count, at uint
}

// newBitWriter makes room for a number of blocks between drains.
func newBitWriter(blocks int) *bitWriter {
	const longestBlock = 64 * 4
	return &bitWriter{buf: make([]byte, blocks*longestBlock+8)}
}

// put stores all 8 bytes every time, which costs less than asking whether to.
func (s bitState) put(buf []byte, value uint64, n uint) bitState {
	pending, count := s.pending<<(n&63)|value, s.count+n
	binary.BigEndian.PutUint64(buf[s.at:s.at+8], pending<<(-count&63))
	return bitState{pending, count & 7, s.at + count>>3}
}

// pad fills the last byte with ones.
func (w *bitWriter) pad() {
	n := -w.count & 7
	w.bitState = w.put(w.buf, 1<<n-1, n)
}

// drain moves the whole bytes to file. A zero follows each 0xff, so that it is
// not taken for a marker.
func (w *bitWriter) drain(file []byte) []byte {
	data := w.buf[:w.at]
	w.at = 0
	for {
		n := bytes.IndexByte(data, 0xff)
		if n < 0 {
			return append(file, data...)
		}
		file, data = append(append(file, data[:n+1]...), 0), data[n+1:]
	}
}

// code is a symbol's code, shifted to make room for the value that follows it.
type code struct{ bits, length uint32 }

// coder encodes the blocks of one component.
type coder struct {
	dc, ac [256]code
	lastDC int16
	// places holds dct.Place.
	places [64]uint8
}

func newCoder(table int) *coder {
	codes := func(class huffman.Class) (bySymbol [256]code) {
		for symbol, c := range huffman.Standard(class, table).Codes() {
			size := symbol & 15
			bySymbol[symbol] = code{uint32(c.Bits) << size, uint32(c.Length) + uint32(size)}
		}
		return bySymbol
	}
	c := &coder{dc: codes(huffman.DC), ac: codes(huffman.AC)}
	for k := range c.places {
		c.places[k] = dct.Place(k)
	}
	return c
}

var encode = encodeGo

// encodeGo writes blocks, for which newBitWriter has made room.
func encodeGo(c *coder, w *bitWriter, blocks []dct.Block) {
	buf, s := w.buf, w.bitState
	put := func(c code, value uint32) { s = s.put(buf, uint64(c.bits|value), uint(c.length)) }
	for i := range blocks {
		b := &blocks[i]
		size, value := magnitude(b.Coefs[0] - c.lastDC)
		c.lastDC = b.Coefs[0]
		put(c.dc[uint8(size)], value)

		next := 1
		for left := b.Nonzero &^ 1; left != 0; left &= left - 1 {
			k := bits.TrailingZeros64(left)
			run := k - next
			for next = k + 1; run >= 16; run -= 16 {
				put(c.ac[huffman.SixteenZeros], 0)
			}
			size, value := magnitude(b.Coefs[c.places[k&63]&63])
			put(c.ac[uint8(run<<4|size)], value)
		}
		if next < len(b.Coefs) {
			put(c.ac[huffman.EndOfBlock], 0)
		}
	}
	w.bitState = s
}

// magnitude splits a coefficient into its number of bits and those bits, which
// for a negative coefficient are the complement.
func magnitude(coef int16) (size int, value uint32) {
	v, sign := int32(coef), int32(coef>>15)
	size = bits.Len32(uint32((v + sign) ^ sign))
	return size, uint32(v+sign) & (1<<(size&31) - 1)
}

package deflate

import (
	"encoding/binary"
	"iter"
	"slices"
)

// blockTokens is enough to make a block's header cheap, and few enough for its
// codes to suit one part of a picture.
const blockTokens = 16 << 10

// block collects tokens, and writes them with Huffman codes of their own.
type block struct {
	tokens []token
	out    bitWriter
}

func (b *block) flush(final bool) {
	const longestHeader, longestToken = 512, 6
	b.out.buf = slices.Grow(b.out.buf, longestHeader+longestToken*len(b.tokens))
	b.tokens = append(b.tokens, newToken(endOfBlock, nothing, nothing, 0))
	codes := b.chooseCodes()
	b.writeHeader(codes[:symbols], final)
	putTokens(&b.out, b.tokens, codes)
	b.tokens = b.tokens[:0]
}

func (b *block) chooseCodes() *[tableSize]code {
	// Each place in a token has counts of its own. With shared counts, the three
	// equal bytes of a grey pixel would wait for each other.
	var inA, inB, inC, counts [tableSize]uint32
	for _, t := range b.tokens {
		a, b, c, _ := t.parts()
		inA[a]++
		inB[b]++
		inC[c]++
	}
	for symbol := range symbols {
		counts[symbol] = inA[symbol] + inB[symbol] + inC[symbol]
	}
	for length := pixel; length <= maxLength; length++ {
		symbol, _ := splitLength(length)
		counts[symbol] += inB[wholeLengths+length]
	}

	const longest = 15
	var codes [tableSize]code
	assignCodes(codes[:firstDistance], counts[:firstDistance], longest)
	assignCodes(codes[firstDistance:symbols], counts[firstDistance:symbols], longest)
	for length := pixel; length <= maxLength; length++ {
		symbol, extra := splitLength(length)
		c := codes[symbol]
		codes[wholeLengths+length] = code{bits: c.bits | extra.bits<<c.length, length: c.length + extra.length}
	}
	for n := range symbols - firstDistance {
		codes[firstDistance+n].extraBits = distanceBits(n)
	}
	return &codes
}

// writeHeader gives the length of every code, itself in a Huffman code.
func (b *block) writeHeader(codes []code, final bool) {
	const dynamicCodes, longest = 2 << 1, 7
	order := [...]int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	var counts [len(order)]uint32
	var lengthCodes [len(order)]code
	for symbol := range describe(codes) {
		counts[symbol]++
	}
	assignCodes(lengthCodes[:], counts[:], longest)

	kind := uint64(dynamicCodes)
	if final {
		kind++
	}
	b.out.put(kind, 3)
	b.out.put(firstDistance-257, 5)
	b.out.put(symbols-firstDistance-1, 5)
	b.out.put(uint64(len(order)-4), 4)
	for _, length := range order {
		b.out.put(uint64(lengthCodes[length].length), 3)
	}
	for symbol, extra := range describe(codes) {
		b.out.put(uint64(lengthCodes[symbol].bits), lengthCodes[symbol].length)
		b.out.put(uint64(extra.bits), extra.length)
	}
}

// describe yields the symbols of a header, each with the bits that follow it. A
// symbol is one code's length, or stands for a run of codes that are not used.
func describe(codes []code) iter.Seq2[uint8, code] {
	const unusedRun, shortestRun, longestRun, runBits = 18, 11, 138, 7
	return func(yield func(uint8, code) bool) {
		for rest, more := codes, true; more && len(rest) > 0; {
			run := 0
			for run < min(len(rest), longestRun) && rest[run].length == 0 {
				run++
			}
			if run < shortestRun {
				more, rest = yield(rest[0].length, code{}), rest[1:]
			} else {
				more, rest = yield(unusedRun, code{bits: uint32(run - shortestRun), length: runBits}), rest[run:]
			}
		}
	}
}

// bitWriter appends bits, least significant first, within the capacity of buf.
type bitWriter struct {
	buf []byte
	// pending has count bits, fewer than 8, that come after buf.
	pending uint64
	count   uint8
}

func (w *bitWriter) put(value uint64, n uint8) {
	w.pending |= value << w.count
	for w.count += n; w.count >= 8; w.count -= 8 {
		w.buf, w.pending = append(w.buf, byte(w.pending)), w.pending>>8
	}
}

var putTokens = putTokensGo

// putTokensGo stores a whole word for each token, which costs less than asking
// whether to. The buffer has room for them.
func putTokensGo(w *bitWriter, tokens []token, codes *[tableSize]code) {
	buf, at, pending, count := w.buf[:cap(w.buf)], len(w.buf), w.pending, w.count
	for _, t := range tokens {
		first, second, third, extra := t.parts()
		a, b, c := &codes[first], &codes[second], &codes[third]
		value := extra<<(c.length&63) | uint64(c.bits)
		value = value<<(b.length&63) | uint64(b.bits)
		value = value<<(a.length&63) | uint64(a.bits)
		pending |= value << (count & 63)
		count += a.length + b.length + c.length + c.extraBits
		binary.LittleEndian.PutUint64(buf[at:at+word], pending)
		at, pending, count = at+int(count>>3), pending>>(count&56), count&7
	}
	*w = bitWriter{buf[:at], pending, count}
}

func (w *bitWriter) padded() []byte {
	w.put(0, -w.count&7)
	return w.buf
}

package av

import (
	"bytes"
	"io"
	"slices"
)

// Each read may be a request to S3.
const (
	blockSize = 256 << 10
	maxReads  = 24
)

// file serves many small reads from a few large ones.
type file struct {
	source io.ReaderAt
	size   int64
	blocks []block
	// reads is how many blocks may be read.
	reads int
	// Once the source has failed or the reads are spent, new blocks are empty.
	failure error
	spent   bool
}

type block struct {
	offset int64
	data   []byte
}

// at returns n bytes, up to blockSize, or fewer at the end of the file.
func (f *file) at(offset, n int64) fields {
	if offset < 0 || offset >= f.size || n <= 0 {
		return nil
	}
	n = min(n, blockSize, f.size-offset)
	for _, b := range slices.Backward(f.blocks) {
		if start := offset - b.offset; start >= 0 && start+n <= int64(len(b.data)) {
			return b.data[start : start+n : start+n]
		}
	}
	if f.spent = f.spent || len(f.blocks) == f.reads; f.spent || f.failure != nil {
		return nil
	}
	// A block near the end reaches back, so that it also serves as the tail.
	b := block{offset: max(0, min(offset, f.size-blockSize)), data: make([]byte, min(blockSize, f.size))}
	if _, f.failure = io.ReadFull(io.NewSectionReader(f.source, b.offset, int64(len(b.data))), b.data); f.failure != nil {
		return nil
	}
	f.blocks = append(f.blocks, b)
	return f.at(offset, n)
}

func (f *file) head() fields { return f.at(0, blockSize) }
func (f *file) tail() fields { return f.at(max(0, f.size-blockSize), blockSize) }

// findLast returns the offset of the last marker in the final mebibyte for which accept is true, or -1.
func (f *file) findLast(marker string, accept func(offset int64) bool) int64 {
	const blocks, mostTries = 4, 64
	tries := 0
	for i := range int64(blocks) {
		end := f.size - i*(blockSize-int64(len(marker)))
		start := max(0, end-blockSize)
		for data := f.at(start, end-start); tries < mostTries; tries++ {
			at := bytes.LastIndex(data, []byte(marker))
			if at < 0 {
				break
			}
			if accept(start + int64(at)) {
				return start + int64(at)
			}
			data = data[:at]
		}
	}
	return -1
}

// fields is a header, whose bytes past the end read as zeros.
type fields []byte

func (b fields) from(at int64) fields { return b[min(at, int64(len(b))):] }

func (b fields) first(n int64) fields { return b[:min(n, int64(len(b)))] }

func (b fields) is(at int64, text string) bool { return bytes.HasPrefix(b.from(at), []byte(text)) }

// be reads a big-endian number of n bytes.
func (b fields) be(at, n int64) (v int64) {
	for i := range n {
		v = v<<8 | b.byte(at+i)
	}
	return v
}

// le reads a little-endian number of n bytes.
func (b fields) le(at, n int64) (v int64) {
	for i := range n {
		v |= b.byte(at+i) << (8 * i)
	}
	return v
}

// syncsafe reads ID3's number of four bytes, which have seven bits each.
func (b fields) syncsafe(at int64) int64 {
	return b.byte(at)<<21 + b.byte(at+1)<<14 + b.byte(at+2)<<7 + b.byte(at+3)
}

func (b fields) byte(at int64) int64 {
	if at >= int64(len(b)) {
		return 0
	}
	return int64(b[at])
}

// span is a named part of a file, without its header.
type span struct {
	name       string
	start, end int64
}

func (f *file) whole() span { return span{end: f.size} }

// body returns the start of a span, which is enough for any header.
func (f *file) body(s span) fields { return f.at(s.start, min(s.end-s.start, 4<<10)) }

// ratio is zero if the divisor is.
func ratio(a, b int64) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}

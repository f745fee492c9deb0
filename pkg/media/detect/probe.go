package detect

import (
	"errors"
	"io"
)

// What detection may read. Each read may be a request to S3.
const (
	headBytes  = 64 << 10
	probeBytes = 256 << 10
	maxProbes  = 6
	wholeBytes = 128 << 20
)

var errProbesSpent = errors.New("detection has read all that it may")

// probe serves many small reads from a few large ones.
type probe struct {
	source io.ReaderAt
	size   int64
	spans  []span
	// failure is the source's own error, as opposed to a fault in the file.
	failure error
}

type span struct {
	offset int64
	data   []byte
}

// bytesAt returns up to n bytes: fewer at the end of the file, and none once
// the source has failed or the reads are spent.
func (p *probe) bytesAt(offset, n int64) []byte {
	if offset < 0 || offset >= p.size {
		return nil
	}
	n = min(n, p.size-offset)
	for _, s := range p.spans {
		if start := offset - s.offset; start >= 0 && start+n <= int64(len(s.data)) {
			return s.data[start : start+n]
		}
	}
	if p.failure != nil || len(p.spans) == maxProbes || n > probeBytes {
		return nil
	}
	// Formats keep their index at the end and are read backwards from there,
	// so a read near the end takes in what comes before it.
	start, length := max(0, min(offset, p.size-probeBytes)), int64(probeBytes)
	if len(p.spans) == 0 && p.size > probeBytes {
		start, length = offset, n
	}
	data := make([]byte, min(length, p.size-start))
	if _, err := io.ReadFull(io.NewSectionReader(p.source, start, int64(len(data))), data); err != nil {
		p.failure = err
		return nil
	}
	p.spans = append(p.spans, span{start, data})
	return data[offset-start:][:n]
}

// whole reads all of a file whose type cannot be told from a part. It returns nil
// for a file that is too large for any reader.
func (p *probe) whole() []byte {
	if p.size > wholeBytes || p.failure != nil {
		return nil
	}
	data := make([]byte, p.size)
	_, p.failure = io.ReadFull(io.NewSectionReader(p.source, 0, p.size), data)
	return data
}

// ReadAt implements io.ReaderAt.
func (p *probe) ReadAt(b []byte, offset int64) (int, error) {
	n := copy(b, p.bytesAt(offset, int64(len(b))))
	switch {
	case n == len(b):
		return n, nil
	case offset+int64(n) >= p.size:
		return n, io.EOF
	}
	return n, errProbesSpent
}

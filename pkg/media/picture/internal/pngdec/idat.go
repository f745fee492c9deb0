package pngdec

import (
	"io"

	"github.com/attache/attache/pkg/media/picture/internal/chunk"
)

// idatReader reads the bodies of consecutive IDAT chunks.
type idatReader struct {
	body, chunks []byte
}

func (r *idatReader) Read(p []byte) (int, error) {
	for len(r.body) == 0 {
		c, rest, err := chunk.Next(r.chunks)
		if err != nil || c.Name() != "IDAT" {
			return 0, io.EOF
		}
		r.body, r.chunks = c.Body(), rest
	}
	n := copy(p, r.body)
	r.body = r.body[n:]
	return n, nil
}

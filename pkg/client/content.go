package client

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"

	"github.com/attache/attache/pkg/media"
)

// content is a file to upload: of known size, and readable more than once.
type content struct {
	*io.SectionReader
	sha256 string
	close  func()
}

func openContent(ctx context.Context, r io.Reader) (*content, error) {
	// No service accepts a larger file, so reading further would be wasted.
	largest := media.DefaultLimits().Largest()
	section, ok := rereadable(r)
	if !ok {
		return spool(contextReader{ctx, io.LimitReader(r, largest+1)})
	}
	c := &content{SectionReader: section, close: func() {}}
	if section.Size() > largest {
		return c, nil
	}
	_, sum, err := copyAndHash(io.Discard, contextReader{ctx, section})
	c.sha256 = sum
	return c, err
}

// rereadable returns the rest of r, unless r is a stream.
func rereadable(r io.Reader) (*io.SectionReader, bool) {
	file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return nil, false
	}
	start, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, false // a pipe
	}
	end, err := file.Seek(0, io.SeekEnd)
	if err == nil {
		_, err = file.Seek(start, io.SeekStart) // for the call that resumes a failed upload
	}
	return io.NewSectionReader(file, start, end-start), err == nil
}

func spool(r io.Reader) (*content, error) {
	file, err := os.CreateTemp("", "attache-upload-")
	if err != nil {
		return nil, err
	}
	remove := func() {
		file.Close()
		os.Remove(file.Name())
	}
	size, sum, err := copyAndHash(file, r)
	if err != nil {
		remove()
		return nil, err
	}
	return &content{io.NewSectionReader(file, 0, size), sum, remove}, nil
}

func copyAndHash(w io.Writer, r io.Reader) (size int64, sum string, err error) {
	hash := sha256.New()
	size, err = io.Copy(io.MultiWriter(w, hash), r)
	return size, hex.EncodeToString(hash.Sum(nil)), err
}

type contextReader struct {
	ctx context.Context
	r   io.Reader
}

func (c contextReader) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}

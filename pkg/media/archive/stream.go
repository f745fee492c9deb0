package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/internal/unpack"
)

// stream is a TAR archive or a single file, which may be compressed.
type stream struct {
	data []byte
	mime string
	// files is nil until a file is opened, and passed counts the headers that it has
	// read.
	files  *tar.Reader
	passed int
}

// readStream has to unpack all of a stream, which has no index.
func (x *index) readStream(data []byte, mime string) error {
	s := &stream{data: data, mime: mime}
	content, err := s.unpack()
	if err != nil {
		return err
	}
	// Headers and padding count too, and come to under 2 kB for a file.
	limited := &io.LimitedReader{R: content, N: int64(x.allowance) + 40<<20}
	buffered := bufio.NewReaderSize(limited, 64<<10)
	if head, _ := buffered.Peek(buffered.Size()); mime == "application/x-tar" || isTar(head) {
		err = x.readTar(s, buffered)
	} else {
		err = x.readSingle(s, buffered, content)
	}
	if limited.N == 0 {
		return unpack.TooLarge()
	}
	return err
}

func (s *stream) unpack() (io.Reader, error) {
	r := bytes.NewReader(s.data)
	switch s.mime {
	case "application/x-tar":
		return r, nil
	case "application/gzip":
		unzipped, err := gzip.NewReader(r)
		return gzipped{unzipped}, err
	case "application/x-bzip2":
		return bzip2.NewReader(r), nil
	case "application/x-xz":
		return xz.NewReader(r)
	case "application/zstd":
		// With a concurrency of 1 the decoder starts no goroutine, and need not be closed.
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
	}
	return nil, media.Refuse(media.UnsupportedMedia, "%s is not an archive that can be read", s.mime)
}

// gzipped ignores whatever follows the compressed data, as gzip does. Some
// versions of tar pad their output with zeros.
type gzipped struct{ *gzip.Reader }

func (g gzipped) Read(b []byte) (int, error) {
	n, err := g.Reader.Read(b)
	if errors.Is(err, gzip.ErrHeader) {
		err = io.EOF
	}
	return n, err
}

func isTar(head []byte) bool {
	header, _ := tar.NewReader(bytes.NewReader(head)).Next()
	return header != nil
}

func (x *index) readSingle(s *stream, content, decompressor io.Reader) error {
	size, err := io.Copy(io.Discard, content)
	if err != nil {
		return err
	}
	var name string
	if g, ok := decompressor.(gzipped); ok {
		name = latin1Bytes(g.Name)
	}
	return x.add(entry{name: cmp.Or(name, "content"), open: func() (io.ReadCloser, error) {
		r, err := s.unpack()
		return io.NopCloser(r), err
	}}, uint64(size))
}

// latin1Bytes undoes the library's reading of a name as Latin-1. The format
// says so, but gzip stores the bytes that the name has.
func latin1Bytes(name string) string {
	var raw []byte
	for _, r := range name {
		raw = append(raw, byte(r))
	}
	return string(raw)
}

// readTar keeps the files that come before any damage.
func (x *index) readTar(s *stream, content io.Reader) error {
	files := tar.NewReader(content)
	for n := 0; ; n++ {
		header, err := files.Next()
		if header == nil {
			return x.endTar(err, content)
		}
		e := entry{name: header.Name, block: 1, open: func() (io.ReadCloser, error) { return s.openFile(n) }}
		switch header.Typeflag {
		case tar.TypeSymlink, tar.TypeLink:
			e.link = header.Linkname
		case tar.TypeReg, tar.TypeGNUSparse, tar.TypeCont:
		default:
			continue
		}
		if err := x.add(e, uint64(header.Size)); err != nil {
			return err
		}
	}
}

func (x *index) endTar(err error, rest io.Reader) error {
	if errors.Is(err, io.EOF) {
		// The checksum of a compressed stream comes after the last file.
		_, err = io.Copy(io.Discard, rest)
	}
	if err == nil || x.entries == nil {
		return err
	}
	x.warn(media.WarnTextIncomplete, "The archive is damaged or cut short, so files may be missing from its listing, or be wrong.")
	return nil
}

// openFile reads on to header n. It starts from the beginning only if it has
// passed that header.
func (s *stream) openFile(n int) (io.ReadCloser, error) {
	if s.files == nil || n < s.passed {
		content, err := s.unpack()
		if err != nil {
			return nil, err
		}
		s.files, s.passed = tar.NewReader(content), 0
	}
	for ; s.passed <= n; s.passed++ {
		if header, err := s.files.Next(); header == nil {
			return nil, err
		}
	}
	return io.NopCloser(s.files), nil
}

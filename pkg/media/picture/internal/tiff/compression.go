package tiff

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/image/tiff/lzw"

	"github.com/attache/attache/pkg/media/picture/internal/fax"
	"github.com/attache/attache/pkg/media/picture/internal/jpegdec"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

// Compression schemes.
const (
	uncompressed = 1
	faxRuns      = 2
	faxGroup3    = 3
	faxGroup4    = 4
	lzwCoded     = 5
	jpegCoded    = 7
	deflated     = 8
	packBits     = 32773
	deflatedOld  = 32946
	zstandard    = 50000
)

func (f *File) isFax() bool { return f.compression >= faxRuns && f.compression <= faxGroup4 }

// decompress returns a block's rows, each padded to a whole byte.
func (f *File) decompress(b block) (io.Reader, error) {
	data := b.data
	if lowBitFirst := f.dir.Int(tagFillOrder, 1) == 2; lowBitFirst && f.compression != jpegCoded {
		data = make([]byte, len(b.data))
		for i, v := range b.data {
			data[i] = bits.Reverse8(v)
		}
	}
	switch f.compression {
	case uncompressed:
		return bytes.NewReader(data), nil
	case faxRuns:
		return fax.NewReader(data, fax.Runs, b.bounds.Dx()), nil
	case faxGroup3:
		if twoDimensional := f.dir.Int(tagGroup3, 0)&1 != 0; twoDimensional {
			return fax.NewReader(data, fax.Group3Mixed, b.bounds.Dx()), nil
		}
		return fax.NewReader(data, fax.Group3, b.bounds.Dx()), nil
	case faxGroup4:
		return fax.NewReader(data, fax.Group4, b.bounds.Dx()), nil
	case lzwCoded:
		return lzw.NewReader(bytes.NewReader(data), lzw.MSB, 8), nil
	case jpegCoded:
		return f.decodeJPEG(b)
	case deflated, deflatedOld:
		return zlib.NewReader(bytes.NewReader(data))
	case packBits:
		return &packBitsReader{packed: data}, nil
	case zstandard:
		// With a concurrency of one, the decoder starts no goroutine, and needs no closing.
		return zstd.NewReader(bytes.NewReader(data), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
	}
	return nil, refuse.Rare("TIFF", fmt.Sprintf("a rare compression (scheme %d)", f.compression))
}

// packBitsReader undoes a run-length coding in which a signed count comes
// before either that many bytes or one byte to repeat.
type packBitsReader struct {
	packed, pending []byte
	run             [128]byte
}

func (r *packBitsReader) Read(p []byte) (int, error) {
	for len(r.pending) == 0 {
		if len(r.packed) < 2 {
			return 0, io.EOF
		}
		switch count := int(int8(r.packed[0])); {
		case count >= 0:
			end := min(count+2, len(r.packed))
			r.pending, r.packed = r.packed[1:end], r.packed[end:]
		case count == -128:
			r.packed = r.packed[1:]
		default:
			r.pending = r.run[:1-count]
			for i := range r.pending {
				r.pending[i] = r.packed[1]
			}
			r.packed = r.packed[2:]
		}
	}
	n := copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// decodeJPEG returns grey, RGB or four plain samples for each pixel.
func (f *File) decodeJPEG(b block) (io.Reader, error) {
	if f.depth != 8 || f.photometric == yCbCr && b.samples != 3 {
		return nil, refuse.Rare("TIFF", "a rare form of JPEG")
	}
	img, err := jpegdec.Open(f.wholeJPEG(b.data))
	if err != nil {
		return nil, err
	}
	if size := img.Bounds().Size(); size.X != b.bounds.Dx() || size.Y > b.bounds.Dy()+16 {
		return nil, errors.New("a JPEG in it has the wrong size")
	}
	pixels, err := img.Samples()
	if err != nil {
		return nil, err
	}
	samples := pixels[:0]
	for pixel := range slices.Chunk(pixels, 4) {
		samples = append(samples, pixel[:min(b.samples, 4)]...)
	}
	return bytes.NewReader(samples), nil
}

// wholeJPEG adds the tables that the blocks share, and Adobe's marker to say
// whether the samples are YCbCr, which TIFF records outside the stream.
func (f *File) wholeJPEG(data []byte) []byte {
	start, end := []byte("\xff\xd8"), []byte("\xff\xd9")
	adobe := []byte("\xff\xee\x00\x0eAdobe\x00\x64\x00\x00\x00\x00\x00")
	if f.photometric == yCbCr {
		adobe[len(adobe)-1] = 1
	}
	tables := bytes.TrimSuffix(bytes.TrimPrefix(f.dir.Bytes(tagJPEGTables), start), end)
	return slices.Concat(start, adobe, tables, bytes.TrimPrefix(data, start))
}

// Package tiff reads the pages of a TIFF or BigTIFF file.
//
// golang.org/x/image/tiff refuses 3 of the 6 public test files, since it lacks what
// scanners and print shops write: separate planes, CMYK, JPEG and some fax codings.
package tiff

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/ifd"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

const (
	tagSubfileType  ifd.Tag = 254
	tagWidth        ifd.Tag = 256
	tagHeight       ifd.Tag = 257
	tagDepth        ifd.Tag = 258
	tagCompression  ifd.Tag = 259
	tagPhotometric  ifd.Tag = 262
	tagFillOrder    ifd.Tag = 266
	tagStripOffsets ifd.Tag = 273
	tagSamples      ifd.Tag = 277
	tagRowsPerStrip ifd.Tag = 278
	tagStripSizes   ifd.Tag = 279
	tagPlanar       ifd.Tag = 284
	tagGroup3       ifd.Tag = 292
	tagPredictor    ifd.Tag = 317
	tagPalette      ifd.Tag = 320
	tagTileWidth    ifd.Tag = 322
	tagTileHeight   ifd.Tag = 323
	tagTileOffsets  ifd.Tag = 324
	tagTileSizes    ifd.Tag = 325
	tagInkSet       ifd.Tag = 332
	tagExtraSamples ifd.Tag = 338
	tagSampleFormat ifd.Tag = 339
	tagJPEGTables   ifd.Tag = 347
	tagICC          ifd.Tag = 34675
)

// Photometric interpretations.
const (
	whiteIsZero = 0
	blackIsZero = 1
	rgb         = 2
	paletted    = 3
	inks        = 5
	yCbCr       = 6
)

// What the first extra sample holds.
const (
	premultipliedAlpha = 1
	straightAlpha      = 2
)

// File is a parsed file, whose fields describe its first page.
type File struct {
	Width, Height int
	Orientation   int
	// ICC and Space describe what Decode returns, which is never CMYK.
	ICC      []byte
	Space    colour.Space
	Lossless bool
	Pages    int

	dir                      ifd.Directory
	photometric, compression int
	// A pixel has samples of depth bits each. The first few are its colours.
	depth, samples, colours int
	alpha                   int
}

// Open reads a file's directories.
func Open(data []byte) (*File, error) {
	dir, pages, err := findPage(data, 1)
	if err != nil {
		return nil, err
	}
	f := &File{
		Width: dir.Int(tagWidth, 0), Height: dir.Int(tagHeight, 0), Orientation: dir.Orientation(), Pages: pages,
		dir: dir, compression: dir.Int(tagCompression, uncompressed),
		depth: dir.Int(tagDepth, 1), samples: dir.Int(tagSamples, 1),
	}
	f.Lossless = f.compression != jpegCoded
	if err := f.readColours(); err != nil {
		return nil, err
	}
	if f.photometric != inks {
		f.ICC = dir.Bytes(tagICC)
	}
	return f, f.checkSamples()
}

// FromPage returns a copy of a file that starts at a later page.
func FromPage(data []byte, page int) ([]byte, error) {
	dir, _, err := findPage(data, page)
	if err != nil {
		return nil, err
	}
	return dir.AsFirst(), nil
}

// findPage passes over previews and masks, and counts the pages.
func findPage(data []byte, page int) (found ifd.Directory, pages int, err error) {
	const previewOrMask, mostPages = 1 | 4, 1 << 16
	seen := map[uint64]bool{}
	dir, err := ifd.First(data)
	for ; err == nil && !seen[dir.Offset()] && len(seen) < mostPages; dir, err = dir.Next() {
		seen[dir.Offset()] = true
		if dir.Int(tagSubfileType, 0)&previewOrMask == 0 {
			if pages++; pages == page {
				found = dir
			}
		}
		if dir.IsLast() {
			break
		}
	}
	switch {
	case err != nil:
		return found, 0, err
	case pages == 0:
		// Showing the preview would pass a thumbnail off as the photograph.
		return found, 0, refuse.Rare("TIFF", "a camera's raw format")
	case pages < page || slices.ContainsFunc([]ifd.Tag{tagDepth, tagExtraSamples, tagSampleFormat, tagPalette, tagJPEGTables, tagICC}, found.IsCutOff):
		return found, 0, io.ErrUnexpectedEOF
	}
	return found, pages, nil
}

func (f *File) readColours() error {
	usual := blackIsZero
	if f.samples >= 3 {
		usual = rgb
	} else if f.isFax() {
		usual = whiteIsZero
	}
	switch f.photometric = f.dir.Int(tagPhotometric, usual); {
	case f.photometric == whiteIsZero, f.photometric == blackIsZero:
		f.colours, f.Space = 1, colour.Grey
	case f.photometric == paletted && f.depth <= 8:
		f.colours = 1
	case f.photometric == rgb, f.photometric == yCbCr && f.compression == jpegCoded:
		f.colours = 3
	case f.photometric == inks && f.dir.Int(tagInkSet, 1) == 1:
		f.colours = 4
	default:
		return refuse.Rare("TIFF", fmt.Sprintf("a rare colour model (photometric interpretation %d)", f.photometric))
	}
	if f.samples > f.colours {
		// An extra sample that is not declared as alpha is a selection or a spot colour.
		f.alpha = min(f.dir.Int(tagExtraSamples, straightAlpha), straightAlpha)
	}
	return nil
}

func (f *File) checkSamples() error {
	const unsigned, untyped, mostSamples = 1, 4, 16
	differs := func(depth uint64) bool { return depth != uint64(f.depth) }
	format := f.dir.Int(tagSampleFormat, unsigned)
	switch {
	case f.samples < f.colours || f.depth == 0:
		return errors.New("its pixels have too few samples")
	case format != unsigned && format != untyped:
		return refuse.Rare("TIFF", "signed or floating-point samples")
	case f.samples > mostSamples || f.depth > 16 || slices.ContainsFunc(f.dir.Ints(tagDepth), differs):
		return refuse.Rare("TIFF", "a rare number or size of samples")
	}
	return nil
}

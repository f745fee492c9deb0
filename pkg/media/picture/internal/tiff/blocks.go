package tiff

import (
	"errors"
	"image"
	"io"
)

// block is a strip or a tile.
type block struct {
	data []byte
	// bounds can reach past the image's right and bottom edges.
	bounds image.Rectangle
	// The block holds this many samples of each pixel, starting from sample first.
	first, samples int
}

// blocks lists the strips or tiles, and fails if the file does not hold them all.
func (f *File) blocks() ([]block, error) {
	size := image.Pt(f.dir.Int(tagTileWidth, f.Width), f.dir.Int(tagTileHeight, min(f.dir.Int(tagRowsPerStrip, f.Height), f.Height)))
	offsets, sizes := f.dir.Ints(tagTileOffsets), f.dir.Ints(tagTileSizes)
	if offsets == nil {
		offsets, sizes = f.dir.Ints(tagStripOffsets), f.dir.Ints(tagStripSizes)
	}
	// Tiles far larger than the image would cost work that the limit on pixels misses.
	const anyTile = 2048
	if size.X == 0 || size.Y == 0 || size.X > max(2*f.Width, anyTile) || size.Y > max(2*f.Height, anyTile) {
		return nil, errors.New("the size of its tiles is invalid")
	}
	planes, samples := 1, f.samples
	if separate := f.dir.Int(tagPlanar, 1) == 2; separate {
		planes, samples = f.samples, 1
	}
	across, down := (f.Width+size.X-1)/size.X, (f.Height+size.Y-1)/size.Y
	if min(len(offsets), len(sizes))/planes/across < down {
		return nil, io.ErrUnexpectedEOF
	}
	const mostBlocks = 1 << 20
	if planes*across*down > mostBlocks {
		return nil, errors.New("it is in too many pieces")
	}
	blocks := make([]block, planes*across*down)
	for i := range blocks {
		origin := image.Pt(i%across*size.X, i/across%down*size.Y)
		blocks[i] = block{f.dir.Slice(offsets[i], sizes[i]), image.Rectangle{Max: size}.Add(origin), i / across / down, samples}
		if blocks[i].data == nil {
			return nil, io.ErrUnexpectedEOF
		}
	}
	return blocks, nil
}

package codec

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/pngdec"
)

// maxProfileBytes is several times the size of the largest press profile.
const maxProfileBytes = 16 << 20

func openPNG(data []byte) (source, error) {
	img, err := pngdec.Open(data)
	if err != nil {
		return source{}, err
	}
	src := source{
		Width: img.Bounds().Dx(), Height: img.Bounds().Dy(), Lossless: true,
		Orientation: exifOrientation(img.Chunk("eXIf")),
		ICC:         pngProfile(img.Chunk("iCCP"), img.Chunk("cICP")),
		decode:      img.Whole,
	}
	if img.IsGrey() {
		src.space = colour.Grey
	}
	if animation := img.Chunk("acTL"); len(animation) == 8 {
		src.Warnings = framesLeftOut(int(binary.BigEndian.Uint32(animation)))
	}
	return src, nil
}

// pngProfile reads the cICP chunk or else the iCCP chunk, which is the order
// of precedence in the PNG specification.
func pngProfile(packed, codePoints []byte) []byte {
	if len(codePoints) == 4 {
		return colour.Profile(int(codePoints[0]), int(codePoints[1]))
	}
	// The name ends in a zero, and the only compression method is zero too.
	_, deflated, ok := bytes.Cut(packed, []byte{0, 0})
	if !ok {
		return nil
	}
	r, err := zlib.NewReader(bytes.NewReader(deflated))
	if err != nil {
		return nil
	}
	profile, err := io.ReadAll(io.LimitReader(r, maxProfileBytes))
	if err != nil {
		return nil
	}
	return profile
}

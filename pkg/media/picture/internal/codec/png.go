package codec

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"image"
	"image/png"
	"io"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/rare"
)

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	// maxProfileBytes is several times the size of the largest press profile.
	maxProfileBytes = 16 << 20
)

func openPNG(data []byte) (source, error) {
	rest, ok := bytes.CutPrefix(data, []byte(pngSignature))
	if !ok {
		return source{}, errors.New("it does not start as a PNG")
	}
	src := source{Lossless: true, decode: func() (image.Image, error) { return png.Decode(bytes.NewReader(data)) }}
	var packedProfile, codePoints []byte
	for len(rest) >= 12 {
		size := uint64(binary.BigEndian.Uint32(rest))
		if size > uint64(len(rest)-12) {
			break
		}
		body := rest[8 : 8+size]
		switch name := rest[4:8]; {
		case string(name) == "IHDR" && size == 13 && src.Width == 0:
			src.Width, src.Height = int(int32(binary.BigEndian.Uint32(body))), int(int32(binary.BigEndian.Uint32(body[4:])))
			if hasColour := body[9]&2 != 0; !hasColour {
				src.space = colour.Grey
			}
		case string(name) == "CgBI":
			return source{}, rare.Variant("PNG", "the private layout of iOS app bundles")
		case string(name) == "iCCP":
			packedProfile = body
		case string(name) == "cICP" && size == 4:
			codePoints = body
		case string(name) == "eXIf":
			src.Orientation = exifOrientation(body)
		case string(name) == "acTL" && size == 8:
			src.Warnings = framesLeftOut(int(binary.BigEndian.Uint32(body)))
		case string(name) == "IEND":
			src.ICC = pngProfile(packedProfile, codePoints)
			return src, nil
		}
		rest = rest[12+size:]
	}
	return source{}, io.ErrUnexpectedEOF
}

// pngProfile reads the cICP chunk or else the iCCP chunk, which is the order
// of precedence in the PNG specification.
func pngProfile(packed, codePoints []byte) []byte {
	if codePoints != nil {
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

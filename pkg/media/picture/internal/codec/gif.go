package codec

import (
	"encoding/binary"
	"errors"
	"image"
	"image/gif"
	"io"
)

const (
	gifHeaderSize     = 13
	gifDescriptorSize = 10

	gifExtension = 0x21
	gifFrame     = 0x2c
	gifTrailer   = 0x3b
)

func openGIF(data []byte) (source, error) {
	first, frames, err := gifFrames(data)
	if err != nil {
		return source{}, err
	}
	// Browsers grow a canvas that is too small for the first frame, while the
	// decoder rejects such a file. So the decoder gets a header with the grown size.
	width, height := max(uint16At(data, 6), first.Max.X), max(uint16At(data, 8), first.Max.Y)
	decode := func() (image.Image, error) {
		size := []byte{byte(width), byte(width >> 8), byte(height), byte(height >> 8)}
		frame, err := gif.Decode(joined(data[:6], size, data[10:]))
		if err != nil {
			return nil, err
		}
		return onCanvas(frame, first.Min, width, height), nil
	}
	return source{Width: width, Height: height, Lossless: true, Warnings: framesLeftOut(frames), decode: decode}, nil
}

// gifFrames finds where the first frame lies, and counts them all. Many files
// lack the trailer, so it is enough that the last block is whole.
func gifFrames(data []byte) (first image.Rectangle, frames int, err error) {
	if len(data) < gifHeaderSize {
		return first, 0, io.ErrUnexpectedEOF
	}
	at := gifHeaderSize + gifPaletteSize(data[10])
	for at < len(data) && data[at] != gifTrailer {
		switch {
		case data[at] == gifExtension:
			at = skipSubBlocks(data, at+2)
		case data[at] == gifFrame && at+gifDescriptorSize > len(data):
			return first, 0, io.ErrUnexpectedEOF
		case data[at] == gifFrame:
			if frames++; frames == 1 {
				origin := image.Pt(uint16At(data, at+1), uint16At(data, at+3))
				first = image.Rect(0, 0, uint16At(data, at+5), uint16At(data, at+7)).Add(origin)
			}
			const codeSizeByte = 1
			at = skipSubBlocks(data, at+gifDescriptorSize+gifPaletteSize(data[at+9])+codeSizeByte)
		case data[at] == 0:
			at++ // Some encoders end a block twice.
		default:
			return first, 0, errors.New("it has a block of no known type")
		}
	}
	if at > len(data) || frames == 0 {
		return first, 0, io.ErrUnexpectedEOF
	}
	return first, frames, nil
}

func gifPaletteSize(flags byte) int {
	if flags&0x80 == 0 {
		return 0
	}
	return 3 << (flags&7 + 1)
}

// skipSubBlocks returns an offset past the end of data if they are cut short.
func skipSubBlocks(data []byte, at int) int {
	for at < len(data) && data[at] != 0 {
		at += 1 + int(data[at])
	}
	return at + 1
}

func uint16At(data []byte, at int) int { return int(binary.LittleEndian.Uint16(data[at:])) }

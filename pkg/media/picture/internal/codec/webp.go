package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"slices"

	"golang.org/x/image/webp"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

const (
	riffHeaderSize  = 12
	chunkHeaderSize = 8
	anmfHeaderSize  = 16
)

// webpChunks holds the first chunk of each name, with its header.
type webpChunks map[string][]byte

func openWebP(data []byte) (source, error) {
	if len(data) < riffHeaderSize {
		return source{}, io.ErrUnexpectedEOF
	}
	end := chunkHeaderSize + uint64(binary.LittleEndian.Uint32(data[4:]))
	if end < riffHeaderSize || end > uint64(len(data)) {
		return source{}, io.ErrUnexpectedEOF
	}
	file, frames, err := readWebPChunks(data[riffHeaderSize:end])
	if err != nil {
		return source{}, err
	}
	frame, origin, err := file.firstFrame()
	if err != nil {
		return source{}, err
	}
	size, err := webp.DecodeConfig(riff(frame.bitstream()))
	if err != nil {
		return source{}, err
	}
	canvas := image.Rect(0, 0, size.Width, size.Height)
	if extended := file.body("VP8X"); len(extended) >= 10 {
		placed := canvas.Add(origin)
		canvas.Max = image.Pt(uint24At(extended, 4)+1, uint24At(extended, 7)+1)
		if !placed.In(canvas) || frames == 0 && placed != canvas {
			return source{}, errors.New("its frame does not fit its canvas")
		}
	}
	decode := func() (image.Image, error) {
		img, err := frame.decode(size.Width, size.Height)
		if err != nil {
			return nil, err
		}
		if hasHole(frame.bitstream()) {
			return nil, refuse.ErrBlank
		}
		return onCanvas(img, origin, canvas.Dx(), canvas.Dy()), nil
	}
	return source{
		Width: canvas.Dx(), Height: canvas.Dy(),
		Orientation: exifOrientation(file.body("EXIF")),
		ICC:         file.body("ICCP"),
		Lossless:    frame["VP8L"] != nil,
		Warnings:    framesLeftOut(frames),
		decode:      decode,
	}, nil
}

func readWebPChunks(data []byte) (chunks webpChunks, frames int, err error) {
	chunks = webpChunks{}
	for len(data) >= chunkHeaderSize {
		end := chunkHeaderSize + uint64(binary.LittleEndian.Uint32(data[4:]))
		if end > uint64(len(data)) {
			return nil, 0, io.ErrUnexpectedEOF
		}
		switch name := string(data[:4]); name {
		case "ANMF":
			frames++
			fallthrough
		case "VP8X", "VP8 ", "VP8L", "ALPH", "ICCP", "EXIF":
			if chunks[name] == nil {
				chunks[name] = data[:end]
			}
		}
		data = data[min(end+end&1, uint64(len(data))):]
	}
	return chunks, frames, nil
}

func (c webpChunks) body(name string) []byte {
	if c[name] == nil {
		return nil
	}
	return c[name][chunkHeaderSize:]
}

func (c webpChunks) bitstream() []byte {
	if lossless := c["VP8L"]; lossless != nil {
		return lossless
	}
	return c["VP8 "]
}

// firstFrame returns the chunks that hold the pixels, and where they belong.
func (c webpChunks) firstFrame() (webpChunks, image.Point, error) {
	animated := c.body("ANMF")
	if len(animated) < anmfHeaderSize || c["VP8X"] == nil {
		return c, image.Point{}, nil
	}
	frame, _, err := readWebPChunks(animated[anmfHeaderSize:])
	return frame, image.Pt(2*uint24At(animated, 0), 2*uint24At(animated, 3)), err
}

// decode hands the frame to the library as a still image of its own, because
// the library reads no animation and trusts the file's alpha flag.
func (c webpChunks) decode(width, height int) (image.Image, error) {
	still := riff(c.bitstream())
	if c["ALPH"] != nil && c["VP8L"] == nil {
		const hasAlpha = 0x10
		w, h := width-1, height-1
		extended := []byte{'V', 'P', '8', 'X', 10, 0, 0, 0, hasAlpha, 0, 0, 0, byte(w), byte(w >> 8), 0, byte(h), byte(h >> 8), 0}
		still = riff(extended, c["ALPH"], c.bitstream())
	}
	img, err := webp.Decode(still)
	// The library leaves lossy samples in video range, which looks washed out.
	switch img := img.(type) {
	case *image.YCbCr:
		colour.WidenVideoRange(img)
	case *image.NYCbCrA:
		return lossyWithAlpha(img), nil
	}
	return img, err
}

// hasHole tells a part that was never written from the runs of zeros that a
// flat picture has. Both decode, but a decoder that has lost its way ends early,
// while a sound picture needs all of its data but for any padding.
func hasHole(bitstream []byte) bool {
	const shortestHole, slack = 128, 16
	if !bytes.Contains(bitstream, make([]byte, shortestHole)) {
		return false
	}
	decodesWithout := func(last int) bool {
		body := bitstream[chunkHeaderSize:max(len(bitstream)-last, chunkHeaderSize)]
		header := binary.LittleEndian.AppendUint32(bitstream[:4:4], uint32(len(body)))
		_, err := webp.Decode(riff(slices.Concat(header, body)))
		return err == nil
	}
	padding := len(bitstream) - len(bytes.TrimRight(bitstream, "\x00")) - slack
	return decodesWithout(slack) && (padding <= 0 || !decodesWithout(padding))
}

// lossyWithAlpha interpolates the half-size chroma, as libwebp does. Such
// pictures are mostly stickers and logos, whose edges would show the steps.
func lossyWithAlpha(src *image.NYCbCrA) *image.NRGBA {
	const bt601 = 6
	toRGB, _ := colour.Coding{Matrix: bt601}.ToRGB(8)
	dst := image.NewNRGBA(src.Rect)
	width, height := src.Rect.Dx(), src.Rect.Dy()
	cb, cr := make([]byte, width), make([]byte, width)
	for y := range height {
		near, far := y/2*src.CStride, otherSample(y, height)*src.CStride
		for x := range width {
			i, j := x/2, otherSample(x, width)
			mix := func(p []byte) byte {
				return byte((9*int(p[near+i]) + 3*int(p[near+j]) + 3*int(p[far+i]) + int(p[far+j]) + 8) / 16)
			}
			cb[x], cr[x] = mix(src.Cb), mix(src.Cr)
		}
		row := dst.Pix[y*dst.Stride:][:4*width]
		toRGB(row, src.Y[y*src.YStride:], cb, cr)
		for x, alpha := range src.A[y*src.AStride:][:width] {
			row[4*x+3] = alpha
		}
	}
	return dst
}

// otherSample is the second nearest chroma sample to pixel i of n.
func otherSample(i, n int) int { return min(max(i/2+2*(i%2)-1, 0), (n-1)/2) }

// riff wraps chunks as a WebP file.
func riff(chunks ...[]byte) io.Reader {
	var parts [][]byte
	size := len("WEBP")
	for _, chunk := range chunks {
		padding := make([]byte, len(chunk)&1)
		parts = append(parts, chunk, padding)
		size += len(chunk) + len(padding)
	}
	header := append(binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(size)), "WEBP"...)
	return joined(slices.Insert(parts, 0, header)...)
}

func uint24At(data []byte, at int) int { return uint16At(data, at) | int(data[at+2])<<16 }

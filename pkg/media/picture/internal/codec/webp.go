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
	"github.com/attache/attache/pkg/media/picture/internal/decoder"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

const (
	riffHeaderSize  = 12
	chunkHeaderSize = 8
	anmfHeaderSize  = 16
)

// vp8Coding is how every lossy WebP stores colour.
var vp8Coding = colour.Coding{Matrix: colour.BT601, FullRange: false}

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
		if hasHole(frame.bitstream(), decodesInGo) {
			return nil, refuse.ErrBlank
		}
		return onCanvas(img, origin, canvas.Dx(), canvas.Dy()), nil
	}
	src := source{
		Width: canvas.Dx(), Height: canvas.Dy(),
		Orientation: exifOrientation(file.body("EXIF")),
		ICC:         file.body("ICCP"),
		Lossless:    frame["VP8L"] != nil,
		Warnings:    framesLeftOut(frames),
		decode:      decode,
	}
	if frame["VP8L"] == nil && frame["ALPH"] == nil && canvas.Max == image.Pt(size.Width, size.Height) {
		src.LeastBandPixels = float64(size.Width * size.Height)
		src.Bands = func(r decoder.Request) decoder.Bands { return lossyBands(frame.bitstream(), canvas.Max, r) }
	}
	return src, nil
}

// lossyBands gives an opaque, lossy picture as one band. libwebp decodes it in
// half the time that the Go library takes, which pays for starting libwebp.
func lossyBands(bitstream []byte, size image.Point, r decoder.Request) decoder.Bands {
	return func(yield func(decoder.Band, error) bool) {
		var m decoder.Machine
		defer m.Close()
		decodes := func(bitstream []byte) bool {
			_, err := m.Decode(decoder.Stream{Codec: decoder.VP8, Data: bitstream, Size: size, Unfiltered: true})
			return err == nil
		}
		if hasHole(bitstream, decodes) {
			yield(decoder.Band{}, refuse.ErrBlank)
			return
		}
		picture, err := m.Decode(decoder.Stream{Codec: decoder.VP8, Data: bitstream, Size: size, Unfiltered: r.Unfiltered})
		if err != nil {
			yield(decoder.Band{}, err)
			return
		}
		yield(decoder.Band{Image: picture.YCbCr(r.Region), Coding: vp8Coding}, nil)
	}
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

// decode hands the frame to the Go library as a still image of its own, because
// that library reads no animation and trusts the file's alpha flag.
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
		vp8Coding.Recode(img)
	case *image.NYCbCrA:
		return lossyWithAlpha(img), nil
	}
	return img, err
}

func decodesInGo(bitstream []byte) bool {
	_, err := webp.Decode(riff(bitstream))
	return err == nil
}

// hasHole reports whether a run of zeros is data that was never written, and
// not a flat part of the picture. Both kinds decode. But a hole makes the decoder
// finish early, while a sound picture needs all of its data except any padding.
func hasHole(bitstream []byte, decodes func(bitstream []byte) bool) bool {
	const shortestHole, slack = 128, 16
	if !bytes.Contains(bitstream, make([]byte, shortestHole)) {
		return false
	}
	decodesWithout := func(last int) bool {
		body := bitstream[chunkHeaderSize:max(len(bitstream)-last, chunkHeaderSize)]
		header := binary.LittleEndian.AppendUint32(bitstream[:4:4], uint32(len(body)))
		return decodes(slices.Concat(header, body))
	}
	padding := len(bitstream) - len(bytes.TrimRight(bitstream, "\x00")) - slack
	return decodesWithout(slack) && (padding <= 0 || !decodesWithout(padding))
}

// lossyWithAlpha converts to RGB, which interpolates the half-size chroma as libwebp does.
func lossyWithAlpha(src *image.NYCbCrA) *image.NRGBA {
	rgba, _ := decoder.Picture{
		Depth: 8, Chroma: decoder.Chroma420, Coding: vp8Coding,
		Size: src.Rect.Size(), Planes: [3][]byte{src.Y, src.Cb, src.Cr}, Strides: [3]int{src.YStride, src.CStride, src.CStride},
	}.RGBA()
	dst := image.NewNRGBA(src.Rect)
	for y := range src.Rect.Dy() {
		row := dst.Pix[y*dst.Stride:]
		copy(row, rgba(y))
		for x, alpha := range src.A[y*src.AStride:][:src.Rect.Dx()] {
			row[4*x+3] = alpha
		}
	}
	return dst
}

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

package codec

import (
	"bytes"
	"image"
	"image/draw"
	"io"
)

// onCanvas places an animation's frame on a transparent canvas.
func onCanvas(frame image.Image, at image.Point, width, height int) image.Image {
	bounds := image.Rect(0, 0, width, height)
	if frame.Bounds() == bounds && at == (image.Point{}) {
		return frame
	}
	canvas := image.NewRGBA(bounds)
	draw.Draw(canvas, bounds.Add(at), frame, frame.Bounds().Min, draw.Src)
	return canvas
}

// joined reads several slices as one, without copying them first.
func joined(parts ...[]byte) io.Reader {
	readers := make([]io.Reader, len(parts))
	for i, part := range parts {
		readers[i] = bytes.NewReader(part)
	}
	return io.MultiReader(readers...)
}

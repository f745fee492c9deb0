package codec

import (
	"image"
	"image/draw"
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

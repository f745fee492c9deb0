package ffmpeg

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"io"
	"strconv"
	"time"

	"github.com/attache/attache/pkg/media"
)

// Thumbnails calls each with the picture at the start of a span and after every step, scaled
// to size, as rows of RGB pixels. The slice is reused between calls.
func (r *Recording) Thumbnails(ctx context.Context, s media.Span, step time.Duration, size image.Point, each func([]byte)) error {
	return r.pictures(ctx, &blocks{make([]byte, 0, 3*size.X*size.Y), each}, s.From, step, int((s.To-s.From+step-1)/step),
		fmt.Sprintf("scale=%d:%d:flags=area", size.X, size.Y), "-pix_fmt", "rgb24", "-f", "rawvideo")
}

// Frame returns the picture that one of the Thumbnails shows, upright and in its
// true shape, as a BMP. It returns nil if there is none at that time.
func (r *Recording) Frame(ctx context.Context, at, step time.Duration) ([]byte, error) {
	const edge = 3840
	var frame bytes.Buffer
	err := r.pictures(ctx, &capped{&frame, 4 * edge * edge}, at, step, 1,
		fmt.Sprintf("scale=w='max(1,iw*sar*min(1,%[1]d/max(iw*sar,ih)))':h='max(1,ih*min(1,%[1]d/max(iw*sar,ih)))'", edge),
		"-pix_fmt", "bgr24", "-c:v", "bmp", "-f", "image2pipe")
	return frame.Bytes(), err
}

// pictures writes what is on the screen at each of n moments. A screen recording
// has no frames while nothing moves, so that may be a frame from long before,
// which an accurate seek would drop.
func (r *Recording) pictures(ctx context.Context, out io.Writer, from, step time.Duration, n int, scale string, format ...string) error {
	sample := fmt.Sprintf("fps=fps=1000/%d:start_time=0:round=up:eof_action=pass,", step.Milliseconds())
	return r.run(ctx, out, append(stretch(media.Span{From: from}), "-noaccurate_seek"),
		append([]string{"-map", "0:V:0", "-vf", sample + scale, "-frames:v", strconv.Itoa(n)}, format...)...)
}

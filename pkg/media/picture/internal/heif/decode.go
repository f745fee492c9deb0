package heif

import (
	"image"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Decode returns the primary image. Its tiles are decoded in parallel.
func (f *File) Decode() (image.Image, error) {
	canvas := image.NewNRGBA(image.Rectangle{Max: f.Size})
	if _, err := programFor(f.colour.tiles[0].kind); err != nil {
		return nil, err
	}
	// Finish any collection that those have started. It cannot interrupt
	// WebAssembly, and would spin on another core for as long as a tile takes.
	if large := len(canvas.Pix) > 1<<20; large {
		runtime.GC()
	}
	if err := f.paintAll(canvas); err != nil {
		return nil, err
	}
	if !f.premultiplied {
		return canvas, nil
	}
	// Lossy coding can leave a colour above its alpha, which image.RGBA forbids.
	for p := canvas.Pix; len(p) >= 4; p = p[4:] {
		p[0], p[1], p[2] = min(p[0], p[3]), min(p[1], p[3]), min(p[2], p[3])
	}
	return (*image.RGBA)(canvas), nil
}

// paintAll shares the tiles of both layers among a machine for each core.
func (f *File) paintAll(canvas *image.NRGBA) error {
	colours, alphas := f.colour.shown(), f.alpha.shown()
	mergeColour := copyColour
	if len(alphas) == 0 {
		mergeColour = func(dst, src []byte) { copy(dst, src) }
	}
	queue := make(chan func(*machine) error, len(colours)+len(alphas))
	for _, t := range colours {
		queue <- func(m *machine) error { return m.paint(canvas, &f.colour, t, mergeColour) }
	}
	for _, t := range alphas {
		queue <- func(m *machine) error { return m.paint(canvas, &f.alpha, t, copyAlpha) }
	}
	close(queue)

	// The libraries hold several copies of a tile on its way to the canvas.
	const bytesPerPixel = 32
	fit := int(maxMemory / bytesPerPixel / area(colours[0].bounds.Size()))
	var group errgroup.Group
	for range max(1, min(runtime.GOMAXPROCS(0), fit)) {
		group.Go(func() error {
			var m machine
			defer m.close()
			for paint := range queue {
				if err := paint(&m); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// rows gives a decoded tile's rows as opaque 8-bit RGBA. Each is valid until the next.
type rows func(y int) []byte

// paint decodes a tile, and merges what is shown of it into the canvas.
func (m *machine) paint(canvas *image.NRGBA, l *layer, t tile, merge func(dst, src []byte)) error {
	decode := m.decodeHEVC
	if t.kind == kindAV1 {
		decode = m.decodeAV1
	}
	row, err := decode(t, l.properties)
	if err != nil {
		return err
	}
	shown := t.bounds.Intersect(l.view.crop)
	from, to := shown.Min.Sub(t.bounds.Min), shown.Min.Sub(l.view.crop.Min)
	for y := range shown.Dy() {
		merge(canvas.Pix[canvas.PixOffset(to.X, to.Y+y):][:4*shown.Dx()], row(from.Y + y)[4*from.X:])
	}
	return nil
}

func copyColour(dst, src []byte) {
	for ; len(dst) >= 4 && len(src) >= 4; dst, src = dst[4:], src[4:] {
		*(*[3]byte)(dst) = [3]byte(src)
	}
}

// copyAlpha takes green, since transparency is coded as a grey image.
func copyAlpha(dst, src []byte) {
	for ; len(dst) >= 4 && len(src) >= 4; dst, src = dst[4:], src[4:] {
		dst[3] = src[1]
	}
}

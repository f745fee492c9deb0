package heif

import (
	"image"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Decode returns the primary image. Its tiles are decoded in parallel.
func (f *File) Decode() (image.Image, error) {
	if coding, ok := f.planarCoding(); ok {
		return f.decodePlanar(coding)
	}
	canvas := image.NewNRGBA(image.Rectangle{Max: f.Size})
	colours, alphas := f.colour.shown(), f.alpha.shown()
	mergeColour := copyColour
	if len(alphas) == 0 {
		mergeColour = func(dst, src []byte) { copy(dst, src) }
	}
	err := decodeEach(slices.Concat(colours, alphas), func(m *machine, i int) error {
		if i < len(colours) {
			return m.paint(canvas, &f.colour, colours[i], mergeColour)
		}
		return m.paint(canvas, &f.alpha, alphas[i-len(colours)], copyAlpha)
	})
	if err != nil {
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

// decodeEach shares the tiles, by their index, among a machine for each core.
func decodeEach(tiles []tile, decode func(m *machine, i int) error) error {
	if _, err := programFor(tiles[0].kind); err != nil {
		return err
	}
	tileArea := area(tiles[0].bounds.Size())
	// Finish any collection that has started. It cannot interrupt WebAssembly,
	// and would spin on another core for as long as a tile takes.
	if large := tileArea*float64(len(tiles)) > 1<<18; large {
		runtime.GC()
	}

	// The libraries hold several copies of a tile on its way to the canvas.
	const bytesPerPixel = 32
	fit := int(maxMemory / bytesPerPixel / tileArea)
	var taken atomic.Int64
	var group errgroup.Group
	for range max(1, min(runtime.GOMAXPROCS(0), fit)) {
		group.Go(func() error {
			var m machine
			defer m.close()
			for n := int(taken.Add(1)); n <= len(tiles); n = int(taken.Add(1)) {
				if err := decode(&m, n-1); err != nil {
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
	from, to := l.place(t)
	for y := range to.Dy() {
		merge(canvas.Pix[canvas.PixOffset(to.Min.X, to.Min.Y+y):][:4*to.Dx()], row(from.Y + y)[4*from.X:])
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

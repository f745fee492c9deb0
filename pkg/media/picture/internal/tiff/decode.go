package tiff

import (
	"errors"
	"image"
	"image/color"
	"io"
	"runtime"

	"github.com/klauspost/compress/zlib"
	"golang.org/x/sync/errgroup"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

// channel is where one sample of every pixel goes, as 8 bits.
type channel struct {
	pix  []byte
	step int
}

// Decode returns the first page at 8 bits a sample. Its strips or tiles are
// decoded in parallel.
func (f *File) Decode() (image.Image, error) {
	blocks, err := f.blocks()
	if err != nil {
		return nil, err
	}
	channels := f.allocate()
	var group errgroup.Group
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() error {
			for _, b := range blocks[worker*len(blocks)/workers : (worker+1)*len(blocks)/workers] {
				if err := f.readBlock(b, channels); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return f.assemble(channels)
}

// allocate gives a channel to each colour sample, and then to alpha if there
// is any. The channels share their memory with the finished image.
func (f *File) allocate() []channel {
	step := 4
	if f.colours == 1 && f.alpha == 0 {
		step = 1
	}
	pix := make([]byte, step*f.Width*f.Height)
	var channels []channel
	for i := range f.colours {
		channels = append(channels, channel{pix[i:], step})
	}
	switch {
	case f.alpha == 0:
		return channels
	case f.photometric == inks:
		return append(channels, channel{make([]byte, f.Width*f.Height), 1})
	}
	return append(channels, channel{pix[3:], step})
}

func (f *File) readBlock(b block, channels []channel) error {
	r, err := f.decompress(b)
	if err != nil {
		return err
	}
	predictor := f.dir.Int(tagPredictor, 1)
	differenced := predictor == 2 && f.compression != uncompressed && f.compression != packBits && f.compression != jpegCoded
	if predictor > 2 || differenced && f.depth%8 != 0 {
		return refuse.Rare("TIFF", "a rare predictor")
	}
	shown := b.bounds.Intersect(image.Rect(0, 0, f.Width, f.Height))
	packed := make([]byte, (b.bounds.Dx()*b.samples*f.depth+7)/8)
	samples := make([]uint16, shown.Dx()*b.samples)
	for y := shown.Min.Y; y < shown.Max.Y; y++ {
		if _, err := io.ReadFull(r, packed); err != nil {
			return err
		}
		f.unpack(samples, packed)
		for i := b.samples; differenced && i < len(samples); i++ {
			samples[i] += samples[i-b.samples]
		}
		for i := range min(b.samples, len(channels)-b.first) {
			f.store(channels, b.first+i, y*f.Width+shown.Min.X, samples[i:], b.samples)
		}
	}
	// Deflate checks its sum only when it is read to the end.
	if _, err := r.Read(packed); errors.Is(err, zlib.ErrChecksum) {
		return err
	}
	return nil
}

func (f *File) unpack(samples []uint16, packed []byte) {
	switch f.depth {
	case 8:
		for i := range samples {
			samples[i] = uint16(packed[i])
		}
	case 16:
		for i := range samples {
			samples[i] = f.dir.Order.Uint16(packed[2*i:])
		}
	default:
		var held, count uint32
		for i := range samples {
			for ; count < uint32(f.depth); count, packed = count+8, packed[1:] {
				held = held<<8 | uint32(packed[0])
			}
			count -= uint32(f.depth)
			samples[i] = uint16(held >> count)
		}
	}
}

// store scales every step-th sample to 8 bits, and writes them to a channel
// from a pixel on. Bits above the depth are ignored.
func (f *File) store(channels []channel, index, pixel int, samples []uint16, step int) {
	most := uint64(1)<<f.depth - 1
	scale := 255 << 32 / most
	if isIndex := f.photometric == paletted && index == 0; isIndex {
		scale = 1 << 32
	}
	c := channels[index]
	for i, at := 0, pixel*c.step; i < len(samples); i, at = i+step, at+c.step {
		c.pix[at] = byte((uint64(samples[i])&most*scale + 1<<31) >> 32)
	}
}

// assemble turns the channels into an image, by the file's colour model.
func (f *File) assemble(channels []channel) (image.Image, error) {
	bounds, pix := image.Rect(0, 0, f.Width, f.Height), channels[0].pix
	if f.photometric == whiteIsZero {
		invert(pix, channels[0].step)
	}
	if f.colours == 1 {
		palette, err := f.palette()
		switch {
		case err != nil:
			return nil, err
		case f.alpha != 0:
			expand(pix, palette)
		case f.photometric == paletted:
			return &image.Paletted{Pix: pix, Stride: f.Width, Rect: bounds, Palette: palette}, nil
		default:
			return &image.Gray{Pix: pix, Stride: f.Width, Rect: bounds}, nil
		}
	}
	img := &image.NRGBA{Pix: pix, Stride: 4 * f.Width, Rect: bounds}
	if f.alpha == premultipliedAlpha {
		straighten(pix, channels[f.colours], max(f.colours, 3))
	}
	if f.photometric == inks {
		colour.FromCMYK((*image.CMYK)(img), f.dir.Bytes(tagICC))
	}
	if f.alpha == 0 {
		for i := 3; i < len(pix); i += 4 {
			pix[i] = 0xff
		}
		return (*image.RGBA)(img), nil
	}
	alpha := channels[f.colours]
	for i := range len(pix) / 4 {
		pix[4*i+3] = alpha.pix[i*alpha.step]
	}
	return img, nil
}

// palette is the colour of each value of a single sample.
func (f *File) palette() (color.Palette, error) {
	palette := make(color.Palette, 256)
	for i := range palette {
		palette[i] = color.RGBA{byte(i), byte(i), byte(i), 0xff}
	}
	if f.photometric != paletted {
		return palette, nil
	}
	levels, count := f.dir.Ints(tagPalette), 1<<f.depth
	if len(levels) < 3*count {
		return nil, errors.New("its palette is missing")
	}
	// The levels should have 16 bits, but some writers give them 8.
	shift := 0
	for _, level := range levels {
		if level > 0xff {
			shift = 8
		}
	}
	for i := range count {
		palette[i] = color.RGBA{byte(levels[i] >> shift), byte(levels[count+i] >> shift), byte(levels[2*count+i] >> shift), 0xff}
	}
	return palette, nil
}

func invert(pix []byte, step int) {
	for i := 0; i < len(pix); i += step {
		pix[i] = ^pix[i]
	}
}

// expand replaces the index at the start of each pixel with its colour.
func expand(pix []byte, palette color.Palette) {
	for ; len(pix) >= 4; pix = pix[4:] {
		c := palette[pix[0]].(color.RGBA)
		pix[0], pix[1], pix[2] = c.R, c.G, c.B
	}
}

// straighten divides the first few bytes of each pixel by its alpha.
func straighten(pix []byte, alpha channel, colours int) {
	for i := range len(pix) / 4 {
		a := int(alpha.pix[i*alpha.step])
		for c := 4 * i; a != 0 && a != 0xff && c < 4*i+colours; c++ {
			pix[c] = byte(min((int(pix[c])*0xff+a/2)/a, 0xff))
		}
	}
}

package picture

import (
	"image"
	"image/draw"

	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/decoder"
	"github.com/attache/attache/pkg/media/picture/internal/plane"
	"github.com/attache/attache/pkg/media/picture/internal/refuse"
)

// bandPixels is the most of a tiled HEIC or AVIF that is held at once.
const bandPixels = 32_000_000

// fitsBands reports whether to draw the source with drawBands. A small image
// gains no time that way, and may need its chroma at full resolution.
func (src source) fitsBands() bool {
	const small = 500_000
	pixels := src.Width * src.Height
	return src.Bands != nil && pixels > small && (pixels <= maxWholePixels || src.LeastBandPixels <= bandPixels)
}

// drawBands decodes only the tiles that the views show, and holds about so many
// pixels at a time. modelEdge is the long edge of a model copy.
func (src source) drawBands(pixels, modelEdge int) func(*canvas) error {
	return func(c *canvas) error {
		whole := image.Rect(0, 0, src.Width, src.Height)
		r := decoder.Request{BandPixels: pixels, Unfiltered: hidesFilters(c.views, whole, modelEdge)}
		r.Region = c.narrow(whole)
		var writeRow []func([]byte)
		var coding colour.Coding
		for band, err := range src.Bands(r) {
			if err != nil {
				return refuse.Damaged(err)
			}
			layers, planes := planesOf(band.Image, r.Region.Size())
			for i, p := range planes {
				if len(writeRow) == i {
					writeRow = append(writeRow, c.add(layers[i]))
				}
				for y := range p.Height {
					writeRow[i](p.Row(y))
				}
			}
			coding = band.Coding
		}
		for i := range c.views {
			if scaled := c.raster(i); len(scaled) > 1 {
				coding.Recode(&image.YCbCr{
					Y: scaled[0].Pix, Cb: scaled[1].Pix, Cr: scaled[2].Pix, YStride: scaled[0].Stride, CStride: scaled[1].Stride,
					SubsampleRatio: image.YCbCrSubsampleRatio420, Rect: image.Rectangle{Max: scaled.size()},
				})
			}
		}
		return nil
	}
}

// hidesFilters reports whether the views are a model copy that is too small to
// show what a decoder's smoothing filters do. A crop, tiles and high detail are
// asked for to see more, so they are always filtered.
func hidesFilters(views []view, whole image.Rectangle, modelEdge int) bool {
	// At this scale SSIM falls by about 0.001 at worst. At 2 it falls by 0.003.
	const leastShrinking = 2.5
	v := views[0]
	return len(views) == 1 && v.area == whole && max(v.size.X, v.size.Y) <= modelEdge && float64(whole.Dx()) >= leastShrinking*float64(v.size.X)
}

// planesOf returns a band's planes, and their layers in an image of this size.
func planesOf(band image.Image, size image.Point) ([]layer, []plane.Plane) {
	of := func(pix []byte, stride int, l layer) plane.Plane {
		return plane.Plane{Pix: pix, Stride: stride, Width: l.size.X, Height: l.size.Y, Channels: l.channels}
	}
	own := band.Bounds().Size()
	if img, ok := band.(*image.YCbCr); ok {
		per := chromaSteps(img.SubsampleRatio)
		return []layer{wholeLayer(size, 1), chromaLayer(size, per), chromaLayer(size, per)}, []plane.Plane{
			of(img.Y, img.YStride, wholeLayer(own, 1)), of(img.Cb, img.CStride, chromaLayer(own, per)), of(img.Cr, img.CStride, chromaLayer(own, per)),
		}
	}
	img, ok := band.(*image.NRGBA)
	if !ok {
		img = image.NewNRGBA(band.Bounds())
		draw.Draw(img, img.Rect, band, image.Point{}, draw.Src)
	}
	return []layer{wholeLayer(size, 4)}, []plane.Plane{of(img.Pix, img.Stride, wholeLayer(own, 4))}
}

// narrow returns the part of the source that the views depend on, and makes
// that their source. The part begins at an even column and row.
func (c *canvas) narrow(source image.Rectangle) (region image.Rectangle) {
	// The filter reaches two samples out, and a chroma sample is two pixels of a view.
	const reach = 6
	for _, v := range c.views {
		scale := 1 + max(v.area.Dx()/v.size.X, v.area.Dy()/v.size.Y)
		region = region.Union(v.area.Inset(-reach * scale).Intersect(source))
	}
	region.Min = region.Min.Div(2).Mul(2)
	views := make([]view, len(c.views))
	for i, v := range c.views {
		views[i] = view{v.area.Sub(region.Min), v.size, v.turn}
	}
	c.views = views
	return region
}

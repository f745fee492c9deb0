// Package picture makes the copies of an image that a model is shown: upright,
// sRGB, opaque, free of metadata, and within a size in pixels and in bytes.
//
// A source draws its rows on a canvas, which scales them as they arrive. Only
// the small result is turned, converted to sRGB and encoded.
package picture

import (
	"cmp"
	"context"
	"image"

	"github.com/tetratelabs/wazero"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/decoder"
	"github.com/attache/attache/pkg/media/picture/internal/resize"
)

// thumbnailBytes lets a drawing stay lossless, and turns a photo into a JPEG.
const thumbnailBytes = 32_000

// Prepare makes an image's model copy and its thumbnail. An error is a
// *media.Refusal, unless a decoder failed to start.
func Prepare(data []byte, mime string, limits media.Limits) (media.Prepared, error) {
	src, err := open(data, mime, limits)
	if err != nil {
		return media.Prepared{}, err
	}
	images, pictures, err := src.render(media.Rendition{MaxDimension: limits.MaxDimension, MaxBytes: media.MaxModelBytes})
	if err != nil {
		return media.Prepared{}, err
	}
	defer release(pictures...)
	model, thumbnail, size := images[0], images[0], src.uprightSize()
	if max(model.Width, model.Height) > media.ThumbnailEdge {
		small := pictures[0].scaled(fit(pictures[0].size(), media.ThumbnailEdge), resize.Area)
		defer release(small)
		if thumbnail, err = small.encode(src.Lossless, 0, thumbnailBytes); err != nil {
			return media.Prepared{}, err
		}
	}
	facts := media.Facts{
		Width:    size.X,
		Height:   size.Y,
		Resized:  size != image.Pt(model.Width, model.Height),
		Warnings: src.Warnings,
	}
	if src.Pages > 1 {
		facts.Pages = src.Pages
	}
	return media.Prepared{Model: &model, Thumbnail: &thumbnail, Facts: facts}, nil
}

// Render makes the images of a rendition of media.FormImage. A crop is cut to
// the image's edges. Caps that are left at zero are those of a model copy.
// Its errors are those of Prepare.
func Render(data []byte, mime string, r media.Rendition, limits media.Limits) ([]media.Image, error) {
	src, err := open(data, mime, limits)
	if err != nil {
		return nil, err
	}
	r.MaxDimension, r.MaxBytes = cmp.Or(r.MaxDimension, limits.MaxDimension), cmp.Or(r.MaxBytes, media.MaxModelBytes)
	images, pictures, err := src.render(r)
	release(pictures...)
	return images, err
}

// Encode makes a model copy of sRGB pixels, such as a rendered page.
func Encode(img image.Image, caps media.Rendition) (media.Image, error) {
	images, pictures, err := fromPixels(img).render(media.Rendition{MinDimension: caps.MinDimension, MaxDimension: caps.MaxDimension, MaxBytes: caps.MaxBytes})
	if err != nil {
		return media.Image{}, err
	}
	release(pictures...)
	return images[0], nil
}

// Precompile is the wasm.Precompiler of the HEIC, AVIF and WebP decoders.
func Precompile(ctx context.Context, config wazero.RuntimeConfig) error {
	return decoder.Precompile(ctx, config)
}

// render returns the encoded images, and the pixels that each one shows.
func (src source) render(r media.Rendition) ([]media.Image, []raster, error) {
	turn := orientationOf(src.Orientation)
	views, err := turn.views(src.uprightSize(), r)
	if err != nil {
		return nil, nil, err
	}
	c, err := src.paint(views)
	if err != nil {
		return nil, nil, err
	}
	// Viewers take an image whose profile is unusable to be sRGB.
	toSRGB, profileErr := colour.ToSRGB(src.ICC)

	whole := image.Pt(src.Width, src.Height)
	if views[0].size == whole && min(whole.X, whole.Y) >= r.MinDimension && turn == (orientation{}) && toSRGB == nil && !c.transparent {
		if file := src.bare(src.ICC != nil && profileErr == nil); file != nil && int64(len(file)) <= r.MaxBytes {
			return []media.Image{{Data: file, MIME: src.mime, Width: whole.X, Height: whole.Y}}, []raster{c.raster(0)}, nil
		}
	}

	images, pictures := make([]media.Image, len(views)), make([]raster, len(views))
	for i := range images {
		pictures[i] = c.raster(i).turned(turn)
		pictures[i].convert(toSRGB)
		if images[i], err = pictures[i].encode(src.Lossless, r.MinDimension, r.MaxBytes); err != nil {
			return nil, nil, err
		}
	}
	return images, pictures, nil
}

// paint draws the source on white, and again on a dark ground if white turns
// out to hide it.
func (src source) paint(views []view) (*canvas, error) {
	c := &canvas{views: views, ground: white}
	if err := src.draw(c); err != nil || !c.survey.needsDarkGround() {
		return c, err
	}
	c = &canvas{views: views, ground: dark}
	return c, src.draw(c)
}

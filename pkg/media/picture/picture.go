// Package picture makes the copies of an image that a model is shown.
package picture

import (
	"bytes"
	"image"
	_ "image/gif" // registers the format
	"image/jpeg"
	"image/png"

	"golang.org/x/image/draw"

	"github.com/attache/attache/pkg/media"
)

// Prepare makes an image's model copy.
func Prepare(data []byte, mime string, limits media.Limits) (media.Prepared, error) {
	img, err := decode(data, limits)
	if err != nil {
		return media.Prepared{}, err
	}
	model, err := encode(img, img.Bounds(), mime != "image/jpeg", limits.MaxDimension, media.MaxModelBytes)
	size := img.Bounds().Size()
	return media.Prepared{Model: &model, Facts: media.Facts{Width: size.X, Height: size.Y, Resized: model.Width != size.X}}, err
}

// Render makes the images of a rendition of media.FormImage.
func Render(data []byte, mime string, r media.Rendition, limits media.Limits) ([]media.Image, error) {
	img, err := decode(data, limits)
	if err != nil {
		return nil, err
	}
	area := img.Bounds()
	if c := r.Crop; c != (media.Rect{}) {
		area = area.Intersect(image.Rect(c.X, c.Y, c.X+c.Width, c.Y+c.Height))
	}
	images := make([]media.Image, max(r.Tiles, 1))
	for i := range images {
		band := area
		band.Min.Y, band.Max.Y = area.Min.Y+area.Dy()*i/len(images), area.Min.Y+area.Dy()*(i+1)/len(images)
		if images[i], err = encode(img, band, mime != "image/jpeg", r.MaxDimension, r.MaxBytes); err != nil {
			return nil, err
		}
	}
	return images, nil
}

// Encode makes a model copy of pixels that are already decoded.
func Encode(img image.Image, maxDimension int, maxBytes int64) (media.Image, error) {
	return encode(img, img.Bounds(), true, maxDimension, maxBytes)
}

func decode(data []byte, limits media.Limits) (image.Image, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err == nil && int64(config.Width)*int64(config.Height) > limits.MaxPixels {
		return nil, media.Refuse(media.TooManyPixels, "the image is %d by %d pixels", config.Width, config.Height)
	}
	img, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, media.Refuse(media.Corrupt, "the image is damaged (%v)", err)
	}
	return img, nil
}

func encode(img image.Image, area image.Rectangle, lossless bool, maxDimension int, maxBytes int64) (media.Image, error) {
	long := max(area.Dx(), area.Dy(), 1)
	for edge := min(long, maxDimension); edge > 0; edge = edge * 3 / 4 {
		w, h := max(1, (area.Dx()*edge+long/2)/long), max(1, (area.Dy()*edge+long/2)/long)
		dst := image.NewRGBA(image.Rect(0, 0, w, h))
		draw.Draw(dst, dst.Rect, image.White, image.Point{}, draw.Src)
		draw.CatmullRom.Scale(dst, dst.Rect, img, area, draw.Over, nil)
		var out bytes.Buffer
		if lossless && png.Encode(&out, dst) == nil && int64(out.Len()) <= maxBytes {
			return media.Image{Data: out.Bytes(), MIME: "image/png", Width: w, Height: h}, nil
		}
		for _, quality := range []int{85, 70, 50} {
			out.Reset()
			if jpeg.Encode(&out, dst, &jpeg.Options{Quality: quality}) == nil && int64(out.Len()) <= maxBytes {
				return media.Image{Data: out.Bytes(), MIME: "image/jpeg", Width: w, Height: h}, nil
			}
		}
	}
	return media.Image{}, media.Refuse(media.TooLarge, "no copy of the image fits in %s", media.FormatSize(maxBytes))
}

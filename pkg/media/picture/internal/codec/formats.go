package codec

import (
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/picture/internal/bmp"
	"github.com/attache/attache/pkg/media/picture/internal/colour"
	"github.com/attache/attache/pkg/media/picture/internal/heif"
	"github.com/attache/attache/pkg/media/picture/internal/jpegdec"
	"github.com/attache/attache/pkg/media/picture/internal/tiff"
)

// The formats in this file have readers in packages of their own.

func openJPEG(data []byte) (source, error) {
	img, err := jpegdec.Open(data)
	if err != nil {
		return source{}, err
	}
	return source{
		Width: img.Bounds().Dx(), Height: img.Bounds().Dy(), Orientation: exifOrientation(img.EXIF), ICC: img.ICC,
		space:  map[int]colour.Space{1: colour.Grey, 3: colour.RGB, 4: colour.CMYK}[img.Components()],
		decode: img.Whole,
	}, nil
}

func openBMP(data []byte) (source, error) {
	f, err := bmp.Open(data)
	if err != nil {
		return source{}, err
	}
	return source{Width: f.Width, Height: f.Height, ICC: f.ICC, Lossless: true, decode: f.Decode}, nil
}

func openTIFF(data []byte) (source, error) {
	f, err := tiff.Open(data)
	if err != nil {
		return source{}, err
	}
	return source{
		Width: f.Width, Height: f.Height, Orientation: f.Orientation, ICC: f.ICC, Lossless: f.Lossless, Pages: f.Pages,
		Warnings: leftOut(f.Pages, media.WarnPagesLeftOut, "Only the first of the image's %d pages is shown."),
		space:    f.Space,
		decode:   f.Decode,
	}, nil
}

func openHEIF(data []byte) (source, error) {
	f, err := heif.Open(data)
	if err != nil {
		return source{}, err
	}
	warnings := framesLeftOut(f.Frames)
	if warnings == nil {
		warnings = leftOut(f.Images, media.WarnFramesLeftOut, "The file holds %d images, and only the main one is shown.")
	}
	return source{
		Width: f.Size.X, Height: f.Size.Y, Orientation: f.Orientation, ICC: f.ICC, Warnings: warnings,
		Bands: f.Bands, LeastBandPixels: f.TileRowPixels(),
		space:  f.Space,
		decode: f.Decode,
	}, nil
}

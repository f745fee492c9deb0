// Package picturetest makes images for tests, and compares them.
package picturetest

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"testing"

	"golang.org/x/image/draw"
)

// Random returns a seeded generator.
func Random() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// Noise returns random bytes.
func Noise(r *rand.Rand, n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	return data
}

// UpToBits returns a positive number that is as likely to be small as large.
func UpToBits(r *rand.Rand, n int) int { return 1 + r.IntN(1<<r.IntN(n+1)) }

// Repeats returns at least size bytes, which repeat at every length and distance.
func Repeats(r *rand.Rand, size int) []byte {
	data := []byte{0}
	for values := UpToBits(r, 8); len(data) < size; {
		for range UpToBits(r, 6) {
			data = append(data, byte(r.IntN(values)))
		}
		distance := min(UpToBits(r, 17), len(data))
		for range UpToBits(r, 10) {
			data = append(data, data[len(data)-distance])
		}
	}
	return data
}

// Scene is an opaque picture with gradients, waves and a sharp-edged patch, and
// no symmetry. It looks the same at any size.
func Scene(width, height int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			u, v := (float64(x)+0.5)/float64(width), (float64(y)+0.5)/float64(height)
			light := 30 * math.Sin(9*u+14*v*v)
			if u > 0.1 && u < 0.35 && v > 0.2 && v < 0.5 {
				light = 55
			}
			img.SetNRGBA(x, y, color.NRGBA{byte(50 + 140*u + light), byte(50 + 140*v + light), byte(160 - 100*u*v + light), 0xff})
		}
	}
	return img
}

// Grainy adds noise of the given strength to an opaque image, in place.
func Grainy(img *image.NRGBA, strength int) *image.NRGBA {
	r := Random()
	for i, v := range img.Pix {
		if i%4 != 3 {
			img.Pix[i] = byte(min(max(int(v)+r.IntN(2*strength+1)-strength, 0), 0xff))
		}
	}
	return img
}

// JPEG encodes with the standard library.
func JPEG(tb testing.TB, img image.Image, quality int) []byte {
	tb.Helper()
	var file bytes.Buffer
	if err := jpeg.Encode(&file, img, &jpeg.Options{Quality: quality}); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

// PNG encodes with the standard library.
func PNG(tb testing.TB, img image.Image) []byte {
	tb.Helper()
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, img); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

// Decode reads a JPEG or a PNG with the standard library.
func Decode(tb testing.TB, file []byte) image.Image {
	tb.Helper()
	img, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		tb.Fatal(err)
	}
	return img
}

// Scaled is the reference for scaling a part of an image.
func Scaled(img image.Image, area image.Rectangle, width, height int) image.Image {
	scaled := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.CatmullRom.Scale(scaled, scaled.Rect, img, area, draw.Src, nil)
	return scaled
}

// PSNR compares two images in decibels. It is infinite if they are the same,
// and zero if their sizes differ.
func PSNR(a, b image.Image) float64 {
	if a.Bounds().Size() != b.Bounds().Size() {
		return 0
	}
	p, q, squares := samples(a), samples(b), 0.0
	for i := range p {
		d := float64(p[i]) - float64(q[i])
		squares += d * d
	}
	return 10 * math.Log10(255*255*float64(len(p)/4*3)/squares)
}

func samples(img image.Image) []byte {
	rgba := image.NewRGBA(img.Bounds())
	draw.Draw(rgba, rgba.Rect, img, rgba.Rect.Min, draw.Src)
	return rgba.Pix
}

// Furthest is the largest difference between two rows of samples.
func Furthest(a, b []byte) (furthest int) {
	for i := range a {
		furthest = max(furthest, int(a[i])-int(b[i]), int(b[i])-int(a[i]))
	}
	return furthest
}

package main

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/image/draw"
)

func (b *bench) imageQuality() {
	table("Quality, size and memory of model copies", `Each cell is sharp / Attaché.
		SSIM is of luma, in 8 by 8 windows, against a full decode by libvips that x/image/draw has scaled with Catmull-Rom.
		That decode is in sRGB for Attaché, and keeps the file's own colours for sharp, as their copies do.
		Memory is the resident peak of a process that does one file: Node for sharp, and the larger of the command and its child for Attaché.
		The targets are SSIM at most 0.002 lower, size at most 10% larger, and 64 MB at 12 MP.`,
		"File", "SSIM", "Size", "Peak memory", "Targets")
	peer := b.startPeer()
	defer peer.stop()
	for _, path := range append(b.corpusImages(), b.generatedImages()...) {
		job := b.peerFor(path)
		theirPeak, ourPeak := b.coldPeer(job)().Peak, b.prepare(path)().Peak
		theirs := must(os.ReadFile(job.Output))
		ours := must(os.ReadFile(must(filepath.Glob(b.path("sidecars/*")))[0]))
		score := func(file []byte, fullDecode string) float64 {
			peer.do(peerJob{fullDecode, path, job.Output})()
			return fidelity(decode(file), decode(must(os.ReadFile(job.Output))))
		}
		theirScore, ourScore := score(theirs, "pixels"), score(ours, "srgbPixels")

		growth := ratio(len(ours), len(theirs)) - 1
		targets := []string{verdict("SSIM", ourScore >= theirScore-0.002), verdict("size", growth <= 0.1)}
		if strings.Contains(filepath.Base(path), "12mp") {
			targets = append(targets, verdict("memory", ourPeak <= 64e6))
		}
		row(filepath.Base(path), fmt.Sprintf("%.4f / %.4f", theirScore, ourScore),
			fmt.Sprintf("%d kB / %d kB (%+.0f%%)", len(theirs)/1000, len(ours)/1000, 100*growth),
			megabytes(theirPeak)+" / "+megabytes(ourPeak), strings.Join(targets, "; "))
	}
}

func decode(file []byte) image.Image {
	img, _, err := image.Decode(bytes.NewReader(file))
	check(err)
	return img
}

// fidelity is the SSIM of a copy and its original, scaled to the same size.
func fidelity(scaled, original image.Image) float64 {
	reference := image.NewRGBA(scaled.Bounds())
	draw.CatmullRom.Scale(reference, reference.Rect, original, original.Bounds(), draw.Src, nil)
	return ssim(luma(scaled), luma(reference))
}

func luma(img image.Image) *image.Gray {
	grey := image.NewGray(img.Bounds())
	draw.Draw(grey, grey.Rect, img, grey.Rect.Min, draw.Src)
	return grey
}

// ssim averages the structural similarity of windows that overlap by half.
func ssim(a, b *image.Gray) float64 {
	const side, n = 8, 8 * 8
	const c1, c2 = 0.01 * 255 * 0.01 * 255, 0.03 * 255 * 0.03 * 255
	var total, windows float64
	for top := 0; top+side <= a.Rect.Dy(); top += side / 2 {
		for left := 0; left+side <= a.Rect.Dx(); left += side / 2 {
			var meanA, meanB, squares, products float64
			for i := range n {
				at := a.PixOffset(left+i%side, top+i/side)
				p, q := float64(a.Pix[at]), float64(b.Pix[at])
				meanA, meanB, squares, products = meanA+p/n, meanB+q/n, squares+(p*p+q*q)/n, products+p*q/n
			}
			means := meanA*meanA + meanB*meanB
			variances, covariance := squares-means, products-meanA*meanB
			total += (2*meanA*meanB + c1) * (2*covariance + c2) / ((means + c1) * (variances + c2))
			windows++
		}
	}
	return total / windows
}

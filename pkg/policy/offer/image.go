package offer

import (
	"cmp"
	"slices"

	"github.com/attache/attache/pkg/dialect"
	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/policy/profile"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

const (
	// standardEdge is the long edge at which ordinary print is legible.
	standardEdge = 1568
	maxTiles     = 12
)

func offerImage(l *list) {
	why, refused := l.refusesImages()
	if (refused || l.hasWords) && l.Read.crop != (media.Rect{}) {
		l.origin = append(l.origin, wording.Uncropped())
	}
	switch {
	case refused:
		offerImageInWords(l, why)
	case l.hasWords: // a read asked for them
		offerText(l, nil)
	case l.Facts.Model == nil:
		l.ruleOut(wording.NotPrepared)
	case l.Read.crop != media.Rect{}:
		offerCrop(l)
	default:
		offerTiles(l)
		offerSizes(l)
	}
}

// offerSizes offers an image at more than its model copy's size if that is asked for,
// then the model copy, and then a smaller copy if one can be made.
func offerSizes(l *list) {
	model := l.Facts.Model
	edge := max(model.Width, model.Height)
	sharpest := min(edge, l.usefulEdge())
	if l.wantsDetail() {
		sharpest = min(max(l.Facts.Width, l.Facts.Height), l.usefulEdge())
	}
	if sharpest > edge || sharpest < edge && sharpest > l.smallEdge() {
		l.offer(imageForm(l.Reference, l.sharp(sharpest)))
	}
	alreadySmall := model.Size <= l.smallBytes() && edge <= l.smallEdge()
	switch {
	case l.isThin(*model) && edge <= l.usefulEdge():
		l.offer(imageForm(l.Reference, l.sharp(edge)))
	case edge > l.usefulEdge() && l.Quotas.ImagePixels < standardEdge:
		l.ruleOut(wording.TooManyPixels(l.Quotas.ImagePixels))
	case edge > l.usefulEdge():
		// The provider would shrink it as far itself, so nothing is lost.
	case model.Size > l.Quotas.ImageBytes:
		l.ruleOut(wording.TooManyBytes(l.Quotas.ImageBytes, "image"))
	default:
		f := imageForm(l.Reference, media.Rendition{})
		f.Heavy = !alreadySmall
		l.offer(f)
	}
	if !alreadySmall {
		l.offer(imageForm(l.Reference, l.small(min(edge, l.smallEdge()))))
	}
}

// wantsDetail is also true of a figure that the model reads, since its document showed
// the figure smaller.
func (ref *Reference) wantsDetail() bool { return ref.highDetail || ref.figure > 0 }

// usefulEdge is the longest edge that the target takes and makes use of.
func (r *Request) usefulEdge() int {
	return int(min(r.Quotas.ImagePixels, r.Quotas.DetailPixels, 8000))
}

// leastEdge is the side to which a thinner image is padded.
func (r *Request) leastEdge() int { return min(r.Abilities.MinImagePixels, r.smallEdge()) }

func (r *Request) isThin(image media.Object) bool {
	return min(image.Width, image.Height) < r.leastEdge()
}

func (r *Request) smallEdge() int {
	return min(r.usefulEdge(), int(min(r.Quotas.ManyImagePixels, standardEdge)))
}

// smallBytes is the size at which two dozen images fit the request. It moves in
// steps, so that similar requests share their renditions.
func (r *Request) smallBytes() int64 {
	size := int64(500_000)
	for size > 125_000 && size*4/3*24 > r.Most[fit.RequestBytes] {
		size /= 2
	}
	return min(size, r.Quotas.ImageBytes)
}

func (r *Request) small(edge int) media.Rendition {
	return media.Rendition{Form: media.FormImage, Tiles: 1, MinDimension: r.leastEdge(), MaxDimension: edge, MaxBytes: r.smallBytes()}
}

func (r *Request) sharp(edge int) media.Rendition {
	sharp := r.small(edge)
	sharp.MaxBytes = min(max(int64(edge*edge)/3, sharp.MaxBytes), r.Quotas.ImageBytes, media.MaxModelBytes)
	return sharp
}

// blurs reports whether an image is so long and narrow that scaling it to an
// edge would blur its text, as with a screenshot of a whole web page.
func blurs(width, height, edge int) bool {
	long, short := max(width, height, 1), max(min(width, height), 1)
	return long*2 >= short*5 && long > standardEdge*3/2 && short*edge/long*3 < min(short, standardEdge)*2
}

func offerTiles(l *list) {
	if f := &l.Facts; f.Width > f.Height || !blurs(f.Width, f.Height, min(f.Model.Height, l.usefulEdge())) {
		return
	}
	band := max(l.Facts.Width*7/5, standardEdge)
	tiles := min(ceilDiv(l.Facts.Height, band), int(min(l.Most[fit.Images], maxTiles)))
	if tiles < 2 {
		l.ruleOut(wording.OneImage)
	}
	l.offerShrinking(tiles, 2, func(n int) Form {
		r := l.small(l.smallEdge())
		r.Tiles = n
		f := imageForm(l.Reference, r)
		f.NewestOnly = n < tiles
		return f
	})
}

func offerCrop(l *list) {
	edge := max(l.Read.crop.Width, l.Read.crop.Height)
	if sharpest := min(edge, l.usefulEdge()); l.wantsDetail() && sharpest > l.smallEdge() {
		l.offer(imageForm(l.Reference, l.sharp(sharpest)))
	}
	l.offer(imageForm(l.Reference, l.small(min(edge, l.smallEdge()))))
}

// imageForm is the form for a rendition of an image or, if r is zero, for its
// model copy.
func imageForm(ref *Reference, r media.Rendition) Form {
	facts, f := &ref.Facts, Form{As: wire.AsNative, Whole: true}
	r.Crop = ref.Read.crop
	width, height := cmp.Or(r.Crop.Width, facts.Width), cmp.Or(r.Crop.Height, facts.Height)
	if r.Form != "" {
		f.work = []work{ref.work(r, largestTiles(width, height, r))}
	}
	f.write = func(d *draft) {
		d.Coverage = wording.ImageCoverage(facts, r)
		label := []string{wording.Label("Image", ref.Title, d.Coverage)}
		if min(width, height)*min(r.MaxDimension, max(width, height)) < r.MinDimension*max(width, height) && r.Tiles == 1 {
			label = append(label, wording.Padded)
		}
		if r.Crop != (media.Rect{}) {
			label = append(label, d.lose(wording.Cropped()))
		}
		if d.why.Code != "" {
			label = append(label, d.lose(wording.LessSharp(d.why)))
		} else if blurs(width, height/max(r.Tiles, 1), cmp.Or(r.MaxDimension, max(facts.Model.Width, facts.Model.Height))) {
			if label = append(label, d.lose(wording.Blurred())); ref.ReadTool {
				label = append(label, wording.ZoomIn)
			}
		}
		if label = append(label, d.warn(facts.Warnings)); facts.Pages > 1 && ref.env.Does(media.FormOCR) {
			label = append(label, ref.readOn(Read{pages: media.Range{First: 2, Last: facts.Pages}}))
		}
		d.remark(label...)
		images := []media.Object{*facts.Model}
		if r.Form != "" {
			images = d.result(f.work[0]).Objects
		}
		for _, image := range images {
			d.addImage(ref, image)
		}
	}
	return f
}

// largestTiles is the most that a FormImage rendition of a region can yield.
func largestTiles(width, height int, r media.Rendition) media.Rendered {
	// Bands differ by a row when the height does not divide evenly.
	shortest, tallest := height/r.Tiles, ceilDiv(height, r.Tiles)
	scaled := func(side, long int) int {
		return max(min(side, ceilDiv(side*r.MaxDimension, max(long, 1))), r.MinDimension)
	}
	object := media.Object{Size: r.MaxBytes, Width: scaled(width, max(width, shortest)), Height: scaled(tallest, max(width, tallest))}
	return media.Rendered{Objects: slices.Repeat([]media.Object{object}, r.Tiles)}
}

// addImage adds an image. An image with no hash has not been made yet, and stands for
// any image up to its size.
func (d *draft) addImage(ref *Reference, image media.Object) {
	cost := fit.Cost{fit.Images: 1, fit.ImagesAndDocuments: 1, fit.ImagesAndPages: 1}
	cost[fit.Tokens] = ref.Dearest(func(r *profile.Rates) int64 {
		if image.SHA256 == "" {
			return r.ImageTokens.Most(image.Width, image.Height)
		}
		return r.ImageTokens.Of(image.Width, image.Height)
	})
	if int64(max(image.Width, image.Height)) > ref.Quotas.ManyImagePixels {
		cost[fit.LargeImages] = 1
	}
	d.addMedia(dialect.Piece{Block: dialect.Image, FileID: ref.ID, Object: image, Type: image.MIME}, cost)
}

func ceilDiv[N int | int64](a, b N) N { return (a + b - 1) / b }

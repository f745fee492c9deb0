package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

const (
	// standardEdge is the long edge at which ordinary print is legible.
	standardEdge = 1568
	maxTiles     = 12
)

func (l *ladder) offerImage() {
	switch why := l.whyNoImages(); {
	case why != "":
		l.ruleOut(why)
	case l.Facts.Model == nil:
		l.ruleOut("it could not be prepared")
	case l.read.crop != media.Rect{}:
		l.offerCrop()
	default:
		l.offerTiles()
		l.offerSizes()
	}
}

// offerSizes offers an image sharper than its model copy if that is asked for,
// then the copy, and then a smaller one if there can be one.
func (l *ladder) offerSizes() {
	model := l.Facts.Model
	edge := max(model.Width, model.Height)
	sharpest := min(edge, l.usefulEdge())
	if l.highDetail {
		sharpest = min(max(l.Facts.Width, l.Facts.Height), l.usefulEdge())
	}
	if sharpest > edge || sharpest < edge && sharpest > l.smallEdge() {
		l.offer(l.picture(l.sharp(sharpest)))
	}
	alreadySmall := model.Size <= l.smallBytes() && edge <= l.smallEdge()
	switch {
	case edge > l.usefulEdge() && l.quotas.ImagePixels < standardEdge:
		l.ruleOut(fmt.Sprintf("it is over the limit of %d pixels for one image", l.quotas.ImagePixels))
	case edge > l.usefulEdge():
		// The provider would shrink it as far itself, so nothing is lost.
	case model.Size > l.quotas.ImageBytes:
		l.ruleOut("it is over the limit of " + media.FormatSize(l.quotas.ImageBytes) + " for one image")
	default:
		f := l.picture(media.Rendition{})
		f.bulky = !alreadySmall
		l.offer(f)
	}
	if !alreadySmall {
		l.offer(l.picture(l.small(min(edge, l.smallEdge()))))
	}
}

// usefulEdge is the longest edge that the target takes and makes use of.
func (s *scope) usefulEdge() int { return int(min(s.quotas.ImagePixels, s.quotas.DetailPixels, 8000)) }

func (s *scope) smallEdge() int {
	return min(s.usefulEdge(), int(min(s.quotas.ManyImagePixels, standardEdge)))
}

// smallBytes is the size at which two dozen images fit the request. It moves in
// steps, so that similar requests share their renditions.
func (s *scope) smallBytes() int64 {
	size := int64(500_000)
	for size > 125_000 && size*4/3*24 > s.most[requestBytes] {
		size /= 2
	}
	return min(size, s.quotas.ImageBytes)
}

func (s *scope) small(edge int) media.Rendition {
	return media.Rendition{Form: media.FormImage, Tiles: 1, MaxDimension: edge, MaxBytes: s.smallBytes()}
}

func (s *scope) sharp(edge int) media.Rendition {
	r := s.small(edge)
	r.MaxBytes = min(max(int64(edge*edge)/3, r.MaxBytes), s.quotas.ImageBytes, media.MaxModelBytes)
	return r
}

// blurs reports whether an image is so long and narrow that scaling it to an
// edge would blur its text, as with a screenshot of a whole web page.
func blurs(width, height, edge int) bool {
	long, short := edges(width, height)
	if long*2 < short*5 || long <= standardEdge*3/2 {
		return false
	}
	return short*int64(edge)/long*3 < min(short, standardEdge)*2
}

func (l *ladder) offerTiles() {
	if f := &l.Facts; f.Width > f.Height || !blurs(f.Width, f.Height, min(f.Model.Height, l.usefulEdge())) {
		return
	}
	band := max(l.Facts.Width*7/5, standardEdge)
	tiles := min(ceilDiv(l.Facts.Height, band), int(min(l.most[images], maxTiles)))
	if tiles < 2 {
		l.ruleOut("this model takes one image at most")
	}
	for _, n := range halvings(tiles, 2) {
		r := l.small(l.smallEdge())
		r.Tiles = n
		f := l.picture(r)
		f.fresh = n < tiles
		l.offer(f)
	}
}

func (l *ladder) offerCrop() {
	edge := max(l.read.crop.Width, l.read.crop.Height)
	r := l.small(min(edge, l.smallEdge()))
	if sharpest := min(edge, l.usefulEdge()); l.highDetail && sharpest > r.MaxDimension {
		sharp := l.sharp(sharpest)
		sharp.Crop = l.read.crop
		l.offer(l.picture(sharp))
	}
	r.Crop = l.read.crop
	l.offer(l.picture(r))
}

// picture is the form for a rendition of an image or, if r is zero, for its
// model copy.
func (m *mention) picture(r media.Rendition) form {
	f := form{as: wire.AsNative, whole: true}
	if r.Form != "" {
		f.needs = []Need{m.need(r)}
	}
	f.compose = func(why string, s *Supplies) (v view) {
		objects := []media.Object{*m.Facts.Model}
		switch {
		case r.Form != "" && s == nil:
			objects = m.standIns(r)
		case r.Form != "":
			objects = s.Rendered[m.need(r)].Objects
		}
		v.coverage = m.imageCoverage(r, objects)
		label := "Image " + m.title + ", " + v.coverage + "."
		if r.Crop != (media.Rect{}) {
			label = join(label, v.loseBecause("This is only a part of it", whyAsked))
		}
		label = join(label, m.detailLoss(&v, r, why))
		v.say(remark(label, v.warn(m.Facts.Warnings)))
		for _, object := range objects {
			m.addImage(&v, object, r.Form != "" && s == nil)
		}
		return v
	}
	return f
}

// detailLoss says that an image is less sharp than it should be, if it is.
func (m *mention) detailLoss(v *view, r media.Rendition, why string) string {
	width, height := m.region(r)
	edge := cmp.Or(r.MaxDimension, max(m.Facts.Model.Width, m.Facts.Model.Height))
	switch {
	case why != "":
		return v.loseBecause("Fine detail may be lost", why)
	case !blurs(width, height/max(r.Tiles, 1), edge):
		return ""
	}
	loss := v.disclose("It is so long and narrow that small print may be illegible at this scale.")
	if m.readTool {
		return join(loss, "To zoom in, call "+wire.ReadToolName+` with "crop".`)
	}
	return loss
}

// region is the size of what a rendition shows, in the original's pixels.
func (m *mention) region(r media.Rendition) (width, height int) {
	return cmp.Or(r.Crop.Width, m.Facts.Width), cmp.Or(r.Crop.Height, m.Facts.Height)
}

// standIns are the largest images that a FormImage rendition can yield.
func (m *mention) standIns(r media.Rendition) []media.Object {
	width, height := m.region(r)
	// Bands differ by a row when the height does not divide evenly.
	shortest, tallest := height/r.Tiles, ceilDiv(height, r.Tiles)
	scaled := func(side, long int) int { return min(side, ceilDiv(side*r.MaxDimension, max(long, 1))) }
	object := media.Object{
		Size:  r.MaxBytes,
		Width: scaled(width, max(width, shortest)), Height: scaled(tallest, max(width, tallest)),
	}
	return slices.Repeat([]media.Object{object}, r.Tiles)
}

func (m *mention) imageCoverage(r media.Rendition, objects []media.Object) string {
	original := pixels(m.Facts.Width, m.Facts.Height)
	first := objects[0]
	switch c := r.Crop; {
	case c != media.Rect{}:
		return fmt.Sprintf("the %s region at %d,%d of %s", pixels(c.Width, c.Height), c.X, c.Y, original)
	case len(objects) > 1:
		return fmt.Sprintf("%s in %d tiles from top to bottom", original, len(objects))
	case r.Form != "":
		// The exact size is not known until it is made, and must not move the plan.
		return fmt.Sprintf("%s shown at up to %d pixels a side", original, r.MaxDimension)
	case first.Width != m.Facts.Width || first.Height != m.Facts.Height:
		return original + " scaled to " + pixels(first.Width, first.Height)
	}
	return original
}

// addImage adds an image, or one that stands in for any image within its size.
func (m *mention) addImage(v *view, image media.Object, standIn bool) {
	cost := load{images: 1, imagesAndDocuments: 1, imagesAndPages: 1}
	cost[tokens] = m.dearest(func(r *rates) int64 {
		if standIn {
			return r.ImageTokens.most(image.Width, image.Height)
		}
		return r.ImageTokens.of(image.Width, image.Height)
	})
	if int64(max(image.Width, image.Height)) > m.quotas.ManyImagePixels {
		cost[largeImages] = 1
	}
	v.addMedia(Piece{Kind: media.KindImage, FileID: m.ID, Object: image, Type: image.MIME}, cost)
}

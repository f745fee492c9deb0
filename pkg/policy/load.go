package policy

import (
	"strconv"

	"github.com/attache/attache/pkg/media"
)

// resource is something that a request has only so much of. Counts come before
// bytes and tokens because relieving a count relieves those too.
type resource int

const (
	documents resource = iota
	images
	imagesAndDocuments
	pages
	imagesAndPages
	audioFiles
	videoFiles
	audioSeconds
	videoSeconds
	// largeImages are allowed only while a request has few images.
	largeImages
	documentBytes
	requestBytes
	textBytes
	tokens
	resources
)

// load is an amount of each resource.
type load [resources]int64

func (l *load) add(other *load) {
	for r := range l {
		l[r] += other[r]
	}
}

func (l *load) subtract(other *load) {
	for r := range l {
		l[r] -= other[r]
	}
}

func (l *load) raiseTo(other *load) {
	for r := range l {
		l[r] = max(l[r], other[r])
	}
}

// capacity is what all the attachments of one request may take.
type capacity struct {
	most       load
	manyImages int64
}

// exceededBy returns the first resource that a load has too much of.
func (c *capacity) exceededBy(l *load) (resource, bool) {
	for r := range resources {
		if l[r] > c.limit(r, l) {
			return r, true
		}
	}
	return 0, false
}

func (c *capacity) holds(l *load) bool {
	_, exceeded := c.exceededBy(l)
	return !exceeded
}

// canReplace reports whether a load takes no more of anything limited than the
// one that was planned.
func (c *capacity) canReplace(planned, l *load) bool {
	for r := range resources {
		if l[r] > planned[r] && (c.most[r] < unlimited || r == largeImages) {
			return false
		}
	}
	return true
}

func (c *capacity) limit(r resource, l *load) int64 {
	if r == largeImages && l[imagesAndDocuments] > c.manyImages {
		return 0
	}
	return c.most[r]
}

// describe words a limit, to follow "the limit of".
func (c *capacity) describe(r resource) string {
	switch r {
	case largeImages:
		return strconv.FormatInt(c.manyImages, 10) + " images when any is large"
	case documentBytes:
		return media.FormatSize(c.most[r]) + " of PDFs"
	case requestBytes:
		return media.FormatSize(c.most[r]) + " of encoded attachments"
	case textBytes:
		return media.FormatSize(c.most[r]) + " of text"
	}
	nouns := [resources][2]string{
		documents:          {"PDF", "PDFs"},
		images:             {"image", "images"},
		imagesAndDocuments: {"image or PDF", "images and PDFs"},
		pages:              {"PDF page", "PDF pages"},
		imagesAndPages:     {"image or PDF page", "images and PDF pages"},
		audioFiles:         {"recording", "recordings"},
		videoFiles:         {"video", "videos"},
		audioSeconds:       {"second of audio", "seconds of audio"},
		videoSeconds:       {"second of video", "seconds of video"},
		tokens:             {"token for attachments", "tokens for attachments"},
	}
	if c.most[r] == 1 {
		return "1 " + nouns[r][0]
	}
	return strconv.FormatInt(c.most[r], 10) + " " + nouns[r][1]
}

package webpage

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/attache/attache/pkg/media/internal/encoded"
	"github.com/attache/attache/pkg/media/internal/figure"
	"github.com/attache/attache/pkg/media/internal/markdown"
)

// mark gives what stands in the text for an element that is not text.
func (d *document) mark(n *html.Node) string {
	switch n.DataAtom {
	case atom.Img:
		return d.picture(n, attribute(n, "src"))
	case atom.Svg:
		return d.drawing(n)
	case atom.Video, atom.Audio:
		return d.w.Figure(markdown.Recording, label(n))
	case atom.Canvas:
		return d.w.Figure(markdown.Diagram, label(n))
	}
	// Frames with no size count visitors.
	if d.hidden || number(n, "width", 2) <= 1 {
		return ""
	}
	return d.w.Figure(markdown.Object, cmp.Or(label(n), absolute(attribute(n, "src"))))
}

func (d *document) picture(n *html.Node, address string) string {
	var p figure.Picture
	if address = strings.TrimSpace(address); strings.HasPrefix(address, "data:") {
		p.Read = func() ([]byte, error) { return encoded.DataURL(address), nil }
	} else if d.options.Picture != nil {
		p = d.options.Picture(address)
	}
	p.Description, p.Size = label(n), figure.Size{Width: pixels(n, "width"), Height: pixels(n, "height")}
	// An empty alt is how a page says that a picture is an ornament.
	if p.Read == nil && p.Description == "" && (has(n, "alt") || d.hidden) {
		return ""
	}
	return d.w.Picture(p)
}

// Drawing returns the mark for an SVG file, with the labels in it.
func Drawing(svg []byte, w *markdown.Writer) string {
	root, _ := parse(svg)
	return cmp.Or((&document{w: w}).drawing(root), w.Figure(markdown.Diagram, ""))
}

// drawing gives the pictures and the labels in an SVG. A small SVG with neither is
// taken for an icon, and gives nothing.
func (d *document) drawing(svg *html.Node) string {
	const largestIcon = 100
	var pictures, labels []string
	for n := range svg.Descendants() {
		switch {
		case n.Type != html.ElementNode:
		case n.Data == "image":
			pictures = append(pictures, d.picture(n, attribute(n, "href")))
		case n.Data == "text", n.Data == "foreignObject":
			labels = append(labels, words(n))
		}
	}
	if labels != nil || pictures == nil && pixels(svg, "height") > largestIcon {
		pictures = append(pictures, d.w.Figure(markdown.Diagram, cmp.Or(strings.Join(labels, "; "), label(svg))))
	}
	return strings.Join(pictures, " ")
}

func label(n *html.Node) string {
	return cmp.Or(attribute(n, "alt"), attribute(n, "aria-label"), attribute(n, "title"))
}

// pixels is 0 for a length that is not given, or depends on the window.
func pixels(n *html.Node, dimension string) float64 {
	for _, length := range []string{css(n, dimension), attribute(n, dimension)} {
		if value, err := strconv.ParseFloat(strings.TrimSuffix(length, "px"), 64); err == nil {
			return max(value, 1)
		}
	}
	return 0
}

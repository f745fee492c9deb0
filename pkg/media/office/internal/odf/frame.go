package odf

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/attache/attache/pkg/media/internal/figure"
	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/internal/xmlwalk"
)

// frameContent is the first of a frame's children. The later children are
// fallbacks, for programs that cannot show the first.
type frameContent struct {
	figure   markdown.Figure
	equation string
	plot     markdown.Plot
	blocks   markdown.Fragment
}

// frame writes a picture, a text box or an object, in a line if there is one.
func (r *reader) frame(x *xmlwalk.Walker, line *markdown.Line) {
	var (
		box         = boxOf(x)
		content     frameContent
		picture     figure.Picture
		description string
		found       bool
	)
	for name := range x.Children() {
		// An SVG drawing is followed by a bitmap of the same drawing.
		if name == "image" {
			picture = r.picture(x, picture)
		}
		if name == "title" || name == "desc" {
			description = joined(description, x.Text())
		} else if !found {
			content, found = r.frameContent(x, name)
		}
	}
	picture.Size = figure.Size{Width: box.Width, Height: box.Height}
	own := cmp.Or(line, r.w.Line())
	own.Plain(content.equation)
	switch content.figure {
	case markdown.Picture:
		picture.Description = description
		own.Plain(r.w.Picture(picture))
	case markdown.Object:
		own.Plain(r.w.Embedded(description, picture))
	case markdown.Recording:
		own.Plain(r.w.Figure(markdown.Recording, description))
	case markdown.Chart:
		content.plot.Titles = append(content.plot.Titles, description)
		own.AnchorAt(box, func() { r.w.Chart(content.plot) })
	}
	own.AnchorAt(box, func() { r.w.Place(content.blocks) })
	if line == nil {
		own.End(markdown.Role{})
	}
}

// boxOf gives the place of the current shape, if it states one.
func boxOf(x *xmlwalk.Walker) markdown.Box {
	length := func(name string) float64 { return figure.Pixels(x.Attr(name)) }
	box := markdown.Box{X: length("x"), Y: length("y"), Width: length("width"), Height: length("height")}
	// A shape that is turned is moved into place afterwards.
	if _, move, turned := strings.Cut(x.Attr("transform"), "translate"); turned {
		left, top, _ := strings.Cut(strings.Trim(move, " ()"), " ")
		box.X, box.Y = figure.Pixels(left), figure.Pixels(top)
	}
	return box
}

// picture gives the current image, unless the frame already has a bitmap.
func (r *reader) picture(x *xmlwalk.Walker, earlier figure.Picture) figure.Picture {
	if earlier.Read != nil && !slices.Contains([]string{".svg", ".svm", ".emf", ".wmf", ".pdf", ".eps"}, path.Ext(earlier.Name)) {
		return earlier
	}
	return r.file.Picture(r.file.Resolve("", x.Attr("href")))
}

func (r *reader) frameContent(x *xmlwalk.Walker, name string) (content frameContent, found bool) {
	switch name {
	case "text-box":
		content.blocks = r.w.SetAside(func() { r.blocks(x) })
	case "table":
		content.blocks = r.w.SetAside(func() { r.table(x) })
	case "image":
		content = frameContent{figure: markdown.Picture, blocks: r.w.SetAside(func() { r.blocks(x) })}
	case "plugin":
		content.figure = markdown.Recording
	case "object", "object-ole":
		content.figure = markdown.Object
		r.file.Load(path.Join(x.Attr("href"), "content.xml"), func(x *xmlwalk.Walker) {
			if x.Name() == "math" {
				content = frameContent{equation: equation(x)}
			} else if plot := r.chart(x); plot.Types != nil {
				content = frameContent{figure: markdown.Chart, plot: plot}
			}
		})
	default:
		return content, false
	}
	return content, true
}

// joined adds to a description, up to a length that no real description reaches.
func joined(description, more string) string {
	if description == "" || more == "" || len(description) > 4096 {
		return cmp.Or(description, more)
	}
	return description + "; " + more
}

// equation prefers the formula as its author typed it to the bare symbols.
func equation(x *xmlwalk.Walker) string {
	var typed string
	var symbols strings.Builder
	for name := range x.Descendants() {
		switch name {
		case "annotation":
			typed = x.Text()
		case "mi", "mn", "mo", "mtext":
			symbols.WriteString(x.Text() + " ")
		}
	}
	return "$" + strings.Join(strings.Fields(cmp.Or(typed, symbols.String())), " ") + "$"
}

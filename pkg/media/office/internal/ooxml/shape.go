package ooxml

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/attache/attache/pkg/media/internal/figure"
	"github.com/attache/attache/pkg/media/internal/markdown"
	"github.com/attache/attache/pkg/media/internal/xmlwalk"
)

// shape is what the properties of the current shape have said.
type shape struct {
	description string
	placeholder Placeholder
	hidden      bool

	// box is in pixels. Its corner counts only if it is positioned.
	box        markdown.Box
	positioned bool
	// inner is the size of a group in the coordinates of its members.
	inner figure.Size

	// image waits for the end of the shape, since its size comes after it.
	image     *Part
	cropped   bool
	recording bool
	embedded  bool
}

// Placeholder is the part that a shape plays in a slide's layout.
type Placeholder struct{ Type, Index string }

// ReadPlaceholder reads a ph element.
func ReadPlaceholder(x *xmlwalk.Walker) Placeholder {
	return Placeholder{cmp.Or(x.Attr("type"), "body"), x.Attr("idx")}
}

// IsTitle reports whether the placeholder is a slide's title.
func (p Placeholder) IsTitle() bool { return p.Type == "title" || p.Type == "ctrTitle" }

// ReadBox reads an xfrm element, in pixels. inner is the size of the
// coordinate space in which a group's members are placed.
func ReadBox(x *xmlwalk.Walker) (box markdown.Box, inner figure.Size) {
	for name := range x.Children() {
		switch name {
		case "off":
			box.X, box.Y = pixels(x, "x"), pixels(x, "y")
		case "ext":
			box.Width, box.Height = pixels(x, "cx"), pixels(x, "cy")
		case "chExt":
			inner = figure.Size{Width: pixels(x, "cx"), Height: pixels(x, "cy")}
		}
	}
	return box, inner
}

func pixels(x *xmlwalk.Walker, attribute string) float64 {
	return float64(x.Int(attribute, 0)) * figure.EMU
}

func (d *Drawing) readProperty(x *xmlwalk.Walker, name string) {
	s := &d.shape
	switch name {
	case "shape":
		// A group in the old drawing language has no other end to its members.
		d.markImage()
		s.box.Width, s.box.Height = styleLength(x, "width"), styleLength(x, "height")
		fallthrough
	case "docPr", "cNvPr":
		s.description = cmp.Or(x.Attr("descr"), x.Attr("alt"), x.Attr("title"), s.description)
		s.hidden = s.hidden || x.Bool("hidden", false)
	case "ph":
		s.placeholder = ReadPlaceholder(x)
	case "xfrm":
		// Word has placed the shape before it comes to this.
		box, inner := ReadBox(x)
		if s.inner = inner; d.Line == nil {
			s.box, s.positioned = box, true
		}
	case "extent", "ext":
		if x.Attr("cx") != "" {
			s.box.Width, s.box.Height = pixels(x, "cx"), pixels(x, "cy")
		}
	case "positionH":
		s.box.X, s.positioned = offset(x), true
	case "positionV":
		s.box.Y = offset(x)
	case "videoFile", "audioFile", "wavAudioFile":
		s.recording = true
	case "oleObj", "OLEObject", "objectEmbed":
		s.description, s.embedded = cmp.Or(s.description, x.Attr("progId"), x.Attr("ProgID")), true
	case "blip", "imagedata", "contentPart":
		// Old text boxes carry an image element that refers to nothing.
		if id := cmp.Or(x.Attr("embed"), x.Attr(":id"), x.Attr("relid")); name != "imagedata" || id != "" || x.Attr("src") != "" {
			if s.image != nil {
				d.markImage()
			}
			s.image = d.Part.ByID(id)
		}
	case "srcRect":
		const tenth = 10_000
		s.cropped = max(x.Int("l", 0)+x.Int("r", 0), x.Int("t", 0)+x.Int("b", 0)) > tenth
	}
}

// offset reads where Word anchors a shape, along one axis. It places a shape
// that is aligned as it would on a usual page.
func offset(x *xmlwalk.Walker) (at float64) {
	for name := range x.Children() {
		text := x.Text()
		if emu, _ := strconv.Atoi(text); name == "posOffset" {
			at = float64(emu) * figure.EMU
		} else if name == "align" {
			at = map[string]float64{"center": 2, "right": 4, "bottom": 8}[text] * figure.Inch
		}
	}
	return at
}

// styleLength reads a length from a style such as "width:12pt;height:9pt".
func styleLength(x *xmlwalk.Walker, property string) float64 {
	for declaration := range strings.SplitSeq(x.Attr("style"), ";") {
		if name, value, _ := strings.Cut(declaration, ":"); strings.TrimSpace(name) == property {
			return figure.Pixels(value)
		}
	}
	return 0
}

// size is how large the shape is shown.
func (d *Drawing) size() figure.Size {
	return figure.Size{Width: d.shape.box.Width * cmp.Or(d.scale.Width, 1), Height: d.shape.box.Height * cmp.Or(d.scale.Height, 1)}
}

// markImage marks the picture, recording or object that the shape has named.
func (d *Drawing) markImage() {
	s := &d.shape
	var picture figure.Picture
	if s.image != nil {
		picture = s.image.Picture()
		picture.Size = d.size()
	}
	switch {
	case s.embedded:
		d.mark(d.Writer.Embedded(s.description, picture))
	case s.image == nil:
	case s.recording:
		d.mark(d.Writer.Figure(markdown.Recording, s.description))
	default:
		picture.Description, picture.Cropped = s.description, s.cropped
		d.mark(d.Writer.Picture(picture))
	}
	s.image, s.cropped, s.embedded = nil, false, false
}

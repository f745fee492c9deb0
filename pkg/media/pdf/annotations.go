package pdf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/attache/attache/pkg/media/pdf/internal/layout"
	"github.com/attache/attache/pkg/media/pdf/internal/object"
)

// maxAnnotations bounds those of one page.
const maxAnnotations = 2000

const commentLabel = "Comment"

// annotations is what is laid over a page.
type annotations struct {
	// fields holds the box of each form field, and values those fields that are
	// not read from their glyphs.
	fields []layout.Box
	values fields
	struck []layout.Box
	links  []layout.Link
	files  []object.Value
	// notes are what a viewer shows beside the page rather than on it.
	notes []string
}

func readAnnotations(page object.Value, filled bool) (all annotations) {
	const hidden = 1 << 1
	n := 0
	for a := range page.Key("Annots").Items() {
		if n++; n > maxAnnotations || len(all.links)+len(all.struck) > maxAnnotations {
			break
		}
		switch a.Key("Subtype").Name() {
		case "Widget":
			all.fields = append(all.fields, boxOf(a.Key("Rect").Floats()))
			if !filled || a.Key("F").Int()&hidden != 0 {
				continue
			}
			if f, ok := readField(a); ok {
				all.values = append(all.values, f)
			}
		case "Link":
			all.addLink(a)
		case "FileAttachment":
			all.files = append(all.files, a.Key("FS"))
		case "StrikeOut":
			all.struck = append(all.struck, areas(a)...)
			fallthrough
		case "Text", "Highlight", "Underline", "Squiggly", "Caret", "Square", "Circle", "Line", "Polygon", "PolyLine", "Ink":
			if comment := oneLine(a.Key("Contents").Text()); comment != "" {
				all.notes = append(all.notes, note(commentLabel, comment))
			}
		}
	}
	return all
}

// addLink leaves out links within the file, and addresses that are really a
// program or a file.
func (all *annotations) addLink(a object.Value) {
	const longest = 2000
	address := oneLine(string(a.Key("A", "URI").Bytes()))
	scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
	if address == "" || address[0] == '#' || len(address) > longest || scheme == "javascript" || scheme == "data" {
		return
	}
	for _, bracket := range [...]string{" ", "(", ")", "[", "]"} {
		address = strings.ReplaceAll(address, bracket, fmt.Sprintf("%%%X", bracket))
	}
	for _, box := range areas(a) {
		all.links = append(all.links, layout.Link{Box: box, Address: address})
	}
}

// areas returns a box for each line of text that an annotation covers.
func areas(a object.Value) (boxes []layout.Box) {
	const mostLines, quadrilateral = 100, 8
	points := a.Key("QuadPoints").Floats()
	if len(points) < quadrilateral || len(points) > mostLines*quadrilateral {
		points = a.Key("Rect").Floats()
	}
	for corners := range slices.Chunk(points, quadrilateral) {
		boxes = append(boxes, boxOf(corners))
	}
	return boxes
}

// boxOf returns the box around some points, which are given as x, y, x, y.
func boxOf(points []float64) (b layout.Box) {
	for i := 0; i+1 < len(points); i += 2 {
		point := layout.Point(points[i], points[i+1])
		if i == 0 {
			b = point
		}
		b = b.Union(point)
	}
	return b
}

// note is a line that tells of something beside a page's text.
func note(label, text string) string { return "[" + label + ": " + text + "]" }

// oneLine makes some text fit between brackets.
func oneLine(text string) string { return strings.Join(strings.Fields(clean(text)), " ") }

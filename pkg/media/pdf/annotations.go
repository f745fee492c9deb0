package pdf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/attache/attache/pkg/media/pdf/internal/content"
	"github.com/attache/attache/pkg/media/pdf/internal/layout"
	"github.com/attache/attache/pkg/media/pdf/internal/object"
)

// maxAnnotations bounds the annotations of one page. Of any further ones, only
// the text that they draw is read.
const maxAnnotations = 2000

const commentLabel = "Comment"

// annotations is what is laid over a page.
type annotations struct {
	// fields holds the box of each form field, and values those fields that are
	// not read from their glyphs.
	fields      []layout.Box
	values      fields
	appearances []content.Appearance
	struck      []layout.Box
	links       []layout.Link
	files       []object.Value
	// notes are what a viewer shows beside the page rather than on it.
	notes []string
}

func readAnnotations(page object.Value, form form) (all annotations) {
	const hidden, noView = 1 << 1, 1 << 5
	n := 0
	for a := range page.Key("Annots").Items() {
		isShown, look := a.Key("F").Int()&(hidden|noView) == 0, appearance(a)
		subtype := a.Key("Subtype").Name()
		if n++; n > maxAnnotations || len(all.links)+len(all.struck) > maxAnnotations {
			subtype = ""
		}
		switch subtype {
		case "Widget":
			all.fields = append(all.fields, boxOf(a))
			if f, fromValue := form.readField(a, look.IsStream()); fromValue && isShown {
				all.values, isShown = append(all.values, f), false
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
		if isShown && look.IsStream() {
			all.appearances = append(all.appearances, content.Appearance{Form: look, Box: boxOf(a)})
		}
	}
	return all
}

// appearance returns what an annotation draws in its present state.
func appearance(a object.Value) object.Value {
	normal := a.Key("AP", "N")
	if normal.IsStream() || !normal.Exists() {
		return normal
	}
	return normal.Key(a.Key("AS").Name())
}

func boxOf(a object.Value) layout.Box { return layout.Around(a.Key("Rect").Floats()) }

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
		boxes = append(boxes, layout.Around(corners))
	}
	return boxes
}

// note is a line that tells of something beside a page's text.
func note(label, text string) string { return "[" + label + ": " + text + "]" }

// oneLine makes some text fit between brackets.
func oneLine(text string) string { return strings.Join(strings.Fields(clean(text)), " ") }

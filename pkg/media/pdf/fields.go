package pdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media/pdf/internal/layout"
	"github.com/attache/attache/pkg/media/pdf/internal/object"
)

// A tick is often a drawing, and the choice in a list only a coloured bar.
// Other fields leave it to the viewer to draw their values. All these are
// written from their values, and what they draw is not read.

// form is what a file says of all its fields.
type form struct {
	// filled says that some field has a value.
	filled bool
	// stale says that viewers must draw the fields anew.
	stale bool
}

func readForm(acroForm object.Value) form {
	return form{filled: isFilledIn(acroForm), stale: string(acroForm.Key("NeedAppearances").Token) == "true"}
}

// field is a form field, and either its tick or its lines of text.
type field struct {
	layout.Box
	tick  string
	lines []string
}

type fields []field

// isFilledIn reports whether any of a form's fields has a value.
func isFilledIn(form object.Value) bool {
	seen := object.Visited{}
	var hasValue func(list object.Value, depth int) bool
	hasValue = func(list object.Value, depth int) bool {
		for f := range list.Items() {
			value := f.Key("V").First()
			if value.Text() != "" || value.Name() != "" && value.Name() != "Off" ||
				seen.Enter(f, depth) && hasValue(f.Key("Kids"), depth+1) {
				return true
			}
		}
		return false
	}
	return hasValue(form.Key("Fields"), 0)
}

// readField reports false for a field whose own glyphs will do.
func (form form) readField(widget object.Value, isDrawn bool) (f field, fromValue bool) {
	const password, comboBox = 1 << 13, 1 << 17
	f.Box = boxOf(widget)
	value, flags := inherited(widget, "V"), inherited(widget, "Ff").Int()
	// Of a form's fields, only those that are ticked have an appearance state.
	switch state := widget.Key("AS").Name(); {
	case state == "Off":
		f.tick = layout.Unticked
		return f, form.filled
	case state != "", value.Name() != "" && value.Name() != "Off" && widget.Key("AP", "N", value.Name()).Exists():
		f.tick = layout.Ticked
		return f, form.filled
	case inherited(widget, "FT").Name() == "Ch":
		f.lines = []string{strings.Join(chosen(value, inherited(widget, "Opt")), ", ")}
		return f, f.lines[0] != "" || form.filled && flags&comboBox == 0
	case flags&password != 0:
		f.lines = []string{strings.Repeat("*", utf8.RuneCountInString(value.Text()))}
	default:
		f.lines = strings.FieldsFunc(value.Text(), func(r rune) bool { return r == '\r' || r == '\n' })
	}
	return f, len(f.lines) > 1 || !isDrawn || form.stale && inherited(widget, "FT").Name() == "Tx"
}

func inherited(field object.Value, key string) object.Value {
	const deepest = 16
	for range deepest {
		if value := field.Key(key); value.Exists() {
			return value
		}
		field = field.Key("Parent")
	}
	return object.Value{}
}

// chosen returns the labels of a list's values. A combo box may hold text that
// is none of its options.
func chosen(values, options object.Value) (labels []string) {
	labelOf := map[string]string{}
	for option := range options.Items() {
		for label := range option.Items() {
			labelOf[option.First().Text()] = label.Text()
		}
	}
	for value := range values.Items() {
		labels = append(labels, cmp.Or(labelOf[value.Text()], value.Text()))
	}
	return labels
}

// draw adds the fields' values to a page's glyphs: ☑ or ☐, the options that are
// chosen, or lines of text.
func (all fields) draw(glyphs []layout.Glyph) []layout.Glyph {
	for _, f := range all {
		if f.tick != "" {
			glyphs = slices.DeleteFunc(glyphs, f.isPrintedBox)
		}
	}
	for _, f := range all {
		glyphs = f.draw(glyphs)
	}
	return glyphs
}

// isPrintedBox reports whether a glyph is a box or a sign that the page has
// under the field.
func (f field) isPrintedBox(g layout.Glyph) bool {
	r, _ := utf8.DecodeRuneInString(g.Text)
	return f.Contains(g.X+g.Width/2, g.Y+g.Size/3) && !isAlphanumeric(r)
}

func (f field) draw(glyphs []layout.Glyph) []layout.Glyph {
	const leading, padding = 1.2, 2
	width, height := f.Width(), f.Height()
	if f.tick != "" {
		size := min(width, height, 12)
		return append(glyphs, layout.Glyph{Text: f.tick + " ", X: f.MinX, Y: f.MinY + height/2 - size/3, DX: 1, Width: size, Size: size})
	}
	size := min(height/float64(len(f.lines))/leading, 10)
	y := f.MaxY - leading*size
	if len(f.lines) == 1 && height < 3*size {
		y = f.MinY + height/2 - size/3
	}
	for _, line := range f.lines {
		guessedWidth := min(float64(utf8.RuneCountInString(line))*size/2, width)
		glyphs = append(glyphs, layout.Glyph{Text: " " + line + " ", X: f.MinX + padding, Y: y, DX: 1, Width: guessedWidth, Size: size})
		y -= leading * size
	}
	return glyphs
}

package content

import (
	"github.com/attache/attache/pkg/media/pdf/internal/layout"
	"github.com/attache/attache/pkg/media/pdf/internal/object"
)

// Appearance is a form that an annotation draws over its page, in a box.
type Appearance struct {
	Form object.Value
	Box  layout.Box
}

// drawAppearance scales the form to fill its box, as ISO 32000-1 says in 12.5.5.
// Only its text is kept: its borders and strokes are no part of a table.
func (r *Reader) drawAppearance(a Appearance, pageResources object.Value) {
	from := formMatrix(a.Form).box(layout.Around(a.Form.Key("BBox").Floats()))
	if from.Width() <= 0 || from.Height() <= 0 || a.Box.Width() <= 0 || a.Box.Height() <= 0 {
		return
	}
	x, y := a.Box.Width()/from.Width(), a.Box.Height()/from.Height()
	resources := r.formResources
	if !resources.Exists() {
		resources = pageResources
	}
	drawing := r.page.Drawing
	r.inAnnotation = true
	r.drawForm(a.Form, resources, newState(matrix{x, 0, 0, y, a.Box.MinX - x*from.MinX, a.Box.MinY - y*from.MinY}))
	r.inAnnotation, r.page.Drawing = false, drawing
}

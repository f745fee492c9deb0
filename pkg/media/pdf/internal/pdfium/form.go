package pdfium

import (
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// Toggle is a check box or a radio button.
type Toggle struct {
	Box structs.FPDF_FS_RECTF
	On  bool
}

// Toggles returns those of a page's toggles that can be read.
func (d *Document) Toggles(number int) []Toggle {
	count, err := d.engine.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: d.page(number)})
	if err != nil {
		return nil
	}
	var toggles []Toggle
	for i := range count.Count {
		if t, ok := d.toggle(number, i); ok {
			toggles = append(toggles, t)
		}
	}
	return toggles
}

func (d *Document) toggle(number, index int) (Toggle, bool) {
	got, err := d.engine.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: d.page(number), Index: index})
	if err != nil {
		return Toggle{}, false
	}
	annotation := got.Annotation
	defer func() { _, _ = d.engine.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: annotation}) }()
	// Of a form's fields, only toggles have an appearance state.
	state, err := d.engine.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: annotation, Key: "AS"})
	if err != nil || state.Value == "" {
		return Toggle{}, false
	}
	flags, err := d.engine.FPDFAnnot_GetFlags(&requests.FPDFAnnot_GetFlags{Annotation: annotation})
	if err != nil || flags.Flags&enums.FPDF_ANNOT_FLAG_HIDDEN != 0 {
		return Toggle{}, false
	}
	box, err := d.engine.FPDFAnnot_GetRect(&requests.FPDFAnnot_GetRect{Annotation: annotation})
	if err != nil {
		return Toggle{}, false
	}
	return Toggle{Box: box.Rect, On: state.Value != "Off"}, true
}

// drawFields has PDFium store a picture of each field's value in its page.
// Some forms leave that to the viewer, and a copy of a page has no form.
func (d *Document) drawFields(first, last int) error {
	form, err := d.engine.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: d.ref})
	if err != nil || form.FormType == enums.FPDF_FORMTYPE_NONE {
		return err
	}
	for number := first; number <= last; number++ {
		count, err := d.engine.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: d.page(number)})
		if err == nil && count.Count > 0 {
			_, err = d.Render(number, 64)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

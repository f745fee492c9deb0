package pdfium

import (
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// Annotations is what is laid over a page.
type Annotations struct {
	// Fields holds the check boxes, radio buttons and lists, and the text
	// fields whose values have several lines.
	Fields []Field
	// Comments holds what a viewer shows beside the page rather than on it.
	Comments []string
}

// Field is a form field and its value.
type Field struct {
	Box   Box
	State State
	Lines []string
}

// Box is a rectangle in a page's space.
type Box struct{ MinX, MinY, MaxX, MaxY float64 }

// State is what a field holds.
type State uint8

// A field that is Written has its value in Lines.
const (
	Unticked State = iota
	Ticked
	Written
)

type annotation struct {
	*Document
	ref references.FPDF_ANNOTATION
}

// Annotations returns those of a page's annotations that can be read.
func (d *Document) Annotations(number int) (all Annotations) {
	const most = 2000
	count, err := d.engine.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: d.page(number)})
	if err != nil {
		return all
	}
	for i := range min(count.Count, most) {
		if got, err := d.engine.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: d.page(number), Index: i}); err == nil {
			all.add(annotation{d, got.Annotation})
			_, _ = d.engine.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: got.Annotation})
		}
	}
	return all
}

// IsComment reports whether annotations of a subtype carry a reader's comment.
func IsComment(subtype string) bool {
	switch subtype {
	case "Text", "Highlight", "Underline", "Squiggly", "StrikeOut", "Caret":
		return true
	}
	return false
}

func (all *Annotations) add(a annotation) {
	switch subtype := a.text("Subtype"); {
	case IsComment(subtype):
		all.Comments = append(all.Comments, a.text("Contents"))
	case subtype == "Widget":
		if f, ok := a.value(); ok {
			if f.Box, ok = a.visibleBox(); ok {
				all.Fields = append(all.Fields, f)
			}
		}
	}
}

func (a annotation) text(key string) string {
	got, err := a.engine.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: a.ref, Key: key})
	if err != nil {
		return ""
	}
	return got.Value
}

func (a annotation) visibleBox() (Box, bool) {
	flags, err := a.engine.FPDFAnnot_GetFlags(&requests.FPDFAnnot_GetFlags{Annotation: a.ref})
	if err != nil || flags.Flags&enums.FPDF_ANNOT_FLAG_HIDDEN != 0 {
		return Box{}, false
	}
	got, err := a.engine.FPDFAnnot_GetRect(&requests.FPDFAnnot_GetRect{Annotation: a.ref})
	if err != nil {
		return Box{}, false
	}
	r := got.Rect
	return Box{
		MinX: float64(min(r.Left, r.Right)), MinY: float64(min(r.Top, r.Bottom)),
		MaxX: float64(max(r.Left, r.Right)), MaxY: float64(max(r.Top, r.Bottom)),
	}, true
}

func (a annotation) value() (Field, bool) {
	// Of a form's fields, only those that are ticked have an appearance state.
	switch state := a.text("AS"); {
	case state == "Off":
		return Field{State: Unticked}, true
	case state != "":
		return Field{State: Ticked}, true
	}
	form := a.formHandle()
	kind, err := a.engine.FPDFAnnot_GetFormFieldType(&requests.FPDFAnnot_GetFormFieldType{FormHandle: form, Annotation: a.ref})
	if err != nil {
		return Field{}, false
	}
	if isList := kind.FormFieldType == enums.FPDF_FORMFIELD_TYPE_LISTBOX; isList || kind.FormFieldType == enums.FPDF_FORMFIELD_TYPE_COMBOBOX {
		// A combo box may hold text that is none of its options.
		chosen, ok := a.chosen(form)
		return Field{State: Written, Lines: []string{strings.Join(chosen, ", ")}}, ok && (isList || len(chosen) > 0)
	}
	got, err := a.engine.FPDFAnnot_GetFormFieldValue(&requests.FPDFAnnot_GetFormFieldValue{FormHandle: form, Annotation: a.ref})
	if err != nil {
		return Field{}, false
	}
	lines := strings.FieldsFunc(got.FormFieldValue, func(r rune) bool { return r == '\r' || r == '\n' })
	return Field{State: Written, Lines: lines}, len(lines) > 1
}

// chosen returns the labels of the options that are chosen in a list.
func (a annotation) chosen(form references.FPDF_FORMHANDLE) (labels []string, ok bool) {
	const most = 2000
	count, err := a.engine.FPDFAnnot_GetOptionCount(&requests.FPDFAnnot_GetOptionCount{FormHandle: form, Annotation: a.ref})
	if err != nil || count.OptionCount > most {
		return nil, false
	}
	for i := range count.OptionCount {
		state, err := a.engine.FPDFAnnot_IsOptionSelected(&requests.FPDFAnnot_IsOptionSelected{FormHandle: form, Annotation: a.ref, Index: i})
		if err != nil || !state.IsOptionSelected {
			continue
		}
		label, err := a.engine.FPDFAnnot_GetOptionLabel(&requests.FPDFAnnot_GetOptionLabel{FormHandle: form, Annotation: a.ref, Index: i})
		if err != nil {
			return nil, false
		}
		labels = append(labels, label.OptionLabel)
	}
	return labels, true
}

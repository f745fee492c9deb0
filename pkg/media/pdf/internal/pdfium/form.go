package pdfium

import (
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// formHandle opens the document's form, once. If that fails, so does every
// call that is given the handle.
func (d *Document) formHandle() references.FPDF_FORMHANDLE {
	if d.form != "" {
		return d.form
	}
	// PDFium demands these of a viewer, though nothing here is shown or edited.
	viewer := structs.FPDF_FORMFILLINFO{
		FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
		FFI_SetCursor:          func(enums.FXCT) {},
		FFI_SetTimer:           func(int, func(int)) int { return 0 },
		FFI_KillTimer:          func(int) {},
		FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
		FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
		FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return enums.FPDF_PAGE_ROTATION_NONE },
		FFI_ExecuteNamedAction: func(string) {},
	}
	opened, err := d.engine.FPDFDOC_InitFormFillEnvironment(&requests.FPDFDOC_InitFormFillEnvironment{Document: d.ref, FormFillInfo: viewer})
	if err == nil {
		d.form = opened.FormHandle
	}
	return d.form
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

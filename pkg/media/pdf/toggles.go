package pdf

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media/pdf/internal/layout"
	"github.com/attache/attache/pkg/media/pdf/internal/pdfium"
)

// A tick is often a drawing, which no reader of text sees. So in a form that
// has any, each check box and radio button is written as ☑ or ☐.

// form finds toggles for the first reader's workers. A nil form has none.
type form struct {
	mu  sync.Mutex
	doc *pdfium.Document
}

// openForm returns nil if PDFium cannot open the file.
func openForm(data []byte) *form {
	doc, err := pdfium.Open(data)
	if err != nil {
		return nil
	}
	return &form{doc: doc}
}

func (f *form) close() {
	if f != nil {
		f.doc.Close()
	}
}

func (f *form) toggles(page int) toggles {
	if f == nil {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	var found toggles
	for _, t := range f.doc.Toggles(page) {
		box := layout.Box{
			MinX: float64(min(t.Box.Left, t.Box.Right)), MinY: float64(min(t.Box.Top, t.Box.Bottom)),
			MaxX: float64(max(t.Box.Left, t.Box.Right)), MaxY: float64(max(t.Box.Top, t.Box.Bottom)),
		}
		found = append(found, toggle{Box: box, on: t.On})
	}
	return found
}

type toggle struct {
	layout.Box
	on bool
}

type toggles []toggle

// replace reports whether a glyph is a toggle's own tick or outline.
func (all toggles) replace(g layout.Glyph) bool {
	for _, t := range all {
		if t.Contains(g.X+g.Width/2, g.Y+g.Size/3) {
			r, _ := utf8.DecodeRuneInString(g.Text)
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		}
	}
	return false
}

func (all toggles) draw(sheet *layout.Page) {
	for _, t := range all {
		size := min(t.MaxX-t.MinX, t.MaxY-t.MinY, 12)
		g := layout.Glyph{Text: "☐ ", X: t.MinX, Y: (t.MinY+t.MaxY)/2 - size/3, DX: 1, Width: size, Size: size}
		if t.on {
			g.Text = "☑ "
		}
		sheet.Add(g)
	}
}

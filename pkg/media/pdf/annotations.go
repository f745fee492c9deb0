package pdf

import (
	"iter"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media/pdf/internal/layout"
	"github.com/attache/attache/pkg/media/pdf/internal/pdfium"
)

// A tick is often a drawing, and the choice in a list only a coloured bar,
// neither of which a reader of text sees. The first reader also runs together
// the lines of a comment or a value. So PDFium is asked about all of these.

// annotator serves the first reader's workers. It starts PDFium only when a
// page needs it.
type annotator struct {
	// filled says that the file is a form, with something filled in.
	filled bool
	data   []byte

	mu     sync.Mutex
	opened bool
	doc    *pdfium.Document // nil if PDFium cannot open the file
}

func (a *annotator) close() {
	if a.doc != nil {
		a.doc.Close()
	}
}

// improve returns PDFium's view of a page's annotations, or else the first reader's.
func (a *annotator) improve(page int, hasFields bool, comments []string) (fields, []string) {
	if len(comments) == 0 && (!hasFields || !a.filled) {
		return nil, nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.opened {
		a.opened = true
		a.doc, _ = pdfium.Open(a.data)
	}
	if a.doc == nil {
		return nil, comments
	}
	found := a.doc.Annotations(page)
	if len(found.Comments) >= len(comments) {
		comments = found.Comments
	}
	var all fields
	for _, f := range found.Fields {
		all = append(all, field{Box: layout.Box(f.Box), state: f.State, lines: f.Lines})
	}
	return all, comments
}

// field is a form field that is written from its value, not from its glyphs.
type field struct {
	layout.Box
	state pdfium.State
	lines []string
}

type fields []field

// redraw replaces what the fields draw with their values: ☑ or ☐, the options
// that are chosen, or lines of text.
func (all fields) redraw(drawn iter.Seq[layout.Glyph]) iter.Seq[layout.Glyph] {
	if len(all) == 0 {
		return drawn
	}
	glyphs := slices.Collect(drawn)
	for _, f := range all {
		glyphs = f.erase(glyphs)
	}
	for _, f := range all {
		glyphs = f.draw(glyphs)
	}
	return slices.Values(glyphs)
}

func (f field) covers(g layout.Glyph) bool { return f.Contains(g.X+g.Width/2, g.Y+g.Size/3) }

// erase spares a label that is printed inside the field's box.
func (f field) erase(glyphs []layout.Glyph) []layout.Glyph {
	if f.state != pdfium.Written {
		return slices.DeleteFunc(glyphs, func(g layout.Glyph) bool {
			r, _ := utf8.DecodeRuneInString(g.Text)
			return f.covers(g) && !isAlphanumeric(r)
		})
	}
	// A field is drawn after its page, in one go. A line may overrun its box.
	start, end := 0, 0
	for i, g := range glyphs {
		switch goesOn := i > 0 && i == end; {
		case goesOn && (f.covers(g) || follows(glyphs[i-1], g)):
			end++
		case f.covers(g):
			start, end = i, i+1
		}
	}
	return slices.Delete(glyphs, start, end)
}

func follows(before, g layout.Glyph) bool {
	return g.Y == before.Y && math.Abs(g.X-before.X-before.Width) < g.Size/10
}

func (f field) draw(glyphs []layout.Glyph) []layout.Glyph {
	width, height := f.MaxX-f.MinX, f.MaxY-f.MinY
	if f.state == pdfium.Written {
		size := min(height/float64(len(f.lines))/1.2, 10)
		for i, line := range f.lines {
			y := f.MaxY - 1.2*size*float64(i+1)
			glyphs = append(glyphs, layout.Glyph{Text: line, X: f.MinX, Y: y, DX: 1, Width: width, Size: size})
		}
		return glyphs
	}
	size, mark := min(width, height, 12), "☐ "
	if f.state == pdfium.Ticked {
		mark = "☑ "
	}
	return append(glyphs, layout.Glyph{Text: mark, X: f.MinX, Y: f.MinY + height/2 - size/3, DX: 1, Width: size, Size: size})
}

// oneLine makes a comment fit between its brackets.
func oneLine(comment string) string { return strings.Join(strings.Fields(clean(comment)), " ") }

package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	reader "github.com/giraffesyo/pdf"

	"github.com/attache/attache/pkg/media/pdf/internal/layout"
	"github.com/attache/attache/pkg/media/pdf/internal/pdfium"
)

// This is the only file that knows the first reader.

// structure is what the first reader finds without reading any page.
type structure struct {
	pages    int
	repaired bool
	ticked   bool // it is a form with a box ticked or a radio button chosen
}

func openFirst(data []byte) (structure, error) {
	options := reader.Options{Pages: []reader.PageRange{{First: math.MaxInt32}}, IncludeFormValues: true}
	doc, err := extract(context.Background(), data, options, func(reader.Page) error { return nil })
	switch {
	case errors.Is(err, reader.ErrPasswordRequired):
		return structure{}, pdfium.ErrPassword
	case err != nil || doc.PageCount == 0:
		return structure{}, pdfium.ErrDamaged
	}
	return structure{
		pages: doc.PageCount,
		// Providers do not mind a fault in a form's own tree.
		repaired: slices.ContainsFunc(doc.Warnings, func(w reader.Warning) bool { return !strings.Contains(w.Error(), "AcroForm") }),
		ticked: slices.ContainsFunc(doc.FormFields, func(f reader.FormField) bool {
			return f.Type == "Btn" && f.Value != "" && f.Value != "Off"
		}),
	}, nil
}

// readFirst fills in the pages that it can, on every core. The library's own
// concurrency is not used, as it keeps every page's glyphs until the end.
func readFirst(ctx context.Context, data []byte, pages []page, f *form) {
	const pagesPerWorker, maxWorkers = 4, 4
	workers := max(min(runtime.GOMAXPROCS(0), len(pages)/pagesPerWorker, maxWorkers), 1)
	var total atomic.Int64
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			var sheet layout.Page
			options := reader.Options{Pages: stripes(len(pages), worker, workers), Concurrency: 1, IncludeAnnotations: true}
			// After an error the rest stay unread, for the second reader.
			_, _ = extract(ctx, data, options, func(p reader.Page) error {
				if err := ctx.Err(); err != nil {
					return err
				}
				pages[p.Number-1] = readPage(p, &sheet, f)
				if total.Add(int64(len(pages[p.Number-1].text))) > maxTextBytes {
					return errors.New("too much text")
				}
				return nil
			})
		})
	}
	group.Wait()
}

// stripes deals out pages in short ranges, so that workers finish together.
func stripes(pages, worker, workers int) []reader.PageRange {
	width := pages/256 + 1
	var ranges []reader.PageRange
	for first := 1 + worker*width; first <= pages; first += workers * width {
		ranges = append(ranges, reader.PageRange{First: first, Last: first + width - 1})
	}
	return ranges
}

func extract(ctx context.Context, data []byte, options reader.Options, yield func(reader.Page) error) (doc *reader.Document, err error) {
	defer recoverAs(&err)
	return reader.ExtractPages(ctx, bytes.NewReader(data), int64(len(data)), options, yield)
}

// recoverAs turns a panic into an error. The sandbox cannot recover one in a
// goroutine that it did not start.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v", cause)
	}
}

func readPage(p reader.Page, sheet *layout.Page, f *form) page {
	fields, comments := annotations(p)
	var boxes toggles
	if len(fields) > 0 {
		boxes = f.toggles(p.Number)
	}
	paper := layout.Box(p.MediaBox)
	if paper.MaxX <= paper.MinX || paper.MaxY <= paper.MinY {
		paper = layout.Box{MaxX: 612, MaxY: 792} // as viewers assume
	}
	body, inBody, shown := inset(paper, margin), false, false
	for i := range p.Glyphs {
		from := &p.Glyphs[i]
		g := layout.Glyph{Text: from.Text, X: from.X, Y: from.Y, DX: from.Direction.X, DY: from.Direction.Y, Width: from.Advance, Size: from.Size}
		// Text off the paper is left out, unless it ends a line that starts on it.
		shown = shown && g.Y == p.Glyphs[i-1].Y || paper.Contains(g.X, g.Y) || paper.Contains(g.X+g.Width, g.Y+g.Size/2)
		if shown && !boxes.replace(g) {
			inBody = inBody || body.Contains(g.X, g.Y) && g.Text != " "
			sheet.Add(g)
		}
	}
	boxes.draw(sheet)
	text := clean(sheet.Text(fields))
	return page{
		text: text, comments: comments, state: stateAfter(p.Warnings), hasImages: p.ImageCount > 0,
		bare: !inBody && len(text) <= maxStampBytes,
	}
}

// inset shrinks a box by a share of its size on every side.
func inset(b layout.Box, share float64) layout.Box {
	dx, dy := share*(b.MaxX-b.MinX), share*(b.MaxY-b.MinY)
	return layout.Box{MinX: b.MinX + dx, MinY: b.MinY + dy, MaxX: b.MaxX - dx, MaxY: b.MaxY - dy}
}

// annotations returns the boxes of a page's form fields, and the comments that
// a viewer shows beside the page rather than on it.
func annotations(p reader.Page) (fields []layout.Box, comments []string) {
	const maxFields = 2000
	for _, a := range p.Annotations {
		switch a.Subtype {
		case "Widget":
			fields = append(fields, layout.Box(a.Rect))
		case "Text", "Highlight", "Underline", "Squiggly", "StrikeOut", "Caret":
			if comment := strings.Join(strings.Fields(clean(a.Contents)), " "); comment != "" {
				comments = append(comments, comment)
			}
		}
	}
	return fields[:min(len(fields), maxFields)], comments
}

func stateAfter(warnings []reader.Warning) state {
	worst := sound
	for _, w := range warnings {
		switch w.Code {
		case reader.WarningStreamLimit, reader.WarningWorkLimit:
			return overLimit
		case reader.WarningStream:
			worst = damaged
		default:
			if !isHarmless(w) {
				worst = max(worst, doubtful)
			}
		}
	}
	return worst
}

// isHarmless knows two common slips that cost no text, and so need no second
// reading: a graphics state restored once too often, and a tag left open.
func isHarmless(w reader.Warning) bool {
	message := w.Error()
	return strings.Contains(message, `operator "Q"`) || strings.Contains(message, "unterminated marked-content")
}

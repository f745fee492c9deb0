package pdf

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/attache/attache/pkg/media/pdf/internal/content"
	"github.com/attache/attache/pkg/media/pdf/internal/layout"
)

// readFirst fills in the pages that it can, on every core. The rest stay unread,
// for the second reader.
func readFirst(ctx context.Context, doc *document, pages []page) {
	// Each worker learns the fonts for itself, which a few pages do not repay.
	const pagesPerWorker, maxWorkers = 8, 4
	shared := &progress{doc: doc, pages: pages}
	var group sync.WaitGroup
	for range max(min(runtime.GOMAXPROCS(0), len(pages)/pagesPerWorker, maxWorkers), 1) {
		group.Go(func() {
			// The sandbox cannot recover a panic in a goroutine that it did not start.
			defer func() { _ = recover() }()
			w, ok := idleWorkers.Get().(*worker)
			if !ok {
				w = &worker{}
			}
			w.progress = shared
			w.content.Reset(doc.File)
			for w.readBatch(ctx) {
			}
			idleWorkers.Put(w)
		})
	}
	group.Wait()
}

// progress is what the workers share.
type progress struct {
	doc   *document
	pages []page
	// taken counts the pages that workers have begun, and size the bytes of text.
	taken, size atomic.Int64
}

type worker struct {
	*progress
	content content.Reader
	glyphs  content.Glyphs
	sheet   layout.Page
}

// idleWorkers saves each file from growing a worker's memory anew.
var idleWorkers sync.Pool

// drawnPage is a page whose operators have been run.
type drawnPage struct {
	content.Page
	index int
	over  annotations
}

// readBatch reads as many pages as make a batch, and reports whether it found any.
func (w *worker) readBatch(ctx context.Context) bool {
	// Nearly empty pages never fill a batch, and a deadline loses an unfinished batch.
	const mostPages = 64
	goesOn := func() bool { return ctx.Err() == nil && w.size.Load() <= maxTextBytes }
	var batch []drawnPage
	for len(batch) < mostPages && !w.content.IsFull() && goesOn() {
		i := int(w.taken.Add(1)) - 1
		if i >= len(w.doc.pages) {
			break
		}
		objects := w.doc.pages[i]
		over := readAnnotations(objects.Value, w.doc.form)
		batch = append(batch, drawnPage{w.content.Read(ctx, objects, w.doc.tags[objects.Number], over.appearances), i, over})
	}
	w.content.Finish(ctx)
	for _, drawn := range batch {
		if !goesOn() {
			return false
		}
		w.pages[drawn.index] = w.layOut(drawn)
		w.size.Add(int64(w.pages[drawn.index].size()))
	}
	return len(batch) > 0
}

func (w *worker) layOut(drawn drawnPage) page {
	drawn.Paper = layout.Around(w.doc.pages[drawn.index].MediaBox.Floats())
	if drawn.Paper.Width() <= 0 || drawn.Paper.Height() <= 0 {
		drawn.Paper = layout.Box{MaxX: 612, MaxY: 792} // as viewers assume
	}
	over := drawn.over
	drawn.Fields, drawn.Links, drawn.Struck = over.fields, over.links, over.struck
	w.glyphs.Place(&drawn.Page)
	body, inBody, size := drawn.Paper.Inset(marginShare), false, 0
	for _, g := range over.values.draw(onPaper(w.glyphs.All, drawn.Paper)) {
		inBody, size = inBody || body.Contains(g.X, g.Y) && g.Text != " ", size+len(g.Text)
		if size > maxPageBytes { // a font may map one glyph to a long text
			drawn.OverLimit = true
			break
		}
		w.sheet.Add(g)
	}
	result := page{
		notes: over.notes, files: over.files, state: stateOf(&drawn.Page, &w.glyphs),
		shown: w.glyphs.Shown, dropped: w.glyphs.Doubtful,
		searched:  !drawn.HasInlineJPEG && !drawn.Damaged && !drawn.OverLimit && !drawn.Odd,
		hasImages: drawn.HasImages, bare: !inBody && size <= maxStampBytes,
	}
	result.plain = result.searched && len(drawn.Rules)+len(drawn.Shapes)+len(drawn.Pictures) == 0
	if result.bare {
		drawn.Pictures, drawn.Shapes = nil, nil // the page's note tells of them
	}
	read := w.sheet.Read(drawn.Drawing)
	result.text, result.bodySize = clean(read.Text), read.BodySize
	result.titles, result.margins = findTitles(result.text, read.Titles), findMargins(result.text, read.Margins, len(w.pages))
	for _, address := range read.LinksWithoutText {
		result.notes = append(result.notes, note("Link", address))
	}
	return result
}

// onPaper leaves out text that is off the paper, unless it ends a line that
// starts on it. It works in place.
func onPaper(drawn []layout.Glyph, paper layout.Box) []layout.Glyph {
	kept, isShown, lastY := 0, false, 0.0
	for i := range drawn {
		g := &drawn[i]
		isShown, lastY = isShown && g.Y == lastY || paper.Contains(g.X, g.Y) || paper.Contains(g.X+g.Width, g.Y+g.Size/2), g.Y
		if !isShown || g.Text == "" {
			continue
		}
		if kept < i {
			drawn[kept] = *g
		}
		kept++
	}
	return drawn[:kept]
}

func stateOf(drawn *content.Page, glyphs *content.Glyphs) state {
	switch {
	case drawn.OverLimit:
		return overLimit
	case drawn.Damaged:
		return damaged
	case glyphs.LongestNameless >= shortestWord && glyphs.Doubtful == 0 && !drawn.Odd:
		return nameless
	case glyphs.LongestNameless >= shortestWord:
		return unmapped
	case drawn.Odd, glyphs.Doubtful > 0, 10*glyphs.Nameless > glyphs.Shown:
		return doubtful
	}
	return sound
}

package policy

import (
	"cmp"
	"math"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
)

const (
	// With the read tool, a text above either of these goes as a preview.
	longBytes, longLines = 50 << 10, 2000
	// readTokens is the most that one read returns.
	readTokens = 16_000
	// leastTokens is the shortest excerpt that is worth making.
	leastTokens = 250

	whySent = "no more than 300,000 characters of a file are sent"
	whyRead = "one read returns no more"
)

// offerText offers a file's text. For a PDF, pdf says what that leaves out.
func (l *ladder) offerText(pdf *pdfText) {
	t := l.Facts.Text
	switch {
	case t == nil:
		l.ruleOut("it has no readable text")
	// One long line cannot be read in parts, so a read gets all that is ever sent.
	case l.read.narrows() || l.reading && l.long() && t.Lines > 1:
		l.offerRead(pdf)
	case l.previews() && !l.reading:
		l.offer(l.passage(wire.AsPreview, t.Preview, whyLong, pdf))
	default:
		f := l.passage(wire.AsText, t.Sent, whySent, pdf)
		f.whole = true
		l.offerStarts(l.offer(f), pdf)
	}
}

func (m *mention) long() bool {
	return m.Facts.Text.Whole.Size > longBytes || m.Facts.Text.Lines > longLines
}

func (m *mention) previews() bool { return m.readTool && m.long() }

// offerStarts offers ever shorter beginnings of a text: excerpts, and then the
// preview. Shorter excerpts follow only if even the preview is too long.
func (l *ladder) offerStarts(wholeFits bool, pdf *pdfText) {
	t := l.Facts.Text
	offer := func(f form) bool {
		f.stopgap, f.fresh = !wholeFits && !l.reading, f.as != wire.AsPreview
		return l.offer(f)
	}
	offerExcerpts := func(below, least int) {
		for _, most := range halvings(l.roomFor(t.Sent)*3/4, max(least, leastTokens)) {
			if most < below {
				size := t.Sent.JSONSize * int64(most) / int64(t.Sent.Tokens)
				offer(l.excerpt(media.Rendition{MaxTokens: most, MaxBytes: size + size/4}, "", pdf))
			}
		}
	}
	offerExcerpts(t.Sent.Tokens, 2*t.Preview.Tokens)
	if t.Preview.Size == t.Sent.Size || !offer(l.passage(wire.AsPreview, t.Preview, "", pdf)) {
		offerExcerpts(t.Preview.Tokens, 0)
	}
}

// roomFor is how many tokens of text like a passage the request could hold.
func (s *scope) roomFor(p media.Passage) int {
	bytes := min(s.most[requestBytes], s.most[textBytes], math.MaxInt32)
	return int(min(s.most[tokens], bytes*int64(p.Tokens)/max(p.JSONSize, 1)))
}

// offerRead offers what a read asks for, and shorter parts of it for a turn that
// has many reads.
func (l *ladder) offerRead(pdf *pdfText) {
	r := l.readRendition()
	for i := 0; i == 0 || r.MaxTokens >= leastTokens; i++ {
		f := l.excerpt(r, whyRead, pdf)
		f.fresh, f.whole = i > 0, i == 0
		l.offer(f)
		r.MaxTokens, r.MaxBytes = r.MaxTokens/4, r.MaxBytes/4
	}
}

// readRendition caps a read. The plan counts it at its caps, so they follow a
// generous estimate of it, and are not simply the most that a read returns.
func (m *mention) readRendition() media.Rendition {
	const mostBytesPerToken = 6
	sent, size := m.Facts.Text.Sent, m.readSize()
	scale := func(n int64) int64 { return size * n / max(sent.Size, 1) }
	most := min(max(scale(int64(sent.Tokens)), size/3), readTokens, max(m.most[tokens]/2, leastTokens))
	return media.Rendition{
		Pages: m.read.pages, Lines: m.read.lines, Sheet: m.read.sheet, Find: m.read.find,
		MaxTokens: int(most), MaxBytes: min(max(scale(sent.JSONSize), size), most*mostBytesPerToken),
	}
}

// readSize guesses high at the bytes that a read selects.
func (m *mention) readSize() int64 {
	const unevenness, slack = 3, 4 << 10
	whole := m.Facts.Text.Whole.Size
	share := func(asked media.Range, total int) int64 {
		if asked.Len() == 0 {
			return whole
		}
		return unevenness * whole * int64(asked.Len()) / int64(total)
	}
	size := min(whole, share(m.read.pages, m.Facts.Pages), share(m.read.lines, m.Facts.Text.Lines))
	if m.read.find != "" {
		// Matches gain line numbers, and a long list of them is of little use.
		size = min(2*size, longBytes/3)
	}
	return size + slack
}

// passage is the form for a stored passage. cutWhy is the cause of its cut,
// where that is not the form's own.
func (m *mention) passage(as wire.As, p media.Passage, cutWhy string, pdf *pdfText) form {
	return form{as: as, compose: func(why string, _ *Supplies) (v view) {
		m.addPassage(&v, p, cmp.Or(cutWhy, why), pdf.because(why))
		return v
	}}
}

// excerpt is the form for a passage that is cut on demand.
func (m *mention) excerpt(r media.Rendition, cutWhy string, pdf *pdfText) form {
	r.Form = media.FormExcerpt
	return form{as: wire.AsText, needs: []Need{m.need(r)}, compose: func(why string, s *Supplies) (v view) {
		// The stand-in has the longest wording, and room for longer numbers.
		const numbers = 48
		lines := media.Range{First: 1, Last: m.Facts.Text.Lines}
		p := media.Passage{JSONSize: r.MaxBytes, Tokens: r.MaxTokens, Lines: lines, Cut: true, MidLine: true}
		if s == nil {
			p.JSONSize, p.Tokens = p.JSONSize+numbers, p.Tokens+numbers
			p.Pages = media.Range{First: 1, Last: m.Facts.Pages}
		} else {
			p = *s.Rendered[m.need(r)].Passage
		}
		m.addPassage(&v, p, cmp.Or(cutWhy, why), pdf.because(why))
		if s == nil && !m.reading {
			// A record's delivery is told before the cut is made.
			v.coverage = "the first " + count(r.MaxTokens, "token") + " at most"
			v.losses[len(v.losses)-1] = "This is only its start, because " + why + "."
		}
		return v
	}}
}

func (t *pdfText) because(why string) *pdfText {
	if t == nil || t.why != "" {
		return t
	}
	return &pdfText{why: cmp.Or(why, whyNoRoom), unseen: t.unseen}
}

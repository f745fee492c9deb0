package offer

import (
	"cmp"
	"math"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/fit"
	"github.com/attache/attache/pkg/policy/wording"
	"github.com/attache/attache/pkg/wire"
)

const (
	// readTokens is the most that one read returns.
	readTokens = 16_000
	// findTokens is lower, since a long list of matches is of little use.
	findTokens = 7000
	// leastTokens is the shortest excerpt that is worth making.
	leastTokens       = 250
	mostBytesPerToken = 6
)

// offerText offers a file's text. For a PDF, pdf says what that leaves out.
func offerText(l *list, pdf *pdfText) {
	t := l.Facts.Text
	offerOverview(l)
	switch {
	case t == nil:
		l.ruleOut(wording.NoText)
	case l.Read.sql != "":
		offerQuery(l)
	case l.Read.narrows() || l.Reading && t.IsLong():
		offerRead(l, pdf)
	case l.previews() && !l.Reading:
		l.offer(passageForm(l.Reference, wire.AsPreview, t.Preview, wording.LongFile, pdf))
	default:
		whyCut := l.settleCut()
		f := passageForm(l.Reference, wire.AsText, l.Facts.Text.Sent, whyCut, pdf)
		f.Whole = true
		offerStarts(l, l.offer(f), pdf)
	}
}

// previews reports whether the model gets only a preview, and reads the rest.
func (ref *Reference) previews() bool {
	t := ref.Facts.Text
	return ref.ReadTool && (t.IsLong() || ref.Facts.IsTabular() && t.Sent.Tokens > longTableTokens)
}

// offerStarts offers ever shorter beginnings of a text: excerpts, and then the
// preview. Shorter excerpts follow only if even the preview is too long.
func offerStarts(l *list, wholeFits bool, pdf *pdfText) {
	t, partial := l.Facts.Text, !wholeFits && !l.Reading
	offerExcerpts := func(below, least int) {
		most := l.roomFor(t.Sent) * 3 / 4
		for most >= max(below, 1) {
			most /= 2
		}
		l.offerShrinking(most, max(least, leastTokens), func(tokens int) Form {
			size := t.Sent.JSONSize * int64(tokens) / int64(t.Sent.Tokens)
			f := excerptForm(l.Reference, media.Rendition{MaxTokens: tokens, MaxBytes: size + size/4, MaxChars: l.mostChars()}, wording.Reason{}, pdf)
			f.Partial, f.NewestOnly = partial, true
			return f
		})
	}
	offerExcerpts(t.Sent.Tokens, 2*t.Preview.Tokens)
	preview := passageForm(l.Reference, wire.AsPreview, t.Preview, wording.Reason{}, pdf)
	if preview.Partial = partial; t.Preview.Size == t.Sent.Size || !l.offer(preview) {
		offerExcerpts(t.Preview.Tokens, 0)
	}
}

// mostChars bounds the characters of an excerpt of the Sent passage. It is zero where
// media.MaxSentChars applies.
func (ref *Reference) mostChars() int {
	if ref.env.TextChars == 0 && !ref.Facts.Text.Sent.Cut && ref.Facts.Text.Sent.Size > media.MaxSentChars {
		return MostTextChars
	}
	return ref.env.TextChars
}

// roomFor is how many tokens of text like a passage the request could hold.
func (r *Request) roomFor(p media.Passage) int {
	bytes := min(r.Most[fit.RequestBytes], r.Most[fit.TextBytes], math.MaxInt32)
	return int(min(r.Most[fit.Tokens], bytes*int64(p.Tokens)/max(p.JSONSize, 1)))
}

// capped is a rendition of text that takes at most the given tokens, and at most half of
// the request.
func (r *Request) capped(tokens int64) media.Rendition {
	most := max(min(tokens, r.Most[fit.Tokens]/2, min(r.Most[fit.RequestBytes], r.Most[fit.TextBytes])/2/mostBytesPerToken), leastTokens)
	return media.Rendition{MaxTokens: int(most), MaxBytes: most * mostBytesPerToken}
}

// offerRead offers what a read asks for, and shorter parts of it for a turn that
// has many reads.
func offerRead(l *list, pdf *pdfText) {
	read, r := l.Read, l.capped(readTokens)
	if read.find != "" {
		r = l.capped(findTokens)
	}
	r.Pages, r.Lines, r.Column, r.Sheet, r.Find = read.pages, read.lines, read.column, read.sheet, read.find
	if l.findsInside() {
		r.MaxTokens, r.MaxBytes = r.MaxTokens*3/4, r.MaxBytes*3/4
	}
	for i := 0; i == 0 || r.MaxTokens >= leastTokens; i++ {
		f := excerptForm(l.Reference, r, wording.LongestRead, pdf)
		f.NewestOnly, f.Whole = i > 0, i == 0
		// A read's best form is always made before the choice, so this is stable.
		if p := l.Outcomes[f.work[0].Task].Passage; p != nil && i == 0 {
			f.lines = p.Lines
		}
		if l.findsInside() {
			f = withMatchesInside(l.Reference, f, r)
		}
		l.offer(f)
		r.MaxTokens, r.MaxBytes = r.MaxTokens/4, r.MaxBytes/4
	}
}

// passageForm is the form for a stored passage. whyCut is the cause of its cut,
// where that is not the form's own reason.
func passageForm(ref *Reference, as wire.As, p media.Passage, whyCut wording.Reason, pdf *pdfText) Form {
	return Form{As: as, lines: p.Lines, write: func(d *draft) {
		if d.addPassage(ref, p, cmp.Or(whyCut, d.why), pdf); p.SHA256 == "" && p.Cut {
			d.foretell(p.Tokens, cmp.Or(whyCut, d.why))
		}
	}}
}

// foretell describes a cut that has not been made yet, for the delivery that a file's
// record shows.
func (d *draft) foretell(tokens int, why wording.Reason) {
	d.Coverage, d.Losses[len(d.Losses)-1] = wording.StartCoverage(tokens), wording.Only("its start", why)
}

// excerptForm is the form for a passage that is cut on demand.
func excerptForm(ref *Reference, r media.Rendition, whyCut wording.Reason, pdf *pdfText) Form {
	// The largest passage has the longest wording, and room for longer numbers.
	const numbers = 48
	longest := int(ref.Facts.Text.Whole.Size)
	r.Form = media.FormExcerpt
	cut := ref.work(r, media.Rendered{Passage: &media.Passage{
		JSONSize: r.MaxBytes + numbers, Tokens: r.MaxTokens + numbers, Cut: true, MidLine: true,
		HeaderLines: 2 * min(r.Lines.First, 1), Column: r.Column, Stop: longest, LineLength: longest,
		Lines: media.Range{First: 1, Last: ref.Facts.Text.Lines}, Pages: media.Range{First: 1, Last: ref.Facts.Pages},
	}})
	return Form{As: wire.AsText, work: []work{cut}, write: func(d *draft) {
		p := *d.result(cut).Passage
		d.addPassage(ref, p, cmp.Or(whyCut, d.why), pdf)
		if p.SHA256 == "" && !ref.Reading {
			d.foretell(r.MaxTokens, d.why)
		}
	}}
}

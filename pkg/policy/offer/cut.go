package offer

import (
	"cmp"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/policy/wording"
)

// MostTextChars is more than any model takes.
const MostTextChars = 20_000_000

// settleCut sets the text's Sent passage to the most that may be sent, and returns the
// reason for any cut. Unless the operator has set a length, that is the whole text if
// the request could hold it, and otherwise the start that was stored at upload.
func (ref *Reference) settleCut() (whyCut wording.Reason) {
	t, chars := *ref.Facts.Text, ref.env.TextChars
	whyCut = wording.TooLongForWhole
	if chars > 0 {
		whyCut = wording.LongestSent(chars)
	}
	shortens := chars > 0 && chars < media.MaxSentChars && int64(chars) < t.Sent.Size
	expected := expect(&t, cmp.Or(chars, MostTextChars))
	lengthens := t.Sent.Cut && (chars > media.MaxSentChars || chars == 0 && ref.holdsWhole(expected))
	if !shortens && !lengthens {
		return whyCut
	}
	if !ref.allowance.deferred {
		made, why := ref.need(ref.Task(media.Rendition{Form: media.FormExcerpt, MaxChars: cmp.Or(chars, MostTextChars)}))
		switch p := made.Passage; {
		case p != nil && (chars > 0 || ref.holdsWhole(*p)):
			expected = *p
		case why.Code != "" && shortens:
			expected, whyCut = t.Preview, why
		case p != nil || why.Code != "":
			return cmp.Or(why, whyCut)
		}
	}
	t.Sent, ref.Facts.Text = expected, &t
	return whyCut
}

// holdsWhole leaves some room for remarks.
func (r *Request) holdsWhole(p media.Passage) bool { return !p.Cut && p.Tokens <= r.roomFor(p)*49/50 }

// expect estimates the passage that holds a text's first chars characters, from the part
// that has been measured. The passage has no hash.
func expect(t *media.Text, chars int) media.Passage {
	size := int64(chars)
	if t.Sent.Cut {
		size = size * t.Sent.Size / media.MaxSentChars
	}
	size = min(size, t.Whole.Size)
	scaled := func(n int64) int64 { return ceilDiv(n*size, max(t.Sent.Size, 1)) }
	return media.Passage{
		Size: size, JSONSize: scaled(t.Sent.JSONSize), Tokens: int(scaled(int64(t.Sent.Tokens))),
		Lines: media.Range{First: 1, Last: t.Lines}, Cut: size < t.Whole.Size,
	}
}

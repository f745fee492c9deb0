package excerpt

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/excerpt/rank"
)

// mostHits is more than a search shows, since the hits of several files are
// ranked again together.
const mostHits = 14

// snippetTokens bounds the snippets of a hit. Ten of the shortest fit in an answer.
var snippetTokens = [...]int{1000, 600, 350, 180}

// place is where a passage lies.
type place struct {
	in *member
	span
}

type member struct {
	path string
	document
}

// Search ranks the passages of a text or a collection for a FormSearch rendition.
// Pages, Sheet and Lines narrow a text, with the errors of [Cut].
func Search(text []byte, paged bool, r media.Rendition) (media.Ranking, error) {
	search := rank.New[place](r.Search)
	add := func(m *member, selected span) {
		for s := range m.passages(selected) {
			search.Add(m.text[s.start:s.end], place{m, s})
		}
	}
	if r.Of.MIME == media.CollectionMIME {
		for path, d := range members(text) {
			add(&member{path, d}, d.all)
		}
	} else {
		d := readDocument(text, paged, r.Of.MIME)
		selected, err := d.narrow(r)
		if err != nil {
			return media.Ranking{}, err
		}
		m := &member{document: d}
		for _, s := range append(d.runningSpans(selected, r), selected) {
			add(m, s)
		}
	}
	return search.Best(mostHits, func(p place) media.Hit {
		section := p.in.sectionAt(p.lines.First)
		return media.Hit{Member: p.in.path, Page: section.Page, Sheet: section.Sheet, Snippets: p.in.snippets(p.span, search.Weigh)}
	}), nil
}

// sentence is a part of a passage, with its tokens and how well it matches.
type sentence struct {
	stretch
	tokens int
	weight float64
}

func (d document) snippets(s span, weigh func([]byte) float64) (snippets []media.Snippet) {
	var sentences []sentence
	for at := s.start; at < s.end; {
		text := d.text[at : at+sentenceLen(d.text[at:s.end])]
		sentences = append(sentences, sentence{stretch{at, at + len(text)}, measure(escape(text)).tokens(), weigh(text)})
		at += len(text)
	}
	for _, tokens := range snippetTokens {
		header := d.headerOver(s, tokens/2)
		snippets = append(snippets, d.snippet(s, bestStretch(sentences, tokens-measure(header).tokens()), header))
	}
	return slices.Compact(snippets)
}

// headerOver gives the header of a passage that is a table's row, as a find lists it.
func (d document) headerOver(s span, tokens int) (header []byte) {
	t := d.tableAt(s.start)
	if t == nil {
		return nil
	}
	for _, h := range t.header {
		header = append(append(header, d.listedHeader(h)...), '\n')
	}
	header, _ = budget{tokens: tokens}.fit(header)
	if endsMidLine(header) {
		header = append(header, "…\n"...)
	}
	return header
}

// bestStretch is the best-matching run of sentences that fits in the given tokens. A
// sentence next to a cut counts for less, since its thought may go on beyond the cut.
func bestStretch(sentences []sentence, tokens int) (best stretch) {
	most := -1.0
	for first := range sentences {
		last, used := first, sentences[first].tokens
		for last+1 < len(sentences) && used+sentences[last+1].tokens <= tokens {
			last++
			used += sentences[last].tokens
		}
		weight := 0.0
		for i := first; i <= last; i++ {
			share := 1.0
			if i == first && first > 0 || i == last && last < len(sentences)-1 {
				share = 0.7
			}
			weight += share * sentences[i].weight
		}
		if weight > most {
			best, most = stretch{sentences[first].start, sentences[last].end}, weight
		}
	}
	return best
}

// snippet shows a stretch of a passage, under its header if it has one.
func (d document) snippet(s span, shown stretch, header []byte) media.Snippet {
	words := bytes.TrimRight(d.text[shown.start:shown.end], " \t\r\n")
	first := s.lines.First + bytes.Count(d.text[s.start:shown.start], []byte{'\n'})
	snippet := media.Snippet{Lines: media.Range{First: first, Last: first + bytes.Count(words, []byte{'\n'})}}
	text := header
	if header != nil {
		text = append(text, matchMark+strconv.Itoa(first)+": "...)
	}
	if before := columnAt(d.text, shown.start); before > 0 {
		snippet.Column, text = before+1, append(text, "…"...)
	}
	if text = append(text, words...); shown.end < len(d.text) && d.text[shown.end-1] != '\n' && d.text[shown.end] != '\n' {
		text = append(text, "…"...)
	}
	snippet.Text = string(escape(text))
	return snippet
}

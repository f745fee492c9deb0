package rank

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/attache/attache/pkg/media"
)

// BM25's parameters: how soon repeats of a term stop counting, and how
// much a passage's length is held against it.
const saturation, lengthShare = 0.75, 0.75

// worth is what one occurrence of a term counts for, among so many passages.
func worth(t media.Term, passages int) float64 {
	return t.Weight * math.Log(1+(float64(passages-t.Passages)+0.5)/(float64(t.Passages)+0.5))
}

// strength is what some occurrences count for, in a passage of a length.
func strength(count, length int, all *media.Ranking) float64 {
	relative := float64(length) * float64(all.Passages) / float64(max(all.Length, 1))
	return float64(count) * (saturation + 1) / (float64(count) + saturation*(1-lengthShare+lengthShare*relative))
}

// Search ranks the passages that it is given. P is the caller's note of where
// one lies.
type Search[P any] struct {
	query      *query
	totals     media.Ranking
	candidates []candidate[P]
	// postings holds the counts of each candidate, one after another.
	postings []posting
}

type candidate[P any] struct {
	place         P
	text          []byte
	length, terms int32
}

type posting struct{ term, count uint16 }

// New starts a search. Its query has at most a few thousand bytes.
func New[P any](query string) *Search[P] { return &Search[P]{query: newQuery(query)} }

// Add adds a passage, whose text must not change afterwards.
func (s *Search[P]) Add(text []byte, place P) {
	q := s.query
	length := q.count(text)
	s.totals.Passages++
	s.totals.Length += int64(length)
	for _, n := range q.held {
		q.terms[n].Passages++
	}
	if q.hasAWord() {
		s.candidates = append(s.candidates, candidate[P]{place, text, int32(length), int32(len(q.held))})
		for _, n := range q.held {
			s.postings = append(s.postings, posting{uint16(n), uint16(min(q.counts[n], math.MaxUint16))})
		}
	}
}

// Best ranks the n best passages that differ. show gives each its place and text.
func (s *Search[P]) Best(n int, show func(P) media.Hit) media.Ranking {
	ranking, q := s.totals, s.query
	ranking.Terms = slices.DeleteFunc(slices.Clone(q.terms), func(t media.Term) bool { return t.Passages == 0 })
	for _, c := range s.top(n) {
		hit := show(c.place)
		hit.Length = q.count(c.text)
		for _, t := range ranking.Terms {
			hit.Counts = append(hit.Counts, q.counts[q.numbers[t.Key]])
		}
		ranking.Hits = append(ranking.Hits, hit)
	}
	return ranking
}

func (s *Search[P]) top(n int) (best []candidate[P]) {
	worths := make([]float64, len(s.query.terms))
	for i, t := range s.query.terms {
		worths[i] = worth(t, s.totals.Passages)
	}
	var scores []float64
	postings := s.postings
	for _, c := range s.candidates {
		score := 0.0
		for _, p := range postings[:c.terms] {
			score += worths[p.term] * strength(int(p.count), int(c.length), &s.totals)
		}
		postings = postings[c.terms:]
		at := len(best)
		for at > 0 && scores[at-1] < score {
			at--
		}
		if at < n && !slices.ContainsFunc(best, func(b candidate[P]) bool { return bytes.Equal(b.text, c.text) }) {
			best, scores = slices.Insert(best, at, c), slices.Insert(scores, at, score)
			best, scores = best[:min(len(best), n)], scores[:min(len(scores), n)]
		}
	}
	return best
}

// Weigh says how much of the query a text holds, once all passages are added.
func (s *Search[P]) Weigh(text []byte) (weight float64) {
	s.query.count(text)
	for _, n := range s.query.held {
		weight += worth(s.query.terms[n], s.totals.Passages)
	}
	return weight
}

// Merged is a hit, with the index of its ranking and its BM25 score among them all.
type Merged struct {
	*media.Hit
	From  int
	Score float64
}

// Merge orders the hits of several rankings for one query, as if their texts
// had been searched as one.
func Merge(rankings []*media.Ranking) (hits []Merged) {
	var all media.Ranking
	holding := map[uint64]int{}
	for _, r := range rankings {
		all.Passages, all.Length = all.Passages+r.Passages, all.Length+r.Length
		for _, t := range r.Terms {
			holding[t.Key] += t.Passages
		}
	}
	for from, r := range rankings {
		for i := range r.Hits {
			hit := Merged{Hit: &r.Hits[i], From: from}
			for n, t := range r.Terms[:min(len(r.Terms), len(hit.Counts))] {
				t.Passages = holding[t.Key]
				hit.Score += worth(t, all.Passages) * strength(hit.Counts[n], hit.Length, &all)
			}
			hits = append(hits, hit)
		}
	}
	slices.SortStableFunc(hits, func(a, b Merged) int { return cmp.Compare(b.Score, a.Score) })
	return hits
}

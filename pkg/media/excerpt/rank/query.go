// Package rank orders passages by BM25, in any script. It keeps no index: one
// pass over a text counts the terms of one query.
package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/excerpt/internal/fold"
)

// What a term counts for, beside a word that is only one run of letters.
const wordWeight, pairWeight, unspacedWeight = 0.15, 0.25, 0.5

// fillers are the English words that frame a question. A manual seldom says "how"
// or "I", so their rarity would rank them above the question's subject.
const fillers = `a about after all am an and any are as at be been before but by can could did didn do does doesn don for
	from get go had has have how i if in into is isn it its just many me much must my not of on or our s should so t than
	that the their them there these they this to was wasn we were what when where which who whom whose why with would you your`

// fillerWeight is what a filler counts for, beside another word.
const fillerWeight = 0.2

// query counts its terms in one text after another.
type query struct {
	splitter
	terms   []media.Term
	numbers map[uint64]int
	words   []word
	// counts is for the last text, by the terms' numbers, and held lists those
	// that are not zero.
	counts []int
	held   []int
}

// word is in a text that has it whole, or has enough of its runs.
type word struct {
	whole  int
	runs   []int
	enough int
}

func newQuery(text string) *query {
	q := &query{numbers: map[uint64]int{}}
	for i := range q.wanted {
		q.wanted[i] = math.MaxUint64
	}
	weights := map[uint64]float64{}
	q.found = func(key uint64, s shape, _ fold.Class) {
		if s == wholeWord {
			weights[key] = fillerWeight
		}
	}
	q.split([]byte(fillers))

	var runs []uint64
	q.found = func(key uint64, s shape, class fold.Class) {
		switch s {
		case letterRun:
			runs = append(runs, key)
		case wordPair:
			q.addTerm(key, pairWeight)
		case wholeWord:
			q.addWord(key, runs, class, cmp.Or(weights[key], 1))
			runs = runs[:0]
		}
	}
	q.split([]byte(text))

	clear(q.wanted[:])
	for key := range q.numbers {
		word, bit := slot(key)
		q.wanted[word] |= bit
	}
	q.counts = make([]int, len(q.terms))
	q.found = q.tally
	return q
}

func (q *query) addWord(key uint64, runs []uint64, class fold.Class, weight float64) {
	w, own := word{enough: max((len(runs)+1)/2, 1)}, wordWeight
	// A long word counts for more than a short one, but not in proportion.
	each := 1 / math.Sqrt(float64(len(runs)))
	switch {
	case class >= fold.Unspaced: // it may be a whole sentence
		w.enough, each = min(w.enough, 3), unspacedWeight
	case len(runs) == 0:
		own++
	}
	w.whole = q.addTerm(key, weight*own)
	for _, run := range runs {
		w.runs = append(w.runs, q.addTerm(run, weight*each))
	}
	q.words = append(q.words, w)
}

// addTerm returns the term's number.
func (q *query) addTerm(key uint64, weight float64) int {
	n, known := q.numbers[key]
	if !known {
		n = len(q.terms)
		q.numbers[key], q.terms = n, append(q.terms, media.Term{Key: key})
	}
	q.terms[n].Weight = max(q.terms[n].Weight, weight)
	return n
}

func (q *query) tally(key uint64, _ shape, _ fold.Class) {
	if n, known := q.numbers[key]; known {
		if q.counts[n]++; q.counts[n] == 1 {
			q.held = append(q.held, n)
		}
	}
}

// count sets counts and held, and returns the text's length.
func (q *query) count(text []byte) int {
	for _, n := range q.held {
		q.counts[n] = 0
	}
	q.held = q.held[:0]
	return q.split(text)
}

// hasAWord reports whether the last text has more of the query than stray letters.
func (q *query) hasAWord() bool {
	return len(q.held) > 0 && slices.ContainsFunc(q.words, func(w word) bool {
		found := 0
		for _, n := range w.runs {
			found += min(q.counts[n], 1)
		}
		return found >= w.enough || q.counts[w.whole] > 0
	})
}

package table

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

func (r *reading) settleTexts() {
	const mostCompared, mostListed = 2000, 12
	r.Type, r.Figures = Text, r.Figures || r.numeric.count > 0
	if r.most(r.numeric) {
		r.noteForQuery("%s is text, since a number would lose digits of %s; it compares as text.", Quote(r.Name), r.example(r.codes))
	} else if r.words.count > 0 && 10*r.numeric.count >= r.filled { // a few numbers among names are nothing to speak of
		r.noteForQuery("%s is text, since only %d of its %d cells are numbers; %s is not.", Quote(r.Name), r.numeric.count, r.filled, r.example(r.words))
	}

	firstRow := map[string]int{}
	for i := 0; i < len(r.place) && len(firstRow) < mostCompared; i++ {
		if _, seen := firstRow[r.Text(i)]; !seen {
			firstRow[r.Text(i)] = i
		}
	}
	delete(firstRow, "")
	values := slices.Sorted(maps.Keys(firstRow))
	if len(values) <= mostListed && 2*len(values) <= r.filled {
		r.Values = values
	}
	spelled := map[string]string{}
	for _, value := range values {
		key := essence(value)
		if other, seen := spelled[key]; seen && key != "" {
			r.noteForQuery("In %s, some values differ only in capitals, spaces or punctuation, and count as different: %s and %s.",
				Quote(r.Name), r.example(cellCount{first: firstRow[other]}), r.example(cellCount{first: firstRow[value]}))
			return
		}
		spelled[key] = value
	}
}

// essence is the same for texts that a person would take to be the same.
func essence(text string) string {
	return strings.TrimRight(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(plainSign(r))
	}, text), ".,;:!")
}

package scenes

import "slices"

// Choose picks between 1 and most of a video's samples, the most informative first. Each pick
// shows as much as possible of what the earlier picks do not. It also reports whether any
// sight is left unshown.
func Choose(sights []Sight, samples, most int) (chosen []int, more bool) {
	sights = slices.Clone(sights)
	for i, s := range sights {
		// What fades in or out is hard to read at its ends.
		if s.Last-s.First >= shortestStay && s.First > 0 {
			s.First, s.Last = s.First+1, s.Last-1
		}
		sights[i].First, sights[i].Last = min(s.First, samples-1), min(s.Last, samples-1)
	}
	for len(sights) > 0 && len(chosen) < most {
		best, earliest := mostTelling(sights, samples, chosen), 0
		sights = slices.DeleteFunc(sights, func(s Sight) bool {
			shown := s.First <= best && best <= s.Last
			if shown {
				earliest = max(earliest, s.First)
			}
			return shown
		})
		chosen = append(chosen, earliest)
	}
	if len(chosen) == 0 {
		return []int{0}, false
	}
	return chosen, len(sights) > 0
}

// mostTelling prefers samples far from those that are chosen, so that a video
// which always moves is covered evenly.
func mostTelling(sights []Sight, samples int, chosen []int) (best int) {
	weights := make([]float64, samples)
	for _, s := range sights {
		for i := s.First; i <= s.Last; i++ {
			weights[i] += s.Weight
		}
	}
	var most float64
	for i, weight := range weights {
		gap := samples/(len(chosen)+1) + 1
		fair := gap
		for _, other := range chosen {
			gap = min(gap, max(i-other, other-i))
		}
		if weight *= 1 + 3*float64(gap)/float64(fair); weight > most {
			best, most = i, weight
		}
	}
	return best
}

package policy

import "slices"

// fillSpareRoom sends what fits of the turn's files that are too large to send
// whole. They share the room that is free, and displace only their own sort.
func (f *fold) fillSpareRoom() {
	var waiting []*entry
	for _, e := range f.newest {
		if e.born == f.turn && e.forms[0].stopgap && e.at == e.best {
			waiting = append(waiting, e)
		}
	}
	if len(waiting) == 0 {
		return
	}
	held := f.spareRoomHeld()
	f.used.subtract(&held)
	for i, e := range waiting {
		f.raise(e, f.fairForm(e, len(waiting)-i), &f.used)
	}
	f.used.add(&held)
	if r, exceeded := f.exceededBy(&f.used); exceeded {
		for _, e := range f.stopgaps {
			e.stepDown(e.settled(), r, &f.used)
		}
		f.stopgaps = f.stopgaps[:0]
	}
	f.stopgaps = append(f.stopgaps, waiting...)
}

// reclaimSpareRoom steps the stopgaps down if that alone makes room for the
// turn, so that no other file pays for the room that they took.
func (f *fold) reclaimSpareRoom() {
	if f.holds(&f.used) {
		return
	}
	held, without := f.spareRoomHeld(), f.used
	without.subtract(&held)
	for stepped := f.holds(&without); stepped; {
		r, exceeded := f.exceededBy(&f.used)
		if !exceeded {
			return
		}
		stepped = false
		for _, e := range f.stopgaps {
			if i, ok := e.below(r, f.turn); ok && e.forms[e.at].stopgap {
				e.stepDown(i, r, &f.used)
				stepped = true
			}
		}
	}
}

// spareRoomHeld is what the stopgaps hold beyond their right. It forgets those
// that hold none any more.
func (f *fold) spareRoomHeld() (held load) {
	f.stopgaps = slices.DeleteFunc(f.stopgaps, func(e *entry) bool { return !e.forms[e.at].stopgap })
	for _, e := range f.stopgaps {
		held.add(e.cost(e.at))
		held.subtract(e.cost(e.settled()))
	}
	return held
}

// fairForm is the best form that leaves as much for each of the other sharers.
func (f *fold) fairForm(e *entry, sharers int) int {
	for i := range e.at {
		total := f.used
		for r := range resources {
			total[r] += int64(sharers) * (e.amount(i, r) - e.amount(e.at, r))
		}
		if f.holds(&total) {
			return i
		}
	}
	return max(e.at-1, 0)
}

// settled is the form in which a stopgap holds no more than it has a right to.
func (e *entry) settled() int {
	i := e.at
	for e.forms[i].stopgap {
		i++
	}
	return i
}

package policy

import "slices"

// fold chooses every entry's form, one turn at a time. What it has chosen
// depends only on the turns so far, so a longer history has the same past.
type fold struct {
	*capacity
	turn int
	// used is what the entries take, and floor what they would take as stubs.
	// Between begin and end, neither counts the turn's own entries.
	used, floor load
	// newest holds the entries that the turn mentions.
	newest []*entry
	// holders lists, for each resource, the entries that could give some up.
	holders [resources]holders
	// stopgaps are the entries that took spare room.
	stopgaps []*entry
	// lean is set once bulky images have cost the prompt cache. From then on
	// they start in their smaller form, so that it does not happen every few turns.
	lean bool
}

// admit adds a new entry to the turn, in the best form that it has a right to.
func (f *fold) admit(e *entry) {
	for e.forms[e.at].stopgap {
		e.at++
	}
	if f.lean && e.forms[e.at].bulky && e.at+1 < e.note() {
		e.at, e.forcedBy, e.forced = e.at+1, requestBytes, true
	}
	e.first, e.best, e.born, e.seen = e.at, e.at, f.turn, f.turn
	f.newest = append(f.newest, e)
}

// echo adds a later mention to an entry, which makes it one of the newest.
func (f *fold) echo(e *entry, cost, stub *load) {
	if e.seen != f.turn {
		f.used.subtract(e.cost(e.at))
		f.floor.subtract(e.cost(e.stub()))
		e.best, e.seen = e.at, f.turn
		f.newest = append(f.newest, e)
	}
	e.echoes.add(cost)
	e.stubs.add(stub)
}

// end settles the turn. Its own entries come first: they step down only if they
// could not fit with every older one gone. Then the older ones make room.
func (f *fold) end() {
	f.fitNewest()
	var own load
	for _, e := range f.newest {
		own.add(e.cost(e.at))
		f.floor.add(e.cost(e.stub()))
	}
	f.used.add(&own)
	f.reclaimSpareRoom()
	f.makeRoom(&own)
	f.fillSpareRoom()
	for _, e := range f.newest {
		for r := range resources {
			if e.amount(e.at, r) > 0 {
				f.holders[r].add(e)
			}
		}
	}
	f.newest = f.newest[:0]
}

func (f *fold) fitNewest() {
	total := f.floor
	for _, e := range f.newest {
		total.add(e.cost(e.at))
	}
	if f.holds(&total) {
		return
	}
	for {
		r, exceeded := f.exceededBy(&total)
		if !exceeded || !f.trimNewest(r, &total, false) && !f.trimNewest(r, &total, true) {
			break
		}
	}
	// A late, large step can free more than was needed. Stubs are restored to
	// notes before any file gets back more than that.
	for _, e := range slices.Backward(f.newest) {
		f.raise(e, max(e.best, e.note()), &total)
	}
	for _, e := range slices.Backward(f.newest) {
		f.raise(e, e.best, &total)
	}
}

// trimNewest steps the turn's entries down once each, until a resource is
// within its limit. It reports whether any could step.
func (f *fold) trimNewest(r resource, total *load, toNotes bool) (stepped bool) {
	for _, e := range f.newest {
		if total[r] <= f.limit(r, total) {
			break
		}
		if i, ok := e.below(r, f.turn); ok && (toNotes || i < e.note()) {
			e.stepDown(i, r, total)
			stepped = true
		}
	}
	return stepped
}

// raise moves an entry up as far as total allows, but no higher than form best.
func (f *fold) raise(e *entry, best int, total *load) {
	for i, from := best, e.at; i < from; i++ {
		if !e.open(i, f.turn) {
			continue
		}
		if e.moveTo(i, total); f.holds(total) {
			return
		}
		e.moveTo(from, total)
	}
}

// makeRoom steps older entries down until every limit holds. Any change costs
// the prompt cache, so it frees half of what the turn leaves, not just enough.
func (f *fold) makeRoom(own *load) {
	for {
		r, exceeded := f.exceededBy(&f.used)
		if !exceeded {
			return
		}
		limit := f.limit(r, &f.used)
		goal := min(own[r]+(limit-own[r])/2, limit)
		stepped := f.holders[r].release(f, r, limit, goal)
		// Older images can make the turn's own too large.
		if r == largeImages && f.trimNewest(r, &f.used, true) {
			stepped = true
		}
		if !stepped {
			return
		}
	}
}
